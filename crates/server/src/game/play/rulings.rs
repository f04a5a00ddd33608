//! What operators have decided that belongs to no one character's save.
//!
//! Rulings are kept as a numbered log, which every world of a realm reads in the same order.

use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};
use serde::{Deserialize, Serialize};

use super::ban::{AddressRange, Ban};

/// It is stored as JSON, so add to it and change nothing. It is triggered as it comes into force.
#[derive(Event, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Ruling {
    BanAddress(AddressRange, Ban),
    UnbanAddress(AddressRange),
    Allow(PlayerName),
    Disallow(PlayerName),
    Rename { old: PlayerName, new: PlayerName },
    Delete(PlayerName),
}

impl Ruling {
    /// The character whose save it changes.
    pub fn character(&self) -> Option<&PlayerName> {
        match self {
            Self::Rename { old: name, .. } | Self::Delete(name) => Some(name),
            _ => None,
        }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct RulingNumber(pub i64);

#[derive(Clone, Debug, PartialEq)]
pub struct LoggedRuling {
    pub number: RulingNumber,
    pub ruling: Ruling,
    pub age: Duration,
}

/// The rulings in force. Its times are the simulation's.
#[derive(Resource, Default)]
pub struct Rulings {
    latest: RulingNumber,
    /// Each as it stood at a time.
    addresses: BTreeMap<AddressRange, (Ban, Duration)>,
    allowed: BTreeMap<NameKey, PlayerName>,
    /// Today's name, by former one.
    successors: BTreeMap<NameKey, PlayerName>,
    /// By today's name, oldest first.
    former_names: BTreeMap<NameKey, Vec<PlayerName>>,
}

impl Rulings {
    pub fn from_log(log: impl IntoIterator<Item = LoggedRuling>) -> Self {
        let mut rulings = Self::default();
        log.into_iter().for_each(|logged| _ = rulings.apply(logged, Duration::ZERO));
        rulings
    }

    pub fn latest(&self) -> RulingNumber {
        self.latest
    }

    /// Returns whether it is new.
    pub fn apply(
        &mut self,
        LoggedRuling { number, ruling, age }: LoggedRuling,
        now: Duration,
    ) -> bool {
        if number <= self.latest {
            return false;
        }
        self.latest = number;
        match ruling {
            Ruling::BanAddress(range, ban) => match ban.after(age) {
                Some(ban) => _ = self.addresses.insert(range, (ban, now)),
                None => _ = self.addresses.remove(&range),
            },
            Ruling::UnbanAddress(range) => _ = self.addresses.remove(&range),
            Ruling::Allow(name) => _ = self.allowed.insert(name.key(), name),
            Ruling::Disallow(name) => _ = self.allowed.remove(&name.key()),
            Ruling::Rename { old, new } => self.rename(old, new),
            Ruling::Delete(name) => _ = self.take_former_names(&name),
        }
        true
    }

    fn rename(&mut self, old: PlayerName, new: PlayerName) {
        if self.allowed.remove(&old.key()).is_some() {
            self.allowed.insert(new.key(), new.clone());
        }
        let mut names =
            [self.take_former_names(&new), self.take_former_names(&old), vec![old]].concat();
        names.retain(|name| name.key() != new.key());
        self.successors.extend(names.iter().map(|name| (name.key(), new.clone())));
        self.former_names.insert(new.key(), names);
    }

    fn take_former_names(&mut self, name: &PlayerName) -> Vec<PlayerName> {
        let names = self.former_names.remove(&name.key()).unwrap_or_default();
        names.iter().for_each(|name| _ = self.successors.remove(&name.key()));
        names
    }

    /// The ban on this address that lasts longest.
    pub fn ban_on(&self, address: IpAddr, now: Duration) -> Option<Ban> {
        let bans = AddressRange::around(address).filter_map(|range| self.ban_of(range, now));
        bans.max_by_key(|ban| ban.left.unwrap_or(Duration::MAX))
    }

    pub fn ban_of(&self, range: AddressRange, now: Duration) -> Option<Ban> {
        self.addresses.get(&range).and_then(|(ban, then)| ban.clone().after(now - *then))
    }

    pub fn address_bans(&self, now: Duration) -> impl Iterator<Item = (AddressRange, Ban)> {
        self.addresses.keys().filter_map(move |&range| Some((range, self.ban_of(range, now)?)))
    }

    pub fn allows(&self, name: &PlayerName) -> bool {
        self.allowed.contains_key(&name.key())
    }

    pub fn allowed(&self) -> impl Iterator<Item = &PlayerName> {
        self.allowed.values()
    }

    /// What the character that had this name is called now.
    pub fn successor(&self, name: &NameKey) -> Option<&PlayerName> {
        self.successors.get(name)
    }

    /// Oldest first.
    pub fn former_names(&self, name: &PlayerName) -> &[PlayerName] {
        self.former_names.get(&name.key()).map_or(&[], Vec::as_slice)
    }

    pub fn follow(&self, names: &BTreeSet<NameKey>) -> BTreeSet<NameKey> {
        names
            .iter()
            .map(|name| self.successor(name).map_or(name.clone(), PlayerName::key))
            .collect()
    }

    /// The shortest log that says the same, for another store.
    pub fn summary(&self, now: Duration) -> Vec<Ruling> {
        let rename = |old: &PlayerName| {
            Some(Ruling::Rename { old: old.clone(), new: self.successor(&old.key())?.clone() })
        };
        (self.former_names.values().flatten().filter_map(rename))
            .chain(self.allowed().cloned().map(Ruling::Allow))
            .chain(self.address_bans(now).map(|(range, ban)| Ruling::BanAddress(range, ban)))
            .collect()
    }
}
