//! What both maps are drawn with.

use bevy::{
    asset::RenderAssetUsages,
    prelude::*,
    render::render_resource::{Extent3d, TextureDimension, TextureFormat},
};
use farstep_shared::{game::language::tr, teleport::Facing};

use crate::game::view::{
    icon::Icon,
    theme::{self, Glyphs, RECALL_COLOUR},
    tooltip::Tooltip,
};

pub(super) fn square_image(side: usize, pixels: Vec<[u8; 4]>) -> Image {
    let size = Extent3d { width: side as u32, height: side as u32, depth_or_array_layers: 1 };
    Image::new(
        size,
        TextureDimension::D2,
        pixels.into_flattened(),
        TextureFormat::Rgba8UnormSrgb,
        RenderAssetUsages::default(),
    )
}

/// A square that centres what it holds on a point, given as a share of its map's side.
pub(super) fn pin(at: Vec2, size: f32) -> Node {
    Node {
        position_type: PositionType::Absolute,
        left: percent(100.0 * at.x),
        top: percent(100.0 * at.y),
        width: px(size),
        height: px(size),
        margin: UiRect { left: px(-size / 2.0), top: px(-size / 2.0), ..default() },
        justify_content: JustifyContent::Center,
        align_items: AlignItems::Center,
        border_radius: BorderRadius::MAX,
        ..default()
    }
}

/// The player's arrow. Turn it with [`heading`].
pub(super) fn arrow(glyphs: &Glyphs) -> impl Bundle + use<> {
    (
        BackgroundColor(Color::srgb(0.16, 0.4, 0.9)),
        Outline::new(px(1.5), px(0), Color::WHITE),
        children![(glyphs.icon(Icon::Navigation2, 11.0, Color::WHITE), theme::shadow())],
    )
}

pub(super) fn heading(transform: &Transform) -> UiTransform {
    UiTransform::from_rotation(Rot2::degrees(Facing::towards(transform.forward().xz()).0))
}

/// One of the player's marks, for a [`pin`].
pub(super) fn flag(glyphs: &Glyphs) -> impl Bundle + use<> {
    (
        BackgroundColor(Color::BLACK.with_alpha(0.8)),
        children![glyphs.icon(Icon::MapPin, 13.0, RECALL_COLOUR)],
    )
}

/// A giver, a gate or the next thing to do, for a [`pin`].
pub(super) fn badge(glyphs: &Glyphs, icon: Icon, colour: Color) -> impl Bundle + use<> {
    (
        (BackgroundColor(colour), Outline::new(px(1), px(0), Color::BLACK)),
        children![glyphs.icon(icon, 11.0, Color::BLACK)],
    )
}

pub(super) fn named(name: String) -> impl Bundle + use<> {
    (AccessibleLabel::new(&name), Tooltip(name))
}

pub(super) fn on_the_map(name: &str) -> impl Bundle + use<> {
    (AccessibleLabel(tr!("map-on-map", name)), Tooltip(name.into()))
}

/// In a town everything all but coincides, so each kind of thing stands a little aside.
pub(super) fn aside(x: f32, y: f32) -> UiTransform {
    UiTransform::from_translation(Val2::px(x, y))
}

/// Covers a part of a map, given in shares of its sides.
pub(super) fn patch(part: Rect) -> Node {
    let [left, top, width, height] =
        [part.min.x, part.min.y, part.width(), part.height()].map(|it| percent(100.0 * it));
    Node { position_type: PositionType::Absolute, left, top, width, height, ..default() }
}
