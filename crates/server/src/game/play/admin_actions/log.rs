//! Admin actions as every store holds them.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::game::{
    moderation::{Report, Role},
    name::{NameKey, PlayerName},
    secret::Digest,
};
use serde::{Deserialize, Serialize};

use crate::game::play::ban::{AddressRange, Ban};

/// It is stored as JSON, so add to it and change nothing. It is triggered as it comes into force.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum AdminAction {
    BanAddress(AddressRange, Ban),
    UnbanAddress(AddressRange),
    Allow(PlayerName),
    Disallow(PlayerName),
    Rename {
        old: PlayerName,
        new: PlayerName,
    },
    /// A deletion as save schema 3 and PostgreSQL schema 2 hold it.
    Delete(PlayerName),
    /// Allows a name that no character has, for whoever shows the one-time code with this digest.
    Invite(PlayerName, Digest),
    /// A ban that has outlived its character.
    BanName(PlayerName, Ban),
    UnbanName(PlayerName),
    Deleted(Tombstone),
    /// In place of an admin action that named a character which has been deleted.
    Erased,
    Role(PlayerName, Option<Role>),
    /// Its number is that of the admin action.
    Report(Report),
    /// It holds the report's digest, since numbers differ between a store and its copies.
    CloseReport(Digest),
    /// Whether new characters may be made.
    Registration(bool),
}

/// All that is left of a deleted character. It tells whether a name was that character's, and holds none.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Tombstone(Vec<Digest>);

impl Tombstone {
    pub fn of<'a>(names: impl IntoIterator<Item = &'a NameKey>) -> Self {
        Self(names.into_iter().map(Self::digest).collect())
    }

    pub fn digest(name: &NameKey) -> Digest {
        Digest::of(name.as_str().as_bytes())
    }

    pub fn digests(&self) -> &[Digest] {
        &self.0
    }

    pub fn covers(&self, name: &NameKey) -> bool {
        self.0.contains(&Self::digest(name))
    }
}

impl AdminAction {
    /// The character whose save it changes.
    pub fn character(&self) -> Option<&PlayerName> {
        match self {
            Self::Rename { old: name, .. } | Self::Delete(name) => Some(name),
            _ => None,
        }
    }

    /// Whether it renames or deletes the character of this name.
    pub fn vacates(&self, name: &NameKey) -> bool {
        match self {
            Self::Deleted(tombstone) => tombstone.covers(name),
            _ => self.character().is_some_and(|character| character.key() == *name),
        }
    }

    /// The name that it is about, as of when it was made.
    pub fn subject(&self) -> Option<&PlayerName> {
        match self {
            Self::Allow(name)
            | Self::Disallow(name)
            | Self::Rename { new: name, .. }
            | Self::Delete(name)
            | Self::Invite(name, _)
            | Self::BanName(name, _)
            | Self::Role(name, _)
            | Self::Report(Report { about: name, .. })
            | Self::UnbanName(name) => Some(name),
            Self::BanAddress(..)
            | Self::UnbanAddress(_)
            | Self::Deleted(_)
            | Self::Erased
            | Self::CloseReport(_)
            | Self::Registration(_) => None,
        }
    }

    /// Every name that it holds, as of when it was made.
    pub fn names(&self) -> impl Iterator<Item = &PlayerName> {
        let reporter = if let Self::Report(report) = self { Some(&report.from) } else { None };
        self.subject().into_iter().chain(reporter)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct ActionNumber(pub i64);

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedAction {
    pub number: ActionNumber,
    pub action: AdminAction,
    pub age: Duration,
}
