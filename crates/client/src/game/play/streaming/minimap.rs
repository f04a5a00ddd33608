//! A cell's tile on the minimap.

use bevy::prelude::*;
use farstep_shared::game::world::{Land, Prop, PropKind};

use super::palette;
use crate::game::sculpt::linear;

pub const TILE_PIXELS: usize = 64;

/// Draws a prop, as seen from above, on a square map of `area`.
pub(in crate::game) fn stamp(prop: &Prop, island: &Land, area: Rect, tile: &mut [[u8; 4]]) {
    use PropKind::*;
    let (half, colour, round) = match prop.kind {
        Oak | Birch | Pine | Palm => (Vec2::splat(2.0), 0x2f6b3a, true),
        ElderTree => (Vec2::splat(3.0), 0x1f4f30, true),
        SnowPine => (Vec2::splat(1.8), 0x5b8a84, true),
        Blossom => (Vec2::splat(2.0), 0xf2a0c0, true),
        Boulder | Basalt | DeadTree | Sandstone | Column | Well => {
            (Vec2::splat(1.2), 0x6a6670, true)
        }
        Cottage | Cabin | Forge => (Vec2::new(3.8, 2.8), 0xb5533c, false),
        Townhouse | Tower => (Vec2::splat(3.2), 0x566a96, false),
        Lodge | Windmill | Lighthouse | Shrine => (Vec2::splat(3.2), 0xd9c9a0, true),
        Pier => (Vec2::new(1.8, 6.0), 0x9a7248, false),
        Bridge => (Vec2::new(2.2, 8.5), 0x9a7248, false),
        Treehouse | Smelter | Observatory | Beacon => (Vec2::splat(3.2), 0x8a6240, true),
        Adobe | Colossus => (Vec2::splat(3.0), 0xb9854a, false),
        Warehouse => (Vec2::new(3.2, 4.2), 0x3f7f8c, false),
        Longhouse => (Vec2::new(4.5, 7.0), 0x7a5638, false),
        Pyramid => (Vec2::splat(12.0), 0xb9854a, false),
        RuinWall | Gate | Arch => (Vec2::new(3.2, 0.8), 0x9a94a0, false),
        Inn => (Vec2::splat(3.2), 0xe0a040, false),
        Table | Pillar | Casks | Bookcase | Counter | Tomb => (Vec2::splat(1.0), 0x5e4a3c, true),
        Model(index) => {
            let area = island.landscape().model(index).footprint;
            (area.max.max(-area.min), 0x8a8490, false)
        }
        _ => return,
    };
    let side = tile.len().isqrt();
    let pixels = side as f32 / area.width();
    let (centre, half) = (
        (prop.transform.translation.xz() - area.min) * pixels,
        half * prop.transform.scale.x * pixels,
    );
    let span = |middle: f32| {
        (middle - half.length()).max(0.0) as usize
            ..((middle + half.length()).max(0.0) as usize + 1).min(side)
    };
    for (x, z) in span(centre.x).flat_map(|x| span(centre.y).map(move |z| (x, z))) {
        let offset = Vec2::new(x as f32, z as f32) + 0.5 - centre;
        let local =
            (prop.transform.rotation.inverse() * Vec3::new(offset.x, 0.0, offset.y)).xz() / half;
        if (if round { local.length() } else { local.abs().max_element() }) <= 1.0 {
            tile[z * side + x] =
                palette::pixel(linear(colour) * if local.y < 0.0 { 1.0 } else { 0.75 });
        }
    }
}
