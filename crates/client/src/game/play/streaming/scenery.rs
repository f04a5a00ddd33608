//! One cell's meshes, made in the background.

use std::f32::consts::TAU;

use bevy::prelude::*;
use farstep_shared::game::world::{
    Biome, CELL_SIZE, Cell, CellId, Cover, Land, Prop, QUADS, SEA_LEVEL, Terrain,
};

use super::{
    minimap::{TILE_PIXELS, stamp},
    palette, paving,
};
use crate::game::{
    background::Priority,
    sculpt::{Sculpt, Tint, linear},
};

const CROP_SPACING: f32 = 0.8;
const TUFTS: usize = 260;

#[derive(Component)]
pub struct Scenery {
    /// In world space, with its grass and cobbles. The view takes the meshes when it uploads them.
    pub land: Option<Mesh>,
    pub water: Option<Mesh>,
    /// Its red is how fully the lava covers the ground.
    pub lava: Option<Mesh>,
    pub props: Vec<Prop>,
    /// Rows of RGBA, from north to south.
    pub tile: Vec<[u8; 4]>,
}

impl Scenery {
    pub(super) async fn outdoors(island: &Land, id: CellId) -> Self {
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
        let (mut covered, mut lava) = (Vec::new(), Sculpt::new(0));

        for (x, z) in (0..QUADS).flat_map(|x| (0..QUADS).map(move |z| (x, z))) {
            if z == 0 {
                Priority::Urgent.pause().await;
            }
            let [a, b, c, d] =
                [(0, 0), (0, 1), (1, 0), (1, 1)].map(|(dx, dz)| cell.vertex(x + dx, z + dz));
            for (half, corners) in [[a, b, c], [d, c, b]].into_iter().enumerate() {
                let colour = face(&island.terrain, cell, corners, &mut land, &mut water);
                // A quad is two pixels wide: its first half takes one corner, its second the rest.
                for &(dx, dz) in if half == 0 { &[(0, 0), (1, 0)] } else { &[(0, 1), (1, 1)] } {
                    tile[(2 * z + dz) * TILE_PIXELS + 2 * x + dx] = palette::pixel(colour);
                }
            }
            let covers = [a, b, c, d].map(|corner| island.terrain.cover(corner.xz()));
            if covers.iter().any(Option::is_some) {
                covered.push(Rect::from_corners(a.xz(), d.xz()));
            }
            let molten =
                covers.map(|it| it.filter(|it| it.0 == Cover::Lava).map_or(0.0, |it| it.1));
            for triangle in
                [[0, 1, 2], [3, 2, 1]].into_iter().filter(|_| molten.iter().any(|&it| it > 0.3))
            {
                lava.shaded_triangle(
                    triangle.map(|it| {
                        ([a, b, c, d][it] + Vec3::Y * 0.06, (Vec3::X * molten[it]).into())
                    }),
                );
            }
        }
        for quad in covered {
            Priority::Urgent.pause().await;
            paving::lay(&island.terrain, cell, quad, &mut land);
            sow(&island.terrain, cell, quad, &mut land);
        }
        grow_tufts(&island.terrain, cell, id, &mut land);
        for prop in island.props_touching(id).chain(&cell.props) {
            stamp(prop, island, id.area(), &mut tile);
        }
        Priority::Urgent.pause().await;
        let [land, water, lava] = [land, water, lava].map(Sculpt::into_mesh);
        Self { land, water, lava, props: cell.props.clone(), tile }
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
    let is_sunken = corners.iter().any(|corner| corner.y < SEA_LEVEL);
    if is_sunken && palette::is_cloud(terrain, centre.xz()) {
        let billow = |point| {
            2.0 + 5.0 * terrain.noise(point, 23.0).abs() + 2.5 * terrain.noise(point, 7.0).abs()
        };
        let tint = Tint::from(palette::CLOUD).glowing(0.6);
        land.shaded_triangle(
            corners.map(|corner| (corner.with_y(SEA_LEVEL + billow(corner.xz())), tint)),
        );
        if corners.iter().all(|corner| corner.y < SEA_LEVEL) {
            return palette::CLOUD;
        }
    } else if is_sunken {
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
    let shade = paving::shade_at(cell, centre.xz());
    // One colour to a face would give every road a toothed edge.
    let covers = corners.map(|corner| terrain.cover(corner.xz()));
    let on_an_edge = covers != [covers[0]; 3];
    let at = |corner| if on_an_edge { palette::ground(terrain, corner, normal.y) } else { tint };
    let shade = shade * (0.96 + 0.08 * land.roll());
    land.shaded_triangle(corners.map(|corner| (corner, at(corner).times(shade))));
    tint.colour * shade * (0.95 - 0.6 * (normal.x + normal.z))
}

fn sow(terrain: &Terrain, cell: &Cell, quad: Rect, land: &mut Sculpt) {
    for index in
        paving::grid(quad, Vec2::splat(CROP_SPACING)).filter(|index| index.x.rem_euclid(3) != 0)
    {
        let point = index.as_vec2() * CROP_SPACING;
        if terrain.cover(point).is_some_and(|(cover, weight)| cover == Cover::Crops && weight > 0.8)
        {
            let foot = Vec3::new(point.x, cell.surface(point).height, point.y);
            blades(land, foot, 1.15, linear(0xe8c252).into());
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
            Biome::Meadow | Biome::Sky => {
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
