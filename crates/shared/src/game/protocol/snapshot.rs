//! What a client is told of the characters, loot and gates around it.
//!
//! These are messages and not replicated components, because replicon visits every entity for every
//! client, in sight or not. With a thousand players that alone takes most of a step.
//!
//! Each [`EntitySnapshot`] is complete and dated, so the two messages may arrive in any order.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::encoded::Encoded;
use crate::{
    game::{
        character::{Body, Identity},
        secret::Digest,
        step::{STEP, STEPS_PER_SNAPSHOT},
    },
    teleport::{Attempt, Teleporting},
};

/// Counts the server's snapshots.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct SnapshotNumber(pub u32);

impl SnapshotNumber {
    /// The server's clock when it was taken.
    pub fn time(self) -> Duration {
        (STEP * STEPS_PER_SNAPSHOT).saturating_mul(self.0)
    }
}

/// Names one thing for as long as it is in the world, and nothing else afterwards.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub struct NetEntityId(#[serde(with = "bevy_replicon::compact_entity")] pub Entity);

/// All that is public about one thing, and can change.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct EntitySnapshot {
    pub id: NetEntityId,
    pub body: Body,
    pub teleporting: Option<Teleporting>,
}

/// What must not be lost.
#[derive(Message, Clone, Debug, Default, Serialize, Deserialize)]
pub struct Changes {
    pub snapshot: SnapshotNumber,
    pub left: Vec<NetEntityId>,
    pub entered: Encoded<(Identity, EntitySnapshot)>,
    pub changed: Encoded<EntitySnapshot>,
    /// The creatures and players around this journey's destination have now been sent.
    pub populated: Option<Attempt>,
    /// Set for one who only looks in from another world.
    pub glimpse: Option<Glimpse>,
}

/// How a look from another world stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Glimpse {
    /// It begins, or goes on after a reload, with this edition of the content.
    Edition(Digest),
    /// It goes on. This comes several times a second, so that a world that hangs is noticed.
    Live,
    /// This comes in place of that, while the world would not let the looker in.
    Refused,
    /// No world vouches for the looker any more.
    Over,
}

impl Changes {
    pub fn is_empty(&self) -> bool {
        self.left.is_empty()
            && self.entered.is_empty()
            && self.changed.is_empty()
            && self.populated.is_none()
    }
}

/// Those who are walking. It may be lost, since the next snapshot has each of them again.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Walkers {
    pub snapshot: SnapshotNumber,
    pub entity_snapshots: Encoded<EntitySnapshot>,
}
