//! What anyone nearby is told about a player, a monster, a dropped item or a gate.

mod body;
mod state;

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    catalogue::{ItemId, MonsterId},
    name::PlayerName,
};
use crate::teleport::Gate;

pub use body::{Attire, Body};
pub use state::{Afflictions, Health, Progress, Swing};

#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[component(immutable)]
#[require(crate::teleport::Space)]
pub enum Identity {
    Player(PlayerName),
    Monster(MonsterId, Serial),
    Loot(ItemId, u32),
    Gate(Box<Gate>, Option<Opened>),
}

/// The life of a gate that a player has opened.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Opened {
    /// By the server's clock, which a snapshot's number tells.
    pub at: Duration,
    pub lifetime: Duration,
}

/// Tells one monster from every other that has lived since the server started.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Serial(pub u32);
