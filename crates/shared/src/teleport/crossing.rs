//! The words of a teleport from one server to another.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::id::id_type;

/// How long a crossing has, from its move, to reach the other world.
pub const CROSSING_TIME: Duration = Duration::from_secs(5);

id_type! {
    /// Names one of several servers that share their characters.
    WorldId
}

/// A journey's way to another world.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub struct Crossing {
    /// The other world.
    pub world: WorldId,
    /// Whether a traveller who is turned back lands at the same point in the world that they left. If not,
    /// they stay where they were, and are refunded.
    pub falls_back: bool,
}

impl Crossing {
    /// A crossing whose point means nothing in any other world.
    pub fn to(world: WorldId) -> Self {
        Self { world, falls_back: false }
    }

    /// Lets a traveller who is turned back land in the world that they left.
    #[must_use]
    pub fn falling_back(self) -> Self {
        Self { falls_back: true, ..self }
    }
}

/// What keeps a traveller from another world.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Obstacle {
    /// It has stopped, has fallen silent, or has never run.
    #[error("it is not running, or does not answer")]
    Down,
    /// It is sending its own players away.
    #[error("it is closing")]
    Draining,
    /// Its protocol is another.
    #[error("it runs another version")]
    Incompatible,
    /// It has no room.
    #[error("it is full")]
    Full,
    /// Nobody can be handed over.
    #[error("the realm's database is out of reach")]
    NoDatabase,
    /// Nothing came of the ticket.
    #[error("your game could not get through to it")]
    Unreached,
    /// It has turned the ticket's bearer away, and told them why.
    #[error("it turned the traveller away")]
    Refused,
}
