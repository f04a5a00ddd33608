//! What a character has done lately that is limited. It is saved, so that no login or crossing renews a limit.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use crate::teleport::{RateWindow, RecentOffers};

#[derive(Component, Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecentSpeech {
    pub lines: RateWindow,
    /// Look-ups of players who may be in another world.
    pub lookups: RateWindow,
}

impl RecentSpeech {
    pub fn tick(&mut self, time: Duration) {
        self.lines.tick(time);
        self.lookups.tick(time);
    }
}

/// The two components as a save holds them.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default)]
pub struct RecentActs {
    pub speech: RecentSpeech,
    pub offers: RecentOffers,
}

impl RecentActs {
    /// `None` if nothing counts against the character.
    pub fn of(speech: &RecentSpeech, offers: &RecentOffers) -> Option<Self> {
        Some(Self { speech: speech.clone(), offers: offers.clone() }).filter(|it| *it != default())
    }

    #[must_use]
    pub fn after(mut self, offline: Duration) -> Self {
        self.speech.tick(offline);
        self.offers.resume(offline);
        self
    }
}
