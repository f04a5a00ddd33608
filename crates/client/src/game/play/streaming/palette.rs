//! The colour of the ground, for the world and the maps alike. Colours are linear.

use bevy::prelude::*;
use farstep_shared::game::world::{Biome, Climate, Cover, SEA_LEVEL, Terrain, smoothstep};

use crate::game::sculpt::{Tint, linear};

/// A biome's ground in shade, in light, where it is too steep for soil, and where feet have worn it.
fn soils(biome: Biome) -> [u32; 4] {
    match biome {
        Biome::Meadow => [0x5c9a44, 0x93bf52, 0x8d8778, 0xc2a270],
        Biome::Coast => [0x7fb060, 0xc9cc84, 0xa39a86, 0xdcc590],
        Biome::Forest => [0x2c5a36, 0x4f8340, 0x5a6258, 0x7d6444],
        Biome::Snow | Biome::Aurora => [0xcfdff2, 0xf4f8ff, 0x68748c, 0xaab4c8],
        Biome::Ash => [0x332d36, 0x584a4c, 0x2c262e, 0x70605a],
        Biome::Desert => [0xd9a860, 0xf0cf8c, 0xb5763f, 0xc99a5e],
        Biome::Sky => [0x6cac58, 0xa8cc64, 0xb8a8b4, 0xe8d8b8],
        Biome::Blight => [0x45445a, 0x66705f, 0x3e3a4c, 0x787080],
    }
}

pub(super) fn paving(climate: &Climate) -> Vec3 {
    climate.blend(|biome| {
        linear(match biome {
            Biome::Meadow => 0xbcab94,
            Biome::Coast => 0xb08c62,
            Biome::Forest => 0xc49c64,
            Biome::Snow | Biome::Aurora => 0x8f9ab0,
            Biome::Ash => 0x5a5058,
            Biome::Desert => 0xe0bd8a,
            Biome::Sky => 0xf0e8dc,
            Biome::Blight => 0x6c6880,
        })
    })
}

/// The terrain at a point whose face has this much of its normal pointing up.
pub(super) fn ground(terrain: &Terrain, at: Vec3, upright: f32) -> Tint {
    let mottle = terrain.noise(at.xz(), 37.0) + 0.4 * terrain.noise(at.xz(), 9.0);
    mottled(terrain, at, upright, mottle)
}

fn mottled(terrain: &Terrain, at: Vec3, upright: f32, mottle: f32) -> Tint {
    let point = at.xz();
    let climate = terrain.climate(point);
    let light = smoothstep(-0.45, 0.45, mottle);
    let rock = smoothstep(0.84, 0.74, upright)
        * smoothstep(0.25, 0.0, terrain.noise(point, 11.0) - 0.3 * (0.74 - upright));
    let cover = terrain.cover(point);
    let worn = cover.filter(|&(cover, _)| cover == Cover::Path).map_or(0.0, |(_, weight)| weight);
    let soil = climate.blend(|biome| {
        let [dark, bright, bare, path] = soils(biome).map(linear);
        dark.lerp(bright, light).lerp(bare, rock).lerp(path, worn)
    });
    let colour = soil.lerp(linear(0xe6d29a), smoothstep(SEA_LEVEL + 1.9, SEA_LEVEL + 0.9, at.y));

    match cover {
        Some((Cover::Paving, weight)) => match climate.main() {
            // What shows between the stones.
            Biome::Forest | Biome::Snow | Biome::Aurora | Biome::Blight => colour.into(),
            Biome::Ash => Tint::from(colour.lerp(linear(0xc8400c), weight.powi(4)))
                .glowing(0.9 * weight.powi(4)),
            _ => colour.lerp(paving(&climate) * 0.5, weight).into(),
        },
        Some((Cover::Crops, weight)) => colour.lerp(linear(0x96703c), weight).into(),
        Some((Cover::Lava, weight)) => {
            Tint::from(colour.lerp(linear(0xc8340c), weight)).glowing(weight)
        }
        _ => colour.into(),
    }
}

/// Whether cloud lies here in place of the sea.
pub(super) fn is_cloud(terrain: &Terrain, point: Vec2) -> bool {
    terrain.climate(point).main() == Biome::Sky
}

pub(super) const CLOUD: Vec3 = Vec3::new(0.92, 0.86, 0.9);

pub(super) fn water(depth: f32) -> Vec3 {
    let body = linear(0x52c8c4).lerp(linear(0x1f6fae), smoothstep(0.0, 5.5, depth));
    body.lerp(linear(0xeafcff), smoothstep(0.5, -0.2, depth))
}

/// A map's pixel for ground of this height and normal, shaded as if lit from the north-west.
pub(in crate::game) fn map_colour(terrain: &Terrain, at: Vec3, normal: Vec3) -> [u8; 4] {
    let colour = if at.y < SEA_LEVEL && is_cloud(terrain, at.xz()) {
        CLOUD
    } else if at.y < SEA_LEVEL {
        water(SEA_LEVEL - at.y + 0.4)
    } else {
        // At this scale the grass's own pattern would be noise, so height takes its place.
        let plain = mottled(terrain, at, normal.y, (at.y - 12.0) / 30.0).colour;
        plain * (0.92 - 0.45 * (normal.x + normal.z)).clamp(0.55, 1.2)
    };
    pixel(colour)
}

pub(super) fn pixel(colour: Vec3) -> [u8; 4] {
    Srgba::from(LinearRgba::from_vec3(colour)).to_u8_array()
}
