//! A party, as its members are shown it and told of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{character::Health, copies::ResetError, name::PlayerName};
use crate::teleport::{Absence, Refusal, Space, WorldId};

pub const MOST_MEMBERS: usize = 5;
/// Members this near a monster share its experience and roll for its loot, in metres.
pub const SHARING_RANGE: f32 = 30.0;
/// Members this near the caster are asked along on a led trip, in metres.
pub const LEADING_RANGE: f32 = 10.0;

/// Only a party's own members are sent it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyView {
    /// The leader is first.
    pub members: Vec<MemberView>,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MemberView {
    pub name: PlayerName,
    /// `None` while nobody plays it.
    pub vitals: Option<Vitals>,
}

/// How a member is, and where. Worlds of two versions exchange it, so add to it and change nothing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Vitals {
    pub health: Health,
    /// `None` on a lone server.
    pub world: Option<WorldId>,
    pub space: Space,
    pub position: Vec3,
    /// The position in a few words.
    pub place: String,
}

impl MemberView {
    /// Where it is, in a few words, for a player in the world `here`.
    pub fn whereabouts(&self, here: Option<&WorldId>) -> String {
        let Some(vitals) = &self.vitals else { return "Offline".into() };
        match vitals.world.as_ref().filter(|&world| Some(world) != here) {
            Some(world) => format!("{world}: {}", vitals.place),
            None => vitals.place.clone(),
        }
    }
}

impl PartyView {
    pub fn names(&self) -> impl Iterator<Item = &PlayerName> {
        self.members.iter().map(|member| &member.name)
    }

    pub fn leader(&self) -> Option<&PlayerName> {
        self.names().next()
    }

    pub fn has(&self, name: &PlayerName) -> bool {
        self.names().any(|member| member == name)
    }
}

/// Why a party stays as it is.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
pub enum PartyError {
    #[error("You are not in a party.")]
    NoParty,
    #[error("Only the party's leader can do that.")]
    NotLeader,
    #[error("{0} is not in your party.")]
    NotAMember(PlayerName),
    #[error("{0} is in your party already.")]
    AlreadyAMember(PlayerName),
    #[error("{0} is in another party.")]
    InAnotherParty(PlayerName),
    #[error("You are in a party already. Leave it first.")]
    StillInAParty,
    #[error("The party is full: it holds {MOST_MEMBERS}.")]
    Full,
    #[error("That invitation is out of date: {0} is no longer in the party that it was for.")]
    Stale(PlayerName),
    #[error("Parties cannot change while saving fails. Try again later.")]
    Unsaved,
    #[error(transparent)]
    Reset(#[from] ResetError),
}

/// What has happened in a player's party.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
pub enum PartyNews {
    /// With the other members.
    #[error("You are in a party with {}.", list(.0))]
    YouJoined(Vec<PlayerName>),
    #[error("{0} has joined the party.")]
    Joined(PlayerName),
    #[error("You are no longer in the party.")]
    YouLeft,
    #[error("{0} is no longer in the party.")]
    Left(PlayerName),
    #[error("The party has broken up.")]
    Disbanded,
    #[error("You lead the party now.")]
    YouLead,
    #[error("{0} leads the party now.")]
    Leads(PlayerName),
    /// This member was asked along on a led trip.
    #[error("{} stays behind: {}.", .0, excuse(.1))]
    StaysBehind(PlayerName, Absence),
    /// This member's cast has ended early.
    #[error("{0}'s trip is off, and nobody has paid.")]
    TripCalledOff(PlayerName),
}

fn list(names: &[PlayerName]) -> String {
    let names: Vec<_> = names.iter().map(PlayerName::as_str).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => format!("{} and {last}", others.join(", ")),
        _ => names.concat(),
    }
}

/// A refusal's own words speak to the traveller, and these are for the rest of the party too.
fn excuse(absence: &Absence) -> String {
    let refusal = match absence {
        Absence::Unanswered => return "no answer".into(),
        Absence::Declined => return "said No".into(),
        Absence::Refused(refusal) => refusal,
        _ => return "gone before the cast ended".into(),
    };
    match refusal {
        Refusal::Dead => "dead".into(),
        Refusal::Busy => "on another teleport".into(),
        Refusal::InCombat => "in combat".into(),
        Refusal::Teleblocked(_) => "teleblocked".into(),
        Refusal::RestrictedZone(zone) => format!("held in {zone}"),
        Refusal::OutOfRange(_) => "too far from the portal".into(),
        Refusal::Requirements(unmet) => format!("needs {}", unmet.join(", ")),
        Refusal::Cost(missing) => format!("short of {}", missing.join(", ")),
        Refusal::AlreadyThere(place) => format!("already at {place}"),
        Refusal::NoEntry(place) => format!("not let into {place}"),
        Refusal::NoCopy(place) => format!("finds no room in {place}"),
        Refusal::WorldFull(world) => format!("the world {world} is full"),
        Refusal::WorldUnavailable(world, _) => format!("the world {world} cannot be reached"),
        Refusal::Forbidden(_) => "no longer in the party".into(),
        other => other.word().replace('_', " "),
    }
}
