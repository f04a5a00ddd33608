//! What changes as a character fights and walks.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::{
    game::fighting::{Attack, LOW_HEALTH},
    teleport::Sequence,
};

#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Health {
    pub current: u16,
    pub full: u16,
}

impl Health {
    pub const fn new(full: u16) -> Self {
        Self { current: full, full }
    }

    pub fn is_dead(self) -> bool {
        self.current == 0 && self.full > 0
    }

    pub fn is_low(self) -> bool {
        self.current > 0 && self.fraction() <= LOW_HEALTH
    }

    pub fn fraction(self) -> f32 {
        f32::from(self.current) / f32::from(self.full.max(1))
    }
}

/// The latest attack. Any change starts the animation.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Swing {
    /// Twice a count, and one more for a fireball, since a body's every byte is traffic.
    turn: u8,
    /// The distance to its target.
    decimetres: u8,
}

impl Swing {
    pub fn strike(&mut self, attack: Attack, metres: f32) {
        let turn = (self.turn | 1).wrapping_add(1) | u8::from(attack == Attack::Fireball);
        *self = Self { turn, decimetres: (metres * 10.0) as u8 };
    }

    pub fn attack(self) -> Attack {
        if self.turn & 1 == 1 { Attack::Fireball } else { Attack::Plain }
    }

    pub fn metres(self) -> f32 {
        f32::from(self.decimetres) / 10.0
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

/// The timed states that stand in the way of a teleport or an attack, as time remaining.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Afflictions {
    pub combat: Duration,
    pub teleblock: Duration,
    /// Until the next fireball.
    pub fireball: Duration,
}

impl Afflictions {
    pub fn in_combat(&self) -> bool {
        !self.combat.is_zero()
    }

    pub fn tick(&mut self, delta: Duration) {
        self.combat = self.combat.saturating_sub(delta);
        self.fireball = self.fireball.saturating_sub(delta);
        self.teleblock = self.teleblock.saturating_sub(delta);
    }
}
