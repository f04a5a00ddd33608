//! A monster's blows that are shown on the ground before they land.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::teleport::DestinationId;

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct WarnedBlow {
    pub aim: Aim,
    /// In metres.
    pub radius: f32,
    /// How long it is shown for. The monster stands still meanwhile.
    pub warning: Duration,
    pub damage: u16,
    /// Zero for none.
    pub teleblock: Duration,
    /// Where it sends whoever it hits.
    pub banish: Option<DestinationId>,
    /// Whether the monster blinks there as it lands.
    pub blinks: bool,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Aim {
    /// Where the monster's foe stands as the warning begins.
    #[default]
    Foe,
    /// Round the monster itself.
    Around,
}

impl WarnedBlow {
    /// It outreaches a fireball, so that no fight is won from across a pool.
    const THROW: f32 = 18.0;

    /// How near its foe must be for the monster to begin it, in metres.
    pub fn reach(&self) -> f32 {
        match self.aim {
            Aim::Foe => Self::THROW,
            Aim::Around => self.radius,
        }
    }
}

/// On a monster: the blow that is about to land.
#[derive(Component, Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Warning {
    /// Its place in the monster's `blows`.
    pub blow: u8,
    pub centre: Vec3,
}

impl Warning {
    /// Whether it would hit someone who stands here.
    pub fn covers(&self, blow: &WarnedBlow, feet: Vec3) -> bool {
        feet.distance(self.centre) <= blow.radius
    }
}
