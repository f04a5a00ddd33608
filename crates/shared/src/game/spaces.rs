//! The rules of the spaces other than the island.

use std::collections::BTreeSet;

use serde::{Deserialize, Serialize};

use crate::teleport::{DestinationId, Requirement, RouteId, Space, SpaceId};

/// What files and consoles call the main space.
pub const ISLAND: &str = "island";

/// A space's id, as files and consoles have it.
pub fn word(space: &Space) -> &str {
    if space.id == SpaceId::MAIN { ISLAND } else { space.id.as_str() }
}

/// The space that a file or a console means, whether or not there is one.
pub fn named(word: &str) -> Space {
    if word == ISLAND { Space::MAIN } else { Space::new(word) }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct SpaceRules {
    pub name: String,
    /// For every way in, wherever it lands.
    pub requirements: Vec<Requirement>,
    /// Whether each party has a copy of its own.
    pub is_private: bool,
    /// Where a character is put who has no place in it any more.
    pub exit: Option<DestinationId>,
    pub bars: Bars,
}

/// The routes that do not lead out of a space or a zone, and those that do not lead into it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Bars {
    pub leaving: BTreeSet<RouteId>,
    pub entering: BTreeSet<RouteId>,
}

impl Bars {
    /// The routes that can be barred. A blink, a change of world, a respawn and an operator's move cannot.
    pub const ROUTES: [&str; 9] =
        ["gate", "home", "item", "lead", "recall", "return", "spell", "station", "visit"];
}
