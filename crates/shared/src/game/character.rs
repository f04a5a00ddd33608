//! What anyone nearby is told about a player, a monster or a dropped item.

mod packed;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    catalogue::{ItemId, MonsterId},
    name::PlayerName,
};
use crate::teleport::{Facing, JumpCount, Sequence};
use packed::Packed;

/// How far a player's staff throws its bolt, in metres.
pub const ATTACK_REACH: f32 = 7.0;

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(immutable)]
pub enum Identity {
    Player(PlayerName),
    Monster(MonsterId, Serial),
    Loot(ItemId, u32),
}

/// Tells one monster from every other that has lived since the server started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(pub u32);

/// What is public and changes, teleports aside.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(from = "Packed", into = "Packed")]
pub struct Body {
    pub position: Vec3,
    pub facing: Facing,
    pub jumps: JumpCount,
    pub health: Health,
    pub swing: Swing,
    pub progress: Progress,
    /// Whether something is worn on the back.
    pub cloaked: bool,
}

impl Body {
    /// The most by which a position is out after its journey to a client, in metres.
    pub const PRECISION: f32 = 0.004;
}

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub current: u16,
    pub full: u16,
}

impl Health {
    pub const PLAYER: Self = Self::new(30);

    pub const fn new(full: u16) -> Self {
        Self { current: full, full }
    }

    pub fn is_dead(self) -> bool {
        self.current == 0 && self.full > 0
    }

    pub fn fraction(self) -> f32 {
        f32::from(self.current) / f32::from(self.full.max(1))
    }
}

/// The latest attack. A changed count starts the animation.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    pub count: u8,
    /// The distance to its target.
    pub decimetres: u8,
}

impl Swing {
    pub fn strike(&mut self, metres: f32) {
        *self = Self { count: self.count.wrapping_add(1), decimetres: (metres * 10.0) as u8 };
    }
}

/// How far the server has come with the owner's latest order, for it to check its prediction by.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Progress {
    pub order: Sequence,
    /// Strides taken under that order.
    pub strides: u16,
    /// Whether more will follow.
    pub walking: bool,
}
