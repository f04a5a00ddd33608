//! What is saved of a private copy. It is a part of its party's document.

use std::time::Duration;

use farstep_shared::{
    game::{catalogue::MonsterId, name::PlayerName},
    teleport::{CopyId, SpaceId, WorldId},
};
use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PrivateCopy {
    /// No other copy has had it, so a save that names it means this one.
    pub id: CopyId,
    /// As the content called it when the copy was opened.
    pub space: SpaceId,
    /// The one world where it is played; `None` if a lone server opened it.
    pub world: Option<WorldId>,
    /// By its world's [`TimeOfDay`](crate::game::play::time_of_day::TimeOfDay).
    pub empty_since: Option<Duration>,
    /// In the order that they fell.
    pub fallen: Vec<Post>,
}

impl PrivateCopy {
    pub fn has_fallen(&self, post: &Post) -> bool {
        self.fallen.contains(post)
    }
}

/// One monster of a space: its kind, and its number among those of its kind there.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Post {
    pub kind: MonsterId,
    pub number: usize,
}

/// A roll of a fallen monster's drops. It is kept until the member's save has it, so it outlasts the copy and the party.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Share {
    pub member: PlayerName,
    pub copy: CopyId,
    /// The monster's index in [`PrivateCopy::fallen`].
    pub fall: usize,
    pub kind: MonsterId,
}
