//! The destinations that the player has starred, and the star's picture.

use std::{collections::BTreeSet, f32::consts::PI};

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use farstep_shared::teleport::DestinationId;

/// The destinations that the player has starred, which a station's menu lists first. To keep them between
/// runs, store this when it changes, and insert it at start.
#[derive(Resource, Clone, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
pub struct FavouriteDestinations(pub BTreeSet<DestinationId>);

#[derive(Event)]
pub(super) struct ToggleFavourite(pub DestinationId);

pub(super) fn toggle(toggle: On<ToggleFavourite>, mut favourites: ResMut<FavouriteDestinations>) {
    if !favourites.0.remove(&toggle.0) {
        favourites.0.insert(toggle.0.clone());
    }
}

/// White stars, to be tinted. They are images because a host's font may have no star.
pub(super) struct Stars {
    pub hollow: Handle<Image>,
    pub filled: Handle<Image>,
}

impl Stars {
    const PIXELS: u32 = 48;

    pub fn new(images: &mut Assets<Image>) -> Self {
        Self { hollow: images.add(Self::draw(3.5)), filled: images.add(Self::draw(f32::INFINITY)) }
    }

    /// Draws a star whose outline reaches `stroke` pixels inwards.
    fn draw(stroke: f32) -> Image {
        let radius = Self::PIXELS as f32 / 2.0;
        let (tip, notch) = (Vec2::X * radius, Vec2::from_angle(PI / 5.0) * radius / 2.0);
        let inward = (notch - tip).perp().normalize();
        let pixels = (0..Self::PIXELS.pow(2)).flat_map(|index| {
            let at = UVec2::new(index % Self::PIXELS, index / Self::PIXELS).as_vec2() + 0.5;
            let at = at - Vec2::new(radius, 1.08 * radius);
            // Each point is mirrored into the tenth of the star that has the edge from `tip` to `notch`.
            let angle = (at.x.atan2(-at.y) + PI / 5.0).rem_euclid(2.0 * PI / 5.0) - PI / 5.0;
            let depth = (Vec2::from_angle(angle.abs()) * at.length() - tip).dot(inward);
            let cover = (depth.min(stroke - depth) + 0.5).clamp(0.0, 1.0);
            [255, 255, 255, (255.0 * cover) as u8]
        });
        Image::new(
            Extent3d { width: Self::PIXELS, height: Self::PIXELS, depth_or_array_layers: 1 },
            TextureDimension::D2,
            pixels.collect(),
            TextureFormat::Rgba8UnormSrgb,
            RenderAssetUsages::default(),
        )
    }
}
