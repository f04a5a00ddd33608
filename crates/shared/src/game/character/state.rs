//! What changes as a character fights and walks.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::teleport::Sequence;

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

/// The timed states that stand in a teleport's way, as time remaining.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Afflictions {
    pub combat: Duration,
    pub teleblock: Duration,
}

impl Afflictions {
    pub fn in_combat(&self) -> bool {
        !self.combat.is_zero()
    }

    pub fn tick(&mut self, delta: Duration) {
        self.combat = self.combat.saturating_sub(delta);
        self.teleblock = self.teleblock.saturating_sub(delta);
    }
}
