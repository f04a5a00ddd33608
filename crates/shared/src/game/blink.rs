//! The route `blink`: a short move in plain view, along ground that could be walked.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::world::{Ground, walk_towards};
use crate::teleport::{Arrival, Facing, RouteId, RouteRequest};

/// Towards this point. The server limits the way, and checks it.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Blink(pub Vec2);

impl RouteRequest for Blink {
    const ROUTE: RouteId = RouteId::from_static("blink");
}

pub const BLINK: RouteId = Blink::ROUTE;

impl Blink {
    /// In metres.
    pub const RANGE: f32 = 10.0;
    pub const COOLDOWN: Duration = Duration::from_secs(8);
    /// A shorter one is refused, so that no cooldown is spent on a wall.
    const SHORTEST: f32 = 0.5;

    /// Where it ends: at its point, at its range, or where a straight walk would be stopped. The server moves by
    /// this, and the owner predicts by it.
    pub fn landing(self, ground: &Ground, from: Vec3) -> Option<Arrival> {
        let (way, distance) = Dir2::new_and_length(self.0 - from.xz()).ok()?;
        let position = walk_towards(ground, from, from.xz() + way * distance.min(Self::RANGE));
        let is_worth_it = position.xz().distance(from.xz()) >= Self::SHORTEST;
        is_worth_it.then(|| Arrival { position, facing: Facing::towards(*way) })
    }
}
