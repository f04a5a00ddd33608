//! The things that stand on the terrain, and the room that each takes up. The client has the
//! built-in ones' models. Each has its foot at the origin and its front towards −z.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{model::ModelIndex, solid::Shape, turn::sin_cos};

#[derive(Clone, Copy, Debug)]
pub struct Prop {
    pub kind: PropKind,
    pub transform: Transform,
}

macro_rules! prop_kinds {
    ($($kind:ident),* $(,)?) => {
        #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
        #[serde(rename_all = "snake_case")]
        pub enum PropKind {
            #[default]
            $($kind,)*
            #[serde(skip_deserializing)]
            Model(ModelIndex),
        }

        impl PropKind {
            pub const BUILT_IN: &[Self] = &[$(Self::$kind),*];
        }
    };
}

#[rustfmt::skip]
prop_kinds![
    Oak, Birch, Blossom, Pine, SnowPine, ElderTree, DeadTree, Palm, Cactus, Bush, Fern, Mushroom,
    Boulder, Sandstone, Basalt, IceCrystal, EmberVent,
    Cottage, Townhouse, Cabin, Lodge, Forge, Tower, Windmill, Lighthouse,
    Stall, Tent, Well, Lamp, Banner, Brazier, Barrels, Cart, Bench, Fence,
    Pier, Bridge, Boat, Stairs, Terrace,
    Column, BrokenColumn, Arch, RuinWall, Pyramid, Gravestone, Gate, Shrine,
    Treehouse, Warehouse, Crane, NetRack, Longhouse, Beacon, Totem, Smelter, Anvil, Adobe, Colossus,
    Observatory, Bunting, Inn,
    Table, Counter, Casks, Bookcase, Fireplace, Chandelier, Post, Pillar, Tomb,
    Cloud, FloatingRock,
];

impl PropKind {
    pub(super) fn shapes(self) -> Vec<Shape> {
        let post = |radius, height| vec![Shape::post(Vec2::ZERO, radius, height)];
        let block =
            |width, height, depth| vec![Shape::block(Vec2::ZERO, Vec3::new(width, height, depth))];
        let pair = |x: f32, radius, height| {
            [-x, x].map(|x| Shape::post(Vec2::new(x, 0.0), radius, height)).to_vec()
        };
        match self {
            Self::Bush
            | Self::Fern
            | Self::Chandelier
            | Self::Cloud
            | Self::FloatingRock
            | Self::Model(_) => vec![],
            Self::Lamp | Self::Banner => post(0.15, 3.0),
            Self::Birch | Self::Palm | Self::Mushroom => post(0.25, 3.0),
            Self::Oak | Self::Blossom | Self::DeadTree | Self::Cactus => post(0.4, 3.0),
            Self::Pine | Self::SnowPine => post(0.5, 3.0),
            Self::Gravestone | Self::Brazier => post(0.45, 1.5),
            Self::Column | Self::BrokenColumn => post(0.7, 3.0),
            Self::IceCrystal | Self::EmberVent | Self::Barrels => post(0.9, 1.8),
            Self::ElderTree | Self::Basalt => post(1.2, 6.0),
            Self::Boulder | Self::Sandstone | Self::Well => post(1.2, 1.8),
            Self::Windmill | Self::Lighthouse => post(3.0, 12.0),
            Self::Lodge => post(3.1, 5.0),
            Self::Cottage | Self::Cabin | Self::Forge => block(7.0, 5.0, 5.0),
            Self::Townhouse => block(6.0, 8.0, 6.0),
            Self::Tower => block(5.4, 16.0, 5.4),
            Self::Stall => block(3.0, 1.6, 1.8),
            Self::Tent => block(3.4, 2.0, 3.6),
            Self::Cart => block(1.7, 1.6, 2.8),
            Self::Bench => block(1.9, 1.2, 0.5),
            Self::Fence => block(4.0, 1.4, 0.2),
            Self::Boat => block(2.6, 2.0, 8.0),
            Self::RuinWall => block(6.0, 3.0, 1.0),
            Self::Pyramid => block(24.0, 6.0, 24.0),
            Self::Treehouse => post(1.9, 6.0),
            Self::Warehouse => block(6.0, 7.0, 8.0),
            Self::Crane | Self::Anvil => post(0.8, 2.0),
            Self::Totem => post(0.45, 4.0),
            Self::NetRack => block(4.2, 2.0, 0.3),
            Self::Longhouse => block(9.0, 6.0, 14.0),
            Self::Beacon => block(4.4, 8.0, 4.4),
            Self::Smelter | Self::Observatory => post(3.2, 6.0),
            Self::Adobe => block(6.0, 4.0, 6.0),
            Self::Colossus => block(5.0, 9.0, 6.0),
            Self::Inn => block(6.4, 8.0, 5.6),
            Self::Table => post(1.25, 1.5),
            Self::Counter => block(2.0, 1.4, 1.0),
            Self::Casks | Self::Bookcase => block(2.0, 3.0, 1.6),
            Self::Fireplace => block(5.2, 8.0, 2.0),
            Self::Post => post(0.4, 8.0),
            Self::Pillar => post(0.8, 8.0),
            Self::Tomb => block(1.5, 1.5, 2.8),
            Self::Bunting => pair(6.0, 0.12, 5.0),
            Self::Arch => pair(2.6, 0.8, 5.0),
            Self::Gate => pair(4.0, 1.3, 8.0),
            Self::Pier => vec![Shape::deck(Vec3::ZERO, Vec2::new(3.6, 12.0), 0.3)],
            Self::Terrace => vec![Shape::deck(Vec3::Y * 3.0, Vec2::splat(12.0), 6.0)],
            Self::Stairs => (0..10)
                .map(|step| {
                    let step = step as f32;
                    let top = Vec3::new(0.0, 0.3 * (step + 1.0), 0.7 * step - 3.15);
                    Shape::deck(top, Vec2::new(4.0, 0.7), top.y + 2.0)
                })
                .collect(),
            Self::Bridge => (-8..=8)
                .flat_map(|plank| {
                    let z = plank as f32;
                    let top = Vec3::new(0.0, Self::bridge_height(z), z);
                    let rail = |x| Shape::block(Vec2::new(x, z), Vec3::new(0.3, top.y + 1.4, 1.0));
                    [Shape::deck(top, Vec2::new(4.4, 1.0), 0.4), rail(-2.2), rail(2.2)]
                })
                .collect(),
            Self::Shrine => {
                let pillar = |index: u8| {
                    let angle = (f32::from(index) - 2.0) * 0.72;
                    Shape::post(sin_cos(angle) * 4.0, 0.45, 5.0)
                };
                (0..5).map(pillar).chain(post(1.1, 2.0)).collect()
            }
        }
    }

    /// Whether it is there to be walked on.
    pub fn is_floor(self) -> bool {
        matches!(self, Self::Pier | Self::Bridge | Self::Stairs | Self::Terrace)
    }

    /// The height of a bridge's arch, `z` metres from its middle.
    pub fn bridge_height(z: f32) -> f32 {
        0.1 + 1.3 * (1.0 - (z / 8.5).powi(2))
    }
}
