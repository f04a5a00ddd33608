//! What the floors, walls and ceilings of each kind of interior look like.

use bevy::prelude::*;
use farstep_shared::game::world::{CEILING, FloorPlan, Interior, Tile};

use super::masonry::{Mason, TORCH_HEIGHT, corners};
use crate::game::sculpt::{Tint, linear};

const BEAM: u32 = 0x5e4129;
const GOLD: u32 = 0xe0b050;
const MORTAR: u32 = 0x2a2834;
const WATER_LEVEL: f32 = -0.35;

pub(super) fn floor(mason: &mut Mason, place: IVec2) {
    let (area, plan) = (FloorPlan::area_of(place), mason.plan);
    let part = |x: f32, z: f32, width: f32, depth: f32| {
        let min = area.min + Vec2::new(x, z);
        Rect { min, max: min + Vec2::new(width, depth) }
    };
    match (plan.tile(place), plan.interior) {
        (Tile::Water, _) => {
            let shimmer = 0.9 + 0.2 * mason.sculpt.roll();
            mason.glaze(
                corners(area, WATER_LEVEL),
                Tint::from(0x17606c).times(shimmer).glowing(0.75),
            );
            return;
        }
        (Tile::Lava, _) => return mason.lay(corners(area, WATER_LEVEL), linear(MORTAR)),
        (_, Interior::Timber) => {
            mason.lay_evenly(corners(area, -0.01), linear(0x3a2818));
            for plank in 0..4_u8 {
                let joint = 0.3 + 1.4 * mason.sculpt.roll();
                for (z, length) in [(0.0, joint), (joint + 0.025, 1.975 - joint)] {
                    mason.lay(
                        corners(part(0.5 * f32::from(plank), z, 0.475, length), 0.0),
                        linear(0xb0855a),
                    );
                }
            }
        }
        (_, Interior::Stone) => {
            mason.lay_evenly(corners(area, -0.01), linear(MORTAR));
            for z in [0.0, 1.0] {
                let joint = 0.6 + 0.8 * mason.sculpt.roll();
                for (x, width) in [(0.0, joint), (joint, 2.0 - joint)] {
                    mason
                        .lay(corners(part(x, z, width, 1.0).inflate(-0.03), 0.0), linear(0x8c8aa0));
                }
            }
        }
    }
    if plan.tile(place) == Tile::Rug {
        rug(mason, place);
    }
}

/// Neighbouring tiles make one rug, with one border.
fn rug(mason: &mut Mason, place: IVec2) {
    let (area, plan) = (FloorPlan::area_of(place), mason.plan);
    let [north, east, south, west] =
        FloorPlan::NEIGHBOURS.map(|way| f32::from(plan.tile(place + way) != Tile::Rug));
    let cloth = if plan.interior == Interior::Timber { 0xa8322e } else { 0x4c3478 };
    for (layer, (inset, colour)) in (1..).zip([(0.15, cloth), (0.3, GOLD), (0.42, cloth)]) {
        let (min, max) =
            (area.min + Vec2::new(west, north) * inset, area.max - Vec2::new(east, south) * inset);
        mason.lay_evenly(corners(Rect { min, max }, 0.008 * layer as f32), linear(colour));
    }
    if west + east == 0.0 || west * east == 1.0 {
        for (height, size, colour) in [(0.032, 0.55, GOLD), (0.04, 0.36, 0x2c3c6c)] {
            let points =
                [Vec2::NEG_Y, Vec2::NEG_X, Vec2::Y, Vec2::X].map(|way| area.center() + way * size);
            mason.lay_evenly(points.map(|it| Vec3::new(it.x, height, it.y)), linear(colour));
        }
    }
}

pub(super) fn ceiling(mason: &mut Mason, place: IVec2) {
    let area = FloorPlan::area_of(place);
    let (boards, beam) = match mason.plan.interior {
        Interior::Timber => (0x9a7248, BEAM),
        Interior::Stone => (0x5c5a70, 0x787690),
    };
    let from_below = |area, height| {
        let [a, b, c, d] = corners(area, height);
        [d, c, b, a]
    };
    mason.lay(from_below(area, CEILING), linear(boards));
    if place.y % 2 == 1 {
        let middle = area.center().y;
        let underside = from_below(
            Rect::new(area.min.x, middle - 0.25, area.max.x, middle + 0.25),
            CEILING - 0.5,
        );
        mason.lay_evenly(underside, linear(beam));
        for [from, to] in [[underside[3], underside[0]], [underside[1], underside[2]]] {
            mason.lay_evenly([to, from, from + Vec3::Y * 0.5, to + Vec3::Y * 0.5], linear(beam));
        }
    }
}

/// One side of a tile, as seen from its middle: x runs to the right from −1 to 1, and z out of the wall.
#[derive(Clone, Copy)]
struct Side {
    foot: Vec3,
    outward: Vec3,
}

impl Side {
    fn point(self, x: f32, y: f32, z: f32) -> Vec3 {
        self.foot + Vec3::Y.cross(self.outward) * x + Vec3::Y * y + self.outward * z
    }

    fn panel(self, [left, bottom, right, top]: [f32; 4], z: f32) -> [Vec3; 4] {
        [[left, bottom], [right, bottom], [right, top], [left, top]]
            .map(|[x, y]| self.point(x, y, z))
    }

    /// A panel that stands out from the wall, with its edges.
    fn relief(self, mason: &mut Mason, bounds: [f32; 4], depth: f32, colour: u32) {
        let (front, back) = (self.panel(bounds, depth), self.panel(bounds, 0.0));
        mason.lay_evenly(front, linear(colour));
        for (from, to) in [(0, 1), (1, 2), (2, 3), (3, 0)] {
            mason.lay_evenly([back[from], back[to], front[to], front[from]], linear(colour) * 0.8);
        }
    }
}

pub(super) fn side(mason: &mut Mason, place: IVec2, way: IVec2) {
    let (own, next) = (mason.plan.tile(place), mason.plan.tile(place + way));
    let edge = FloorPlan::area_of(place).center() + way.as_vec2();
    let side = Side {
        foot: Vec3::new(edge.x, 0.0, edge.y),
        outward: -Vec3::new(way.x as f32, 0.0, way.y as f32),
    };
    if !own.is_floor() && next != own {
        mason.lay(side.panel([-1.0, WATER_LEVEL, 1.0, 0.0], 0.0), linear(0x6c6a80));
    }
    if !next.is_wall() {
        return;
    }
    let is_bay = (place.x + place.y) % 2 == 0;
    match mason.plan.interior {
        Interior::Timber => timber_wall(mason, side, is_bay && next == Tile::Wall),
        Interior::Stone => stone_wall(mason, side, is_bay && next == Tile::Wall),
    }
    match next {
        Tile::Window => window(mason, side),
        Tile::Torch => torch(mason, side),
        _ => (),
    }
}

fn timber_wall(mason: &mut Mason, side: Side, is_braced: bool) {
    for x in [-1.0, -0.5, 0.0, 0.5] {
        mason.lay(side.panel([x, 0.0, x + 0.5, 1.3], 0.0), linear(0x86603c));
    }
    for [bottom, top] in [[1.3, TORCH_HEIGHT], [TORCH_HEIGHT, 5.3], [5.3, CEILING]] {
        for x in [-1.0, 0.0] {
            mason.lay_evenly(side.panel([x, bottom, x + 1.0, top], 0.0), linear(0xeadcbc));
        }
    }
    for y in [1.25, 5.2] {
        side.relief(mason, [-1.0, y, 1.0, y + 0.22], 0.09, BEAM);
    }
    for x in [-1.0, 0.88] {
        side.relief(mason, [x, 0.0, x + 0.12, CEILING], 0.12, BEAM);
    }
    if is_braced {
        for lean in [-1.0, 1.0] {
            let brace = [
                [-lean - 0.13, 5.4],
                [-lean + 0.13, 5.4],
                [lean + 0.13, CEILING],
                [lean - 0.13, CEILING],
            ];
            mason.lay_evenly(
                brace.map(|[x, y]| side.point(0.87 * x, y, 0.04 + 0.01 * lean)),
                linear(BEAM),
            );
        }
    }
}

fn stone_wall(mason: &mut Mason, side: Side, has_niche: bool) {
    const COURSES: u8 = 10;
    const COURSE: f32 = CEILING / COURSES as f32;
    mason.lay_evenly(side.panel([-1.0, 0.0, 1.0, CEILING], 0.0), linear(MORTAR));
    for course in 0..COURSES {
        let (bottom, joint) = (
            COURSE * f32::from(course),
            0.9 * f32::from(course % 2) - 0.7 + 0.5 * mason.sculpt.roll(),
        );
        for [left, right] in [[-1.0, joint - 0.03], [joint + 0.03, 1.0]] {
            mason.lay(
                side.panel([left, bottom + 0.03, right, bottom + COURSE - 0.03], 0.02),
                linear(0x82809a),
            );
        }
    }
    side.relief(mason, [-1.0, 0.0, 1.0, 0.45], 0.12, 0x64627c);
    side.relief(mason, [-1.0, 5.5, 1.0, 5.75], 0.14, 0x9a98b0);
    if has_niche {
        mason.lay_evenly(side.panel([-0.55, 1.3, 0.55, 2.6], 0.04), linear(0x16141e));
        let arch = [[-0.55, 2.6], [0.55, 2.6], [0.12, 3.1], [-0.12, 3.1]];
        mason.lay_evenly(arch.map(|[x, y]| side.point(x, y, 0.04)), linear(0x16141e));
        side.relief(mason, [-0.68, 1.15, 0.68, 1.3], 0.26, 0x9a98b0);
        let urn = [(0.1, 0.0), (0.2, 0.25), (0.09, 0.48), (0.13, 0.56)];
        mason.sculpt.lathe(side.point(0.0, 1.3, 0.14), 6, &urn, 0x8c8470);
    }
}

fn window(mason: &mut Mason, side: Side) {
    let (frame, glass) = match mason.plan.interior {
        Interior::Timber => (BEAM, Tint::from(0xd8ecff).glowing(1.15)),
        Interior::Stone => (0x9a98b0, Tint::from(0x6c84e8).glowing(1.0)),
    };
    side.relief(mason, [-0.74, 1.7, 0.74, 4.9], 0.1, frame);
    side.relief(mason, [-0.84, 1.6, 0.84, 1.74], 0.26, frame);
    for (x, y) in [-0.62, 0.03].into_iter().flat_map(|x| [1.84, 2.58, 3.32, 4.06].map(|y| (x, y))) {
        mason.glaze(side.panel([x, y, x + 0.59, y + 0.68], 0.11), glass);
    }
}

fn torch(mason: &mut Mason, side: Side) {
    let flame = if mason.plan.interior == Interior::Timber { 0xffb030 } else { 0x5cffb8 };
    let [foot, head] =
        [(0.8, 0.05), (0.15, 0.32)].map(|(drop, z)| side.point(0.0, TORCH_HEIGHT - drop, z));
    mason.sculpt.rod((foot.into(), 0.04), (head.into(), 0.06), 0x3a3a44);
    mason.sculpt.lathe(head, 6, &[(0.07, -0.05), (0.17, 0.12)], 0x3a3a44);
    mason.sculpt.lathe(
        head,
        5,
        &[(0.1, 0.1), (0.16, 0.26), (0.0, 0.68)],
        Tint::from(flame).glowing(2.6),
    );
}
