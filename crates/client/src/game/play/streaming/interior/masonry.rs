//! Lays surfaces that carry the light of the fires and windows around them.

use bevy::prelude::*;
use farstep_shared::game::world::{CellId, FloorPlan, Interior, Land, PropKind, Tile};

use crate::game::sculpt::{Sculpt, Tint};

/// No light reaches farther than this, in metres.
const REACH: f32 = 12.0;
/// The most lights that fall on one tile. The nearest are taken.
const MOST_LIGHTS: usize = 12;
pub(super) const TORCH_HEIGHT: f32 = 3.2;

#[derive(Clone, Copy)]
struct Light {
    position: Vec3,
    colour: Vec3,
}

pub(super) struct Mason<'a> {
    pub plan: &'a FloorPlan,
    pub sculpt: Sculpt,
    lights: Vec<Light>,
    /// Those that fall on the tile in hand.
    near: Vec<Light>,
}

impl<'a> Mason<'a> {
    pub fn new(land: &Land, plan: &'a FloorPlan, cell: CellId) -> Self {
        let fire = Vec3::new(1.0, 0.62, 0.28);
        let (torch, window) = match plan.interior {
            Interior::Timber => (fire, Vec3::new(0.75, 0.75, 0.7)),
            Interior::Stone => (Vec3::new(0.3, 1.0, 0.7), Vec3::new(0.4, 0.5, 0.9)),
        };
        let is_near = |point: Vec2| cell.distance(point) < REACH;
        let mut lights = Vec::new();
        let mut add = |point: Vec2, height: f32, colour| {
            lights.push(Light { position: Vec3::new(point.x, height, point.y), colour });
        };
        for place in plan.places().filter(|&it| !plan.tile(it).is_wall()) {
            let middle = FloorPlan::area_of(place).center();
            for way in FloorPlan::NEIGHBOURS.into_iter().filter(|_| is_near(middle)) {
                match plan.tile(place + way) {
                    Tile::Torch => add(middle + way.as_vec2() * 0.3, TORCH_HEIGHT, torch * 0.9),
                    Tile::Window => add(middle - way.as_vec2() * 0.9, 1.6, window * 0.6),
                    _ => (),
                }
            }
            if plan.tile(place) == Tile::Lava && is_near(middle) {
                add(middle, 0.5, Vec3::new(0.4, 0.12, 0.02));
            }
        }
        for prop in land.landscape().props.iter().filter(|it| is_near(it.point)) {
            let ahead = (prop.facing.rotation() * Vec3::NEG_Z).xz();
            match prop.kind {
                PropKind::Fireplace => add(prop.point + ahead * 2.0, 1.5, fire * 2.0),
                PropKind::Chandelier => add(prop.point, 4.6, fire * 1.5),
                PropKind::Brazier | PropKind::Lamp => add(prop.point, 2.0, fire),
                PropKind::Table => add(prop.point, 1.4, fire * 0.3),
                PropKind::Mushroom | PropKind::IceCrystal => {
                    add(prop.point, 1.0, Vec3::new(0.15, 0.45, 0.7))
                }
                _ => (),
            }
        }
        Self { plan, sculpt: Sculpt::new(cell.seed()), lights, near: Vec::new() }
    }

    pub fn move_to(&mut self, place: IVec2) {
        let middle = FloorPlan::area_of(place).center();
        let distance = |light: &Light| light.position.xz().distance(middle);
        // Light bends a little round a corner, and none gets through a thick wall.
        let falls_here = |light: &&Light| {
            let is_in_view = |way: IVec2| {
                self.plan.first_wall(middle + way.as_vec2() * 1.9, light.position.xz()).is_none()
            };
            distance(light) < REACH + 1.5 && FloorPlan::NEIGHBOURS.into_iter().any(is_in_view)
        };
        self.near = self.lights.iter().filter(falls_here).copied().collect();
        self.near.sort_by_key(|light| distance(light).to_bits());
        self.near.truncate(MOST_LIGHTS);
    }

    fn light_at(&self, point: Vec3) -> Vec3 {
        let shares = self.near.iter().map(|light| {
            let distance = light.position.distance(point);
            light.colour * (1.0 - distance / REACH).max(0.0) / (0.7 + 0.07 * distance * distance)
        });
        Vec3::splat(0.36) + shares.sum::<Vec3>().min(Vec3::splat(1.3))
    }

    /// A four-sided face, anticlockwise as seen from the room. Each is a shade off its neighbours.
    pub fn lay(&mut self, corners: [Vec3; 4], colour: Vec3) {
        let colour = colour * (0.86 + 0.24 * self.sculpt.roll());
        self.lay_evenly(corners, colour);
    }

    pub fn lay_evenly(&mut self, corners: [Vec3; 4], colour: Vec3) {
        let [a, b, c, d] = corners.map(|it| (it, Tint::from(colour * self.light_at(it))));
        self.sculpt.shaded_triangle([a, b, c]);
        self.sculpt.shaded_triangle([a, c, d]);
    }

    /// A face with a light of its own.
    pub fn glaze(&mut self, corners: [Vec3; 4], tint: Tint) {
        self.sculpt.face(&corners, tint);
    }
}

/// A level rectangle, anticlockwise as seen from above.
pub(super) fn corners(area: Rect, height: f32) -> [Vec3; 4] {
    let Rect { min, max } = area;
    [[min.x, min.y], [min.x, max.y], [max.x, max.y], [max.x, min.y]]
        .map(|[x, z]| Vec3::new(x, height, z))
}
