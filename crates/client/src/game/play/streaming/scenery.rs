//! One cell's meshes, made on a worker thread.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_shared::game::world::{
    Biome, CELL_SIZE, Cell, CellId, Cover, Island, Prop, PropKind, QUADS, SEA_LEVEL, Terrain,
    smoothstep,
};

use super::palette;
use crate::game::sculpt::{Sculpt, Tint, linear};

/// The side of a cell's tile on the minimap.
pub const TILE_PIXELS: usize = 64;
const COBBLE_SPACING: f32 = 0.8;
const TUFTS: usize = 260;

#[derive(Component)]
pub struct Scenery {
    /// In world space, with its grass and cobbles. The view takes the meshes when it uploads them.
    pub land: Option<Mesh>,
    pub water: Option<Mesh>,
    pub props: Vec<Prop>,
    /// Rows of RGBA, from north to south.
    pub tile: Vec<[u8; 4]>,
}

impl Scenery {
    pub(super) fn build(island: &Island, id: CellId) -> Self {
        let open_sea;
        let cell = match island.cell(id) {
            Some(cell) => cell,
            None => {
                open_sea = island.build(id);
                &open_sea
            }
        };
        let (mut land, mut water) = (Sculpt::new(id.seed()), Sculpt::new(id.seed()));
        let mut tile = vec![[0; 4]; TILE_PIXELS * TILE_PIXELS];
        let mut covered = Vec::new();

        for (x, z) in (0..QUADS).flat_map(|x| (0..QUADS).map(move |z| (x, z))) {
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(dx, dz)| cell.vertex(x + dx, z + dz));
            for (half, corners) in [[a, b, c], [d, c, b]].into_iter().enumerate() {
                let colour = face(&island.terrain, cell, corners, &mut land, &mut water);
                // A quad is two pixels wide: its first half takes one corner, its second the rest.
                for &(dx, dz) in if half == 0 { &[(0, 0), (1, 0)] } else { &[(0, 1), (1, 1)] } {
                    tile[(2 * z + dz) * TILE_PIXELS + 2 * x + dx] = palette::pixel(colour);
                }
            }
            if island.terrain.cover(a.midpoint(d).xz()).is_some() {
                covered.push(Rect::from_corners(a.xz(), d.xz()));
            }
        }
        for quad in covered {
            dress(&island.terrain, cell, quad, &mut land);
        }
        grow_tufts(&island.terrain, cell, id, &mut land);
        for prop in island.props_touching(id).chain(&cell.props) {
            stamp(prop, island, id, &mut tile);
        }
        Self { land: land.into_mesh(), water: water.into_mesh(), props: cell.props.clone(), tile }
    }
}

/// Adds one triangle of terrain, and the water over it. Returns its colour on the minimap.
fn face(
    terrain: &Terrain,
    cell: &Cell,
    corners: [Vec3; 3],
    land: &mut Sculpt,
    water: &mut Sculpt,
) -> Vec3 {
    let centre = corners.into_iter().sum::<Vec3>() / 3.0;
    if corners.iter().any(|corner| corner.y < SEA_LEVEL) {
        water.shaded_triangle(
            corners.map(|corner| {
                (corner.with_y(SEA_LEVEL), palette::water(SEA_LEVEL - corner.y).into())
            }),
        );
    }
    if corners.iter().all(|corner| corner.y < SEA_LEVEL) {
        return palette::water(SEA_LEVEL - centre.y + 0.4);
    }
    let normal = cell.surface(centre.xz()).normal;
    let tint = palette::ground(terrain, centre, normal.y);
    // A little shade under whatever stands here, which holds it to the ground with shadows off.
    let nearest = cell
        .props
        .iter()
        .map(|prop| prop.transform.translation.distance_squared(centre))
        .fold(f32::MAX, f32::min);
    let shade = 0.8 + 0.2 * smoothstep(0.5, 3.2, nearest.sqrt());
    // One colour to a face would give every road a toothed edge.
    let covers = corners.map(|corner| terrain.cover(corner.xz()));
    let on_an_edge = covers != [covers[0]; 3];
    let at = |corner| if on_an_edge { palette::ground(terrain, corner, normal.y) } else { tint };
    let shade = shade * (0.96 + 0.08 * land.roll());
    land.shaded_triangle(corners.map(|corner| (corner, at(corner).times(shade))));
    tint.colour * shade * (0.95 - 0.6 * (normal.x + normal.z))
}

/// Lays cobbles on paving and sows fields.
fn dress(terrain: &Terrain, cell: &Cell, quad: Rect, land: &mut Sculpt) {
    let (first, end) = (
        (quad.min / COBBLE_SPACING).ceil().as_ivec2(),
        (quad.max / COBBLE_SPACING).ceil().as_ivec2(),
    );
    for index in (first.x..end.x).flat_map(|x| (first.y..end.y).map(move |z| IVec2::new(x, z))) {
        let stagger = Vec2::new(0.5 * index.y.rem_euclid(2) as f32, 0.0);
        let point = (index.as_vec2() + stagger) * COBBLE_SPACING;
        let on_ground =
            |point: Vec2, lift: f32| Vec3::new(point.x, cell.surface(point).height + lift, point.y);
        match terrain.cover(point) {
            Some((Cover::Paving, weight)) if weight > 0.35 + 0.6 * land.roll() => {
                let corners: [_; 6] = std::array::from_fn(|corner| {
                    let direction =
                        Vec2::from_angle(-(corner as f32 + 0.5) * TAU / 6.0) * Vec2::new(1.0, 1.12);
                    on_ground(point + direction * (0.37 + 0.07 * land.roll()), 0.03)
                });
                let colour = palette::paving(&terrain.climate(point)) * (0.8 + 0.3 * land.roll());
                land.face(&corners, colour);
            }
            Some((Cover::Crops, weight)) if weight > 0.8 && index.x.rem_euclid(3) != 0 => {
                blades(land, on_ground(point, 0.0), 1.15, linear(0xe8c252).into());
            }
            _ => (),
        }
    }
}

fn grow_tufts(terrain: &Terrain, cell: &Cell, id: CellId, land: &mut Sculpt) {
    for _ in 0..TUFTS {
        let point = id.area().min + Vec2::new(land.roll(), land.roll()) * CELL_SIZE;
        let surface = cell.surface(point);
        if surface.height < SEA_LEVEL + 1.7
            || surface.normal.y < 0.85
            || terrain.cover(point).is_some()
        {
            continue;
        }
        let foot = Vec3::new(point.x, surface.height, point.y);
        let biome = terrain.climate(point).pick(land.roll());
        let (grass, blooms): (u32, &[Tint]) = match biome {
            Biome::Meadow => {
                (0x8cc455, &[0xfff6e0.into(), 0xffd23f.into(), 0xf07890.into(), 0xa08cf0.into()])
            }
            Biome::Coast => (0xb8c474, &[0xffb8d0.into()]),
            Biome::Forest => (0x5fa04c, &[Tint::from(0x9cf0ff).glowing(1.2)]),
            Biome::Blight => (0x8a8a78, &[Tint::from(0x9cffc4).glowing(0.9)]),
            Biome::Aurora => {
                (0x9cc0e0, &[Tint::from(0x7cffd0).glowing(1.4), Tint::from(0xb89cff).glowing(1.4)])
            }
            Biome::Ash | Biome::Desert | Biome::Snow if land.roll() < 0.25 => {
                let stone = palette::paving(&terrain.climate(point));
                land.lathe(foot - Vec3::Y * 0.1, 5, &[(0.4, 0.0), (0.25, 0.3), (0.0, 0.36)], stone);
                continue;
            }
            _ => continue,
        };
        let height = 0.35 + 0.3 * land.roll();
        blades(land, foot, height, grass.into());
        if terrain.noise(point, 19.0) > 0.1 {
            let bloom = blooms[(land.roll() * blooms.len() as f32) as usize % blooms.len()];
            land.lathe(
                foot + Vec3::Y * height * 0.8,
                4,
                &[(0.0, 0.0), (0.13, 0.09), (0.0, 0.14)],
                bloom,
            );
        }
    }
}

fn blades(land: &mut Sculpt, foot: Vec3, height: f32, tint: Tint) {
    let turn = land.roll() * TAU;
    for blade in 0..3 {
        let outward = Quat::from_rotation_y(turn + blade as f32 * TAU / 3.0) * Vec3::X;
        let (root, side) = (foot + outward * 0.06, outward.cross(Vec3::Y) * 0.08);
        land.leaf([root - side, root + side, root + outward * 0.2 + Vec3::Y * height], tint);
    }
}

/// Draws a prop on the minimap, as seen from above.
fn stamp(prop: &Prop, island: &Island, id: CellId, tile: &mut [[u8; 4]]) {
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
        Pyramid => (Vec2::splat(12.0), 0xb9854a, false),
        RuinWall | Gate | Arch => (Vec2::new(3.2, 0.8), 0x9a94a0, false),
        Model(index) => {
            let area = island.landscape().model(index).footprint;
            (area.max.max(-area.min), 0x8a8490, false)
        }
        _ => return,
    };
    let (centre, half) =
        (prop.transform.translation.xz() - id.area().min, half * prop.transform.scale.x);
    let span = |middle: f32| {
        (middle - half.length()).max(0.0) as usize
            ..((middle + half.length()).max(0.0) as usize + 1).min(TILE_PIXELS)
    };
    for (x, z) in span(centre.x).flat_map(|x| span(centre.y).map(move |z| (x, z))) {
        let offset = Vec2::new(x as f32, z as f32) + 0.5 - centre;
        let local =
            (prop.transform.rotation.inverse() * Vec3::new(offset.x, 0.0, offset.y)).xz() / half;
        if (if round { local.length() } else { local.abs().max_element() }) <= 1.0 {
            tile[z * TILE_PIXELS + x] =
                palette::pixel(linear(colour) * if local.y < 0.0 { 1.0 } else { 0.75 });
        }
    }
}
