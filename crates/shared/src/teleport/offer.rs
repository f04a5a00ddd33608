//! The words of an offer to travel. The server's `TeleportOffers` makes and answers them.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{rate_window::RateWindow, refusal::Refusal};

/// Names one offer, so that a Yes cannot be taken for an answer to another.
#[derive(
    Clone,
    Copy,
    Debug,
    Default,
    PartialEq,
    Eq,
    PartialOrd,
    Ord,
    Hash,
    Serialize,
    Deserialize,
    Reflect,
)]
pub struct OfferId(u64);

impl OfferId {
    /// The id of the following offer.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0 + 1)
    }
}

/// What an offer asks.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum OfferKind {
    /// The one who asks goes to the other.
    Visit,
    /// The other comes to the one who asks.
    Summon,
    /// The other comes along on the trip that the one who asks is casting. The server's `TeleportGroups` makes it.
    Lead,
    /// The other joins the party of the one who asks. Nobody travels, and the host game acts on the Yes.
    Party,
    /// The other takes something from the one who asks. Nobody travels, and the host game acts on the Yes.
    Gift,
}

impl OfferKind {
    /// The kind as one word, for consoles and logs.
    pub fn word(self) -> &'static str {
        match self {
            Self::Visit => "visit",
            Self::Summon => "summon",
            Self::Lead => "lead",
            Self::Party => "party",
            Self::Gift => "gift",
        }
    }

    /// Whether a Yes starts one of the two on a visit to the other.
    pub fn is_meeting(self) -> bool {
        matches!(self, Self::Visit | Self::Summon)
    }
}

/// Why an offer is no longer open.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum OfferEnding {
    /// It got a Yes. For a visit or a summons, the journey has started.
    Accepted,
    /// It got a No.
    Declined,
    /// Its time ran out.
    Expired,
    /// One of the two lost its player, or left the world.
    Left,
    /// One of the two died.
    Dead,
    /// The one who asked took it back.
    Withdrawn,
    /// It was a summons, and the one who asked has gone too far from where they made it.
    Lapsed,
    /// The offer the other way between the same two was accepted.
    Superseded,
}

impl OfferEnding {
    /// The reason as one word, for consoles and logs.
    pub fn word(self) -> &'static str {
        match self {
            Self::Accepted => "accepted",
            Self::Declined => "declined",
            Self::Expired => "expired",
            Self::Left => "left",
            Self::Dead => "dead",
            Self::Withdrawn => "withdrawn",
            Self::Lapsed => "lapsed",
            Self::Superseded => "superseded",
        }
    }
}

/// Why a character who was asked along on a group's trip stays behind.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum Absence {
    /// It had not answered when the cast ended.
    Unanswered,
    /// It said No.
    Declined,
    /// It lost its player, left the world or joined another group before the cast ended.
    Left,
    /// Its own journey was refused.
    Refused(Refusal),
}

/// The offers that a character has made in the last minute. The server's `TeleportSave` stores it, so
/// that a login does not renew the limit on offers.
#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component, Default)]
pub struct RecentOffers(pub RateWindow);

impl RecentOffers {
    /// Lets time spent offline pass.
    pub fn resume(&mut self, offline: Duration) {
        self.0.tick(offline);
    }
}
