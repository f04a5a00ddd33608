//! What each land paves its towns with.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_shared::game::world::{Biome, Cell, Cover, Terrain, smoothstep};

use super::palette;
use crate::game::sculpt::{Sculpt, linear};

struct Pattern {
    /// From one stone to the next.
    spacing: Vec2,
    /// How far along each row is from the one before, as a share of a stone.
    stagger: f32,
    sides: u8,
    /// How much of its place a stone fills.
    fill: f32,
    /// How far stones differ in shape and turn.
    roughness: f32,
    /// The share that are gone.
    missing: f32,
}

fn pattern(biome: Biome) -> Pattern {
    let (spacing, stagger, sides, fill, roughness, missing) = match biome {
        // Setts, planks, rounds of log, flags, basalt, tiles and broken slabs.
        Biome::Meadow => ([0.66, 0.44], 0.5, 4, 0.88, 0.1, 0.0),
        Biome::Coast => ([0.4, 2.8], 0.0, 4, 0.9, 0.0, 0.0),
        Biome::Forest => ([1.15, 1.0], 0.5, 9, 0.8, 0.25, 0.3),
        Biome::Snow | Biome::Aurora => ([1.7, 1.4], 0.37, 5, 0.92, 0.4, 0.25),
        Biome::Ash => ([1.1, 0.95], 0.5, 6, 1.07, 0.04, 0.0),
        Biome::Desert | Biome::Sky => ([1.5, 1.5], 0.0, 4, 0.95, 0.0, 0.07),
        Biome::Blight => ([1.2, 1.8], 0.3, 4, 0.8, 0.55, 0.4),
    };
    Pattern { spacing: spacing.into(), stagger, sides, fill, roughness, missing }
}

/// The points of a grid that fall in this area.
pub(super) fn grid(area: Rect, spacing: Vec2) -> impl Iterator<Item = IVec2> {
    let [first, end] = [area.min, area.max].map(|corner| (corner / spacing).ceil().as_ivec2());
    (first.x..end.x).flat_map(move |x| (first.y..end.y).map(move |z| IVec2::new(x, z)))
}

/// A little shade under whatever stands here, which holds it to the ground with shadows off.
pub(super) fn shade_at(cell: &Cell, point: Vec2) -> f32 {
    let distances =
        cell.props.iter().map(|prop| prop.transform.translation.xz().distance_squared(point));
    0.72 + 0.28 * smoothstep(0.4, 3.2, distances.fold(f32::MAX, f32::min).sqrt())
}

pub(super) fn lay(terrain: &Terrain, cell: &Cell, quad: Rect, land: &mut Sculpt) {
    let climate = terrain.climate(quad.center());
    let (biome, stone) = (climate.main(), palette::paving(&climate));
    let Pattern { spacing, stagger, sides, fill, roughness, missing } = pattern(biome);
    for index in grid(quad, spacing) {
        // Planks lie along z, so theirs are the columns that are staggered.
        let offset = match biome {
            Biome::Coast => Vec2::Y * (index.x as f32 * 0.38).rem_euclid(1.0),
            _ => Vec2::X * (index.y as f32 * stagger).rem_euclid(1.0),
        };
        let point = (index.as_vec2() + offset) * spacing;
        let weight = terrain.cover(point).filter(|it| it.0 == Cover::Paving).map_or(0.0, |it| it.1);
        if weight <= 0.35 + 0.6 * land.roll() || land.roll() < missing {
            continue;
        }
        let reach = 0.5 * fill * spacing * if sides == 4 { std::f32::consts::SQRT_2 } else { 1.0 };
        let turn = Vec2::from_angle(roughness * (land.roll() - 0.5));
        let mut corner = |side: u8| {
            let way = Vec2::from_angle(-(f32::from(side) + 0.5) * TAU / f32::from(sides));
            turn.rotate(way * reach) * (1.0 - 0.5 * roughness * land.roll())
        };
        let outline: Vec<_> = (0..sides).map(&mut corner).collect();
        let mut slab = |shape: &dyn Fn(Vec2) -> Vec2, lift: f32, colour: Vec3| {
            let on_ground = |at: Vec2| Vec3::new(at.x, cell.surface(at).height + lift, at.y);
            let corners: Vec<_> = outline.iter().map(|&it| on_ground(point + shape(it))).collect();
            let shade = (0.8 + 0.3 * land.roll()) * shade_at(cell, point);
            land.face(&corners, colour * shade);
        };
        match biome {
            Biome::Forest => {
                slab(&|it| it, 0.03, stone * 0.35);
                slab(&|it| it * 0.8, 0.04, stone);
            }
            Biome::Desert if (index.x + index.y) % 2 == 0 => {
                slab(&|it| it, 0.03, stone);
                slab(&|it| Vec2::from_angle(TAU / 8.0).rotate(it) * 0.42, 0.04, linear(0x3fa0a0));
            }
            _ => slab(&|it| it, 0.03, stone),
        }
    }
}
