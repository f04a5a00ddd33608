//! One step of walking. The server runs it for real, and the owner runs it to predict.

use std::collections::VecDeque;

use bevy::prelude::*;

use super::ground::Ground;
use crate::{
    game::step::STEP,
    teleport::{Arrival, Facing},
};

/// A player's speed, in metres a second.
pub const RUN_SPEED: f32 = 6.0;
/// Whoever is this near a waypoint has reached it, in metres.
const ON_THE_SPOT: f32 = 0.02;

#[derive(Component, Clone, Debug, Default, PartialEq)]
pub enum Intent {
    #[default]
    Stand,
    Steer(Vec2),
    Follow(VecDeque<Vec2>),
}

impl Intent {
    /// Straight towards a point, to stop when within `reach` of it.
    pub fn approach(from: Vec3, target: Vec3, reach: f32) -> Self {
        if from.distance(target) <= reach {
            Self::Stand
        } else {
            Self::Follow([target.xz()].into())
        }
    }

    /// Takes one step's stride. A path that is finished or blocked turns into standing.
    pub fn stride(&mut self, ground: &Ground, stance: &mut Arrival, speed: f32) {
        let length = speed * STEP.as_secs_f32();
        let here = stance.position.xz();
        let step = match self {
            Self::Stand => return,
            Self::Steer(direction) => direction.clamp_length_max(1.0) * length,
            Self::Follow(path) => {
                // To cut a corner on a model may be to miss its stairs.
                let is_passed = |next: Vec2| {
                    let distance = next.distance(here);
                    distance < length && (distance < ON_THE_SPOT || !ground.is_by_a_model(next))
                };
                while path.len() > 1 && is_passed(path[0]) {
                    path.pop_front();
                }
                path.front().map_or(Vec2::ZERO, |next| (*next - here).clamp_length_max(length))
            }
        };

        if step.length() > 1e-3 {
            stance.facing = Facing::towards(step);
            stance.position = ground.slide(stance.position, step);
        }

        if let Self::Follow(path) = self {
            let there = stance.position.xz();
            let goes_on = |next: &Vec2| {
                let blocked = next.distance(here) - next.distance(there) < 0.01 * length;
                !blocked && (path.len() > 1 || next.distance(there) > 1e-3)
            };
            if !path.front().is_some_and(goes_on) {
                *self = Self::Stand;
            }
        }
    }
}
