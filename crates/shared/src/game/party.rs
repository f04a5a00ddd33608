//! A party, as its members are shown it and told of it.

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    character::Health, copies::ResetError, language::translated, name::PlayerName, sheet::needs,
};
use crate::{
    game::language::tr,
    teleport::{Absence, Refusal, Space, WorldId},
};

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
        let Some(vitals) = &self.vitals else { return tr!("party-member-offline") };
        match vitals.world.as_ref().filter(|&world| Some(world) != here) {
            Some(world) => format!("{world}: {}", translated(&vitals.place)),
            None => translated(&vitals.place),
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
    #[error("{}", tr!("server-no-party"))]
    NoParty,
    #[error("{}", tr!("party-error-not-leader"))]
    NotLeader,
    #[error("{}", tr!("party-error-not-a-member", name = _0))]
    NotAMember(PlayerName),
    #[error("{}", tr!("party-error-already-a-member", name = _0))]
    AlreadyAMember(PlayerName),
    #[error("{}", tr!("party-error-in-another", name = _0))]
    InAnotherParty(PlayerName),
    #[error("{}", tr!("party-error-still-in-one"))]
    StillInAParty,
    #[error("{}", tr!("party-error-full", most = MOST_MEMBERS))]
    Full,
    #[error("{}", tr!("party-error-stale", name = _0))]
    Stale(PlayerName),
    #[error("{}", tr!("party-error-unsaved"))]
    Unsaved,
    #[error(transparent)]
    Reset(#[from] ResetError),
}

/// What has happened in a player's party.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
pub enum PartyNews {
    /// With the other members.
    #[error("{}", tr!("party-news-you-joined", names = list(_0)))]
    YouJoined(Vec<PlayerName>),
    #[error("{}", tr!("party-news-joined", name = _0))]
    Joined(PlayerName),
    #[error("{}", tr!("party-news-you-left"))]
    YouLeft,
    #[error("{}", tr!("party-news-left", name = _0))]
    Left(PlayerName),
    #[error("{}", tr!("party-news-disbanded"))]
    Disbanded,
    #[error("{}", tr!("party-news-you-lead"))]
    YouLead,
    #[error("{}", tr!("party-news-leads", name = _0))]
    Leads(PlayerName),
    /// This member was asked along on a led trip.
    #[error("{}", tr!("party-news-stays-behind", name = _0, excuse = excuse(_1)))]
    StaysBehind(PlayerName, Absence),
    /// This member's cast has ended early.
    #[error("{}", tr!("party-news-trip-off", name = _0))]
    TripCalledOff(PlayerName),
}

fn list(names: &[PlayerName]) -> String {
    let names: Vec<_> = names.iter().map(PlayerName::as_str).collect();
    match names.split_last() {
        Some((last, others)) if !others.is_empty() => {
            tr!("party-news-names", others = others.join(", "), last)
        }
        _ => names.concat(),
    }
}

/// A refusal's own words speak to the traveller, and these are for the rest of the party too.
fn excuse(absence: &Absence) -> String {
    let refusal = match absence {
        Absence::Unanswered => return tr!("party-excuse-unanswered"),
        Absence::Declined => return tr!("party-excuse-declined"),
        Absence::Refused(refusal) => refusal,
        _ => return tr!("party-excuse-gone"),
    };
    match refusal {
        Refusal::Dead => tr!("party-excuse-dead"),
        Refusal::Busy => tr!("party-excuse-busy"),
        Refusal::InCombat => tr!("party-excuse-in-combat"),
        Refusal::Teleblocked(_) => tr!("party-excuse-teleblocked"),
        Refusal::RestrictedZone(zone) => tr!("party-excuse-held", zone = translated(zone)),
        Refusal::OutOfRange(_) => tr!("party-excuse-too-far"),
        Refusal::Requirements(unmet) => tr!("party-excuse-needs", needs = needs(unmet)),
        Refusal::Cost(missing) => tr!("party-excuse-short", needs = needs(missing)),
        Refusal::AlreadyThere(place) => {
            tr!("party-excuse-already-there", place = translated(place))
        }
        Refusal::NoEntry(place) => tr!("party-excuse-no-entry", place = translated(place)),
        Refusal::NoCopy(place) => tr!("party-excuse-no-copy", place = translated(place)),
        Refusal::WorldFull(world) => tr!("party-excuse-world-full", world),
        Refusal::WorldUnavailable(world, _) => tr!("party-excuse-world-unavailable", world),
        Refusal::Forbidden(_) => tr!("party-excuse-left"),
        other => tr!("party-excuse-other", reason = other.word()),
    }
}
