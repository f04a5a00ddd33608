//! Why a teleport did not start, or did not finish. `Display` gives the player's wording.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    cooldown::Countdown,
    crossing::{Obstacle, WorldId},
    route::{Route, RouteId},
};

/// Why a teleport did not start. When several apply, the one listed first is given.
#[derive(Clone, Debug, Error, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Refusal {
    /// The entity is not a character that can teleport.
    #[error("That is not a character that can teleport.")]
    NotATraveller,
    /// The character is dead.
    #[error("You can't teleport while dead.")]
    Dead,
    /// Another teleport is under way.
    #[error("You are already teleporting.")]
    Busy,
    /// The character would open a gate, and its last one still stands. Its word is `busy`.
    #[error("You have a gate open already.")]
    GateStillOpen,
    /// The player has set off walking since asking, which would have ended the cast.
    #[error("You can't cast a teleport while moving.")]
    Moved,
    /// The route's cooldown is running.
    #[error("{} teleport is on cooldown. {} remaining.", route.title(), Countdown(*remaining))]
    Cooldown {
        /// The route.
        route: RouteId,
        /// The time still to wait.
        remaining: Duration,
    },
    /// The character is in combat, and the route is not an escape.
    #[error("You can't teleport while in combat.")]
    InCombat,
    /// A teleblock holds the character for this much longer.
    #[error("A spell is blocking your teleports. {} remaining.", Countdown(*.0))]
    Teleblocked(Duration),
    /// The character stands in the zone of this name.
    #[error("You can't teleport from {0}.")]
    RestrictedZone(String),
    /// A reason of the host game's own, in its words, that outranks [`Unknown`](Self::Unknown). Use
    /// it when there is no target to give.
    #[error("{0}")]
    Forbidden(String),
    /// One of the host game's hooks returned an error.
    #[error("The server could not check this teleport.")]
    HookFailed,
    /// The teleport would lead to a position or a facing that is NaN or infinite.
    #[error("That teleport leads nowhere.")]
    NotFinite,
    /// What is missing, in the host game's words. Its word is `unknown`.
    #[error("{0}")]
    NoSuch(String),
    /// No such spell, station, gate or destination, or one outside the station's network.
    #[error("You know of no such teleport.")]
    Unknown,
    /// The character stands behind the gate of this name. Its word is `out_of_range`.
    #[error("The {0} can only be entered from its front.")]
    BehindGate(String),
    /// The station or gate of this name is out of reach.
    #[error("You are too far from the {0}.")]
    OutOfRange(String),
    /// These requirements are unmet.
    #[error("To teleport there you need: {}.", .0.join(", "))]
    Requirements(Vec<String>),
    /// These parts of the price are missing.
    #[error("You are short of {}.", .0.join(", "))]
    Cost(Vec<String>),
    /// The teleport would lead to where the character stands, at the place of this name.
    #[error("You are already at {0}.")]
    AlreadyThere(String),
    /// The character is on the server that it asks for. Its word is `already_there`.
    #[error("You are already in the world {0}.")]
    AlreadyInWorld(WorldId),
    /// The point lies in the zone or the space of this name, which is closed to the character.
    #[error("You can't teleport into {0}.")]
    NoEntry(String),
    /// The server cannot make a private copy of the space of this name now.
    #[error("{0} has no room for you now. Try again later.")]
    NoCopy(String),
    /// There is nowhere to stand at the point.
    #[error("There is no room to stand there.")]
    NoRoom,
    /// Something is in the way of a gate that the character would open. Its word is `no_room`.
    #[error("There is no room for a gate ahead of you.")]
    NoRoomForGate,
    /// A gate would open too near the one of this name. Its word is `no_room`.
    #[error("There is no room for a gate so near the {0}.")]
    NearAnotherGate(String),
    /// The teleport leads to another server, which cannot be reached now.
    #[error("You can't travel to the world {0}: {1}.")]
    WorldUnavailable(WorldId, Obstacle),
    /// The teleport leads to another server, which has no room.
    #[error("The world {0} is full.")]
    WorldFull(WorldId),
    /// No observer of `PayForTeleport` could take some part of the price.
    #[error("You can't pay for this teleport.")]
    Declined,
    /// A reason of the host game's own, in its words, that is given only if no other holds.
    #[error("{0}")]
    Other(String),
}

impl Refusal {
    /// The reason as one word, for consoles, logs and metrics.
    pub fn word(&self) -> &'static str {
        match self {
            Self::NotATraveller => "not_a_traveller",
            Self::Dead => "dead",
            Self::Busy | Self::GateStillOpen => "busy",
            Self::Moved => "moved",
            Self::Cooldown { .. } => "cooldown",
            Self::InCombat => "in_combat",
            Self::Teleblocked(_) => "teleblocked",
            Self::RestrictedZone(_) => "restricted_zone",
            Self::Forbidden(_) => "forbidden",
            Self::HookFailed => "hook_failed",
            Self::NotFinite => "not_finite",
            Self::NoSuch(_) | Self::Unknown => "unknown",
            Self::BehindGate(_) | Self::OutOfRange(_) => "out_of_range",
            Self::Requirements(_) => "requirements",
            Self::Cost(_) => "cost",
            Self::AlreadyThere(_) | Self::AlreadyInWorld(_) => "already_there",
            Self::NoEntry(_) => "no_entry",
            Self::NoCopy(_) => "no_copy",
            Self::NoRoom | Self::NoRoomForGate | Self::NearAnotherGate(_) => "no_room",
            Self::WorldUnavailable(..) => "world_unavailable",
            Self::WorldFull(_) => "world_full",
            Self::Declined => "declined",
            Self::Other(_) => "other",
        }
    }

    /// How long the reason will last; zero if waiting does not help.
    pub fn remaining(&self) -> Duration {
        match self {
            Self::Cooldown { remaining, .. } | Self::Teleblocked(remaining) => *remaining,
            _ => Duration::ZERO,
        }
    }
}

impl Route {
    /// Whether its policy lets it run in spite of this condition.
    pub fn ignores(&self, condition: &Refusal) -> bool {
        match condition {
            Refusal::Dead => self.unstoppable,
            Refusal::InCombat => self.allowed_in_combat,
            Refusal::Teleblocked(_) => self.ignores_teleblocks,
            Refusal::RestrictedZone(_) => self.ignores_zones,
            _ => false,
        }
    }
}

/// Why a teleport ended before its move.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Cancellation {
    /// The character died.
    #[error("Death has ended your teleport.")]
    Dead,
    /// A teleblock landed.
    #[error("A spell has blocked your teleport.")]
    Teleblocked,
    /// Combat began during the cast.
    #[error("Combat has interrupted your teleport.")]
    InCombat,
    /// The player walked out of the cast.
    #[error("Moving has interrupted your teleport.")]
    Moved,
    /// The player stopped the cast, or the server stepped in.
    #[error("Your teleport was cancelled.")]
    Cancelled,
}

impl Cancellation {
    /// The reason as one word, for consoles, logs and metrics.
    pub fn word(self) -> &'static str {
        match self {
            Self::Dead => "dead",
            Self::Teleblocked => "teleblocked",
            Self::InCombat => "in_combat",
            Self::Moved => "moved",
            Self::Cancelled => "cancelled",
        }
    }
}

/// What lay behind a [`Cancellation::Cancelled`] that the player did not ask for.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Interruption {
    /// The teleport would now be refused.
    #[error(transparent)]
    Refused(Refusal),
    /// The request would now lead somewhere else.
    #[error("Your teleport would now lead somewhere else.")]
    LeadsElsewhere,
    /// The host game held the move for longer than the route's `max_wait`. The price is refunded.
    #[error("The destination was not ready in time.")]
    NotReady,
    /// The other world did not take the traveller. The price is refunded.
    #[error("The other world could not be reached.")]
    TurnedBack,
    /// A reason of the host game's own, in its words.
    #[error("{0}")]
    Other(String),
}
