//! The worlds of a realm, as players and operators know them.

use std::fmt;

use serde::{Deserialize, Serialize};
use serde_json::json;
use thiserror::Error;

use super::{
    address::{PageAddress, ServerAddress},
    console::Answer,
    secret::Secret,
    text::one_line,
};
use crate::{
    game::language::tr,
    teleport::{DestinationId, Obstacle, WorldId},
};

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum WorldState {
    Up,
    /// It is sending its players to other worlds, and takes nobody in.
    Draining,
    Down,
}

impl WorldState {
    pub const ALL: [Self; 3] = [Self::Up, Self::Draining, Self::Down];

    pub fn word(self) -> &'static str {
        match self {
            Self::Up => "up",
            Self::Draining => "draining",
            Self::Down => "down",
        }
    }
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct WorldCard {
    pub name: WorldId,
    /// Where players reach it.
    pub address: ServerAddress,
    /// Where browsers reach it, if they can.
    pub web: Option<PageAddress>,
    pub state: WorldState,
    pub players: u32,
    pub capacity: u32,
    /// Whether it has the protocol of the world that lists it, so that the two take each other's travellers.
    pub compatible: bool,
}

/// The other world that a player stands before a gate to, or is on the way to.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Outlook {
    pub world: WorldId,
    /// Where the gate leads, if there is one.
    pub beyond_gate: Option<DestinationId>,
    /// What that world will show its ground for, or why it will not.
    pub pass: Result<Secret, Obstacle>,
}

/// A crossing that has failed, as its player is told of it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Setback {
    pub world: WorldId,
    pub why: Obstacle,
    /// That world's own words, if it turned the player away.
    pub rebuff: Option<String>,
    /// Whether the character goes to the journey's point in the world that it set out from.
    pub is_moved: bool,
}

impl fmt::Display for Setback {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let world = &self.world;
        let failure = match &self.rebuff {
            Some(words) => tr!("setback-rebuffed", world, words = one_line(words)),
            None => tr!("setback-hindered", world, why = explain(self.why)),
        };
        let outcome = if self.is_moved { tr!("setback-moved") } else { tr!("setback-stayed") };
        write!(f, "{failure} {outcome}")
    }
}

fn explain(obstacle: Obstacle) -> String {
    match obstacle {
        Obstacle::Down => tr!("setback-down"),
        Obstacle::Draining => tr!("setback-draining"),
        Obstacle::Incompatible => tr!("setback-incompatible"),
        Obstacle::Full => tr!("setback-full"),
        Obstacle::NoDatabase => tr!("setback-no-database"),
        Obstacle::Unreached => tr!("setback-unreached"),
        Obstacle::Refused => tr!("setback-refused"),
    }
}

#[derive(Clone, Copy, Debug, Error)]
#[error("a world's name is 1 to 32 letters from a to z, digits, _ or -")]
pub struct BadWorldName;

/// Capitals are taken for small letters.
pub fn world_name(text: &str) -> Result<WorldId, BadWorldName> {
    let fits = |letter: char| letter.is_ascii_alphanumeric() || "_-".contains(letter);
    let is_name = (1..=32).contains(&text.len()) && text.chars().all(fits);
    is_name.then(|| text.to_ascii_lowercase().into()).ok_or(BadWorldName)
}

/// The reply to `worlds`, at either console.
pub fn list(worlds: &[WorldCard], here: Option<&WorldId>) -> Answer {
    let row =
        |WorldCard { name, address, state, players, capacity, compatible, .. }: &WorldCard| {
            let (word, mark) = (state.word(), if Some(name) == here { " (here)" } else { "" });
            let fit = if *compatible { "compatible" } else { "incompatible" };
            format!("{name:<16} {word:<9} {fit:<12} {players:>5} of {capacity:<5} {address}{mark}")
        };
    let rows: Vec<_> = worlds.iter().map(row).collect();
    let words =
        if rows.is_empty() { "This server is in no realm.".into() } else { rows.join("\n") };
    Answer::new(words, json!({ "worlds": worlds }))
}
