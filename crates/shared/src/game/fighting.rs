//! What a character's Magic level is worth in a fight.

use std::{ops::RangeInclusive, time::Duration};

use serde::{Deserialize, Serialize};

use super::skills::Level;

/// Every character has at least this much health, and no more up to the Magic level that it starts with.
pub const LEAST_HEALTH: u16 = 30;
const GROWN_FROM: Level = Level(31);
const HEALTH_PER_LEVEL: u16 = 2;
/// At this share of its health or less, a character is told to rest or to flee.
pub const LOW_HEALTH: f32 = 0.3;

pub fn full_health(magic: Level) -> u16 {
    LEAST_HEALTH + HEALTH_PER_LEVEL * magic.0.saturating_sub(GROWN_FROM.0) as u16
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Attack {
    /// A player's staff, or a monster's own weapon.
    #[default]
    Plain,
    /// It costs nothing but its cooldown.
    Fireball,
}

impl Attack {
    pub const FIREBALL_COOLDOWN: Duration = Duration::from_secs(6);

    /// How far a player's attack reaches, in metres. A fireball outreaches any monster's notice.
    pub fn reach(self) -> f32 {
        match self {
            Self::Plain => 7.0,
            Self::Fireball => 16.0,
        }
    }

    /// The least and the most that a player's attack deals.
    pub fn damage(self, magic: Level) -> RangeInclusive<u16> {
        let usual = match self {
            Self::Plain => 3 + magic.0 as u16 / 16,
            Self::Fireball => 3 + magic.0 as u16 / 5,
        };
        usual - 1..=usual + 1
    }
}
