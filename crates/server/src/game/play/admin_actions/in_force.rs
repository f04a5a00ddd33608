//! What the log of admin actions adds up to.

use std::{
    collections::{BTreeMap, BTreeSet, HashMap},
    net::IpAddr,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::{
    moderation::{Report, Role},
    name::{NameKey, PlayerName},
    secret::Digest,
};

use super::log::{ActionNumber, AdminAction, LoggedAction, Tombstone};
use crate::game::play::ban::{AddressRange, Ban};

/// A report that no moderator has closed.
#[derive(Clone, Debug)]
pub struct OpenReport {
    /// With today's names.
    pub report: Report,
    /// Of the report as it was made.
    pub digest: Digest,
    /// Its age when the simulation's time was `heard_at`.
    age: Duration,
    heard_at: Duration,
}

impl OpenReport {
    pub fn age(&self, now: Duration) -> Duration {
        self.age + now.saturating_sub(self.heard_at)
    }
}

/// The admin actions in force. Its times are the simulation's.
#[derive(Resource, Default)]
pub struct AdminActions {
    latest: ActionNumber,
    /// Each ban, with the time from which it runs down.
    addresses: BTreeMap<AddressRange, (Ban, Duration)>,
    /// The bans on names that no character has, each with the time from which it runs down.
    banned_names: BTreeMap<NameKey, (PlayerName, Ban, Duration)>,
    allowed: BTreeMap<NameKey, PlayerName>,
    invitations: BTreeMap<NameKey, Digest>,
    /// The subjects of all admin actions, as a [`Tombstone`] has them.
    subjects: HashMap<Digest, PlayerName>,
    /// The names that an [`AdminAction::Delete`] has left readable.
    unerased: BTreeSet<NameKey>,
    /// Today's name, by former one.
    successors: BTreeMap<NameKey, PlayerName>,
    /// By today's name, oldest first.
    former_names: BTreeMap<NameKey, Vec<PlayerName>>,
    roles: BTreeMap<NameKey, (PlayerName, Role)>,
    reports: BTreeMap<ActionNumber, OpenReport>,
    is_registration_closed: bool,
}

impl AdminActions {
    pub fn from_log(log: impl IntoIterator<Item = LoggedAction>) -> Self {
        let mut admin_actions = Self::default();
        log.into_iter().for_each(|logged| _ = admin_actions.apply(logged, Duration::ZERO));
        admin_actions
    }

    pub fn latest(&self) -> ActionNumber {
        self.latest
    }

    /// Returns whether it is new.
    pub fn apply(
        &mut self,
        LoggedAction { number, action, age }: LoggedAction,
        now: Duration,
    ) -> bool {
        if number <= self.latest {
            return false;
        }
        self.latest = number;
        for name in action.names() {
            self.subjects.insert(Tombstone::digest(&name.key()), name.clone());
        }
        match action {
            AdminAction::BanAddress(range, ban) => match ban.after(age) {
                Some(ban) => _ = self.addresses.insert(range, (ban, now)),
                None => _ = self.addresses.remove(&range),
            },
            AdminAction::UnbanAddress(range) => _ = self.addresses.remove(&range),
            AdminAction::Allow(name) => _ = self.allowed.insert(name.key(), name),
            AdminAction::Disallow(name) => self.disallow(&name),
            AdminAction::Rename { old, new } => self.rename(old, new),
            AdminAction::Delete(name) => {
                self.take_former_names(&name);
                self.unerased.insert(name.key());
            }
            AdminAction::Invite(name, code) => {
                self.invitations.insert(name.key(), code);
                self.allowed.insert(name.key(), name);
            }
            AdminAction::BanName(name, ban) => match ban.after(age) {
                Some(ban) => _ = self.banned_names.insert(name.key(), (name, ban, now)),
                None => _ = self.banned_names.remove(&name.key()),
            },
            AdminAction::UnbanName(name) => _ = self.banned_names.remove(&name.key()),
            AdminAction::Deleted(tombstone) => {
                for digest in tombstone.digests() {
                    if let Some(name) = self.subjects.remove(digest) {
                        self.unerased.remove(&name.key());
                        self.disallow(&name);
                        self.roles.remove(&name.key());
                        self.reports.retain(|_, OpenReport { report, .. }| {
                            report.from.key() != name.key() && report.about.key() != name.key()
                        });
                        self.take_former_names(&name);
                    }
                }
            }
            AdminAction::Erased => (),
            AdminAction::Role(name, Some(role)) => _ = self.roles.insert(name.key(), (name, role)),
            AdminAction::Role(name, None) => _ = self.roles.remove(&name.key()),
            AdminAction::Report(report) => {
                let Report { from, about, text } = &report;
                let digest = Digest::of(format!("{from} {about} {text}").as_bytes());
                self.reports.insert(number, OpenReport { report, digest, age, heard_at: now });
            }
            AdminAction::CloseReport(digest) => self.reports.retain(|_, it| it.digest != digest),
            AdminAction::Registration(is_open) => self.is_registration_closed = !is_open,
        }
        true
    }

    fn disallow(&mut self, name: &PlayerName) {
        self.allowed.remove(&name.key());
        self.invitations.remove(&name.key());
    }

    fn rename(&mut self, old: PlayerName, new: PlayerName) {
        self.invitations.remove(&old.key());
        if let Some((_, role)) = self.roles.remove(&old.key()) {
            self.roles.insert(new.key(), (new.clone(), role));
        }
        let named =
            self.reports.values_mut().flat_map(|it| [&mut it.report.from, &mut it.report.about]);
        named.filter(|name| name.key() == old.key()).for_each(|name| name.clone_from(&new));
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

    /// The ban on a name that no character has.
    pub fn ban_of_name(&self, name: &PlayerName, now: Duration) -> Option<Ban> {
        let (_, ban, then) = self.banned_names.get(&name.key())?;
        ban.clone().after(now - *then)
    }

    pub fn name_bans(&self, now: Duration) -> impl Iterator<Item = (&PlayerName, Ban)> {
        self.banned_names
            .values()
            .filter_map(move |(name, ..)| Some((name, self.ban_of_name(name, now)?)))
    }

    /// The digest of the code that a new character of this name needs.
    pub fn invitation(&self, name: &PlayerName) -> Option<Digest> {
        self.invitations.get(&name.key()).copied()
    }

    /// The names that no new character may pass for, since they are banned or have been given a code.
    pub fn reserved_names(&self, now: Duration) -> impl Iterator<Item = &PlayerName> {
        let invited = self.invitations.keys().filter_map(|name| self.allowed.get(name));
        self.name_bans(now).map(|(name, _)| name).chain(invited)
    }

    /// Whether an earlier release has deleted a character of this name, and left the name in the log.
    pub fn is_unerased(&self, name: &PlayerName) -> bool {
        self.unerased.contains(&name.key())
    }

    pub fn allows(&self, name: &PlayerName) -> bool {
        self.allowed.contains_key(&name.key())
    }

    pub fn allowed(&self) -> impl Iterator<Item = &PlayerName> {
        self.allowed.values()
    }

    pub fn role(&self, name: &PlayerName) -> Option<Role> {
        self.roles.get(&name.key()).map(|&(_, role)| role)
    }

    pub fn roles(&self) -> impl Iterator<Item = (&PlayerName, Role)> {
        self.roles.values().map(|(name, role)| (name, *role))
    }

    /// Oldest first.
    pub fn reports(&self) -> &BTreeMap<ActionNumber, OpenReport> {
        &self.reports
    }

    pub fn is_registration_open(&self) -> bool {
        !self.is_registration_closed
    }

    /// What the character that had this name is called now.
    pub fn successor(&self, name: &NameKey) -> Option<&PlayerName> {
        self.successors.get(name)
    }

    /// The name's [`successor`](Self::successor), or else the name itself.
    pub fn today<'a>(&'a self, name: &'a PlayerName) -> &'a PlayerName {
        self.successor(&name.key()).unwrap_or(name)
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

    /// Each former name, with what its character is called now.
    pub fn renames(&self) -> impl Iterator<Item = (&PlayerName, &PlayerName)> {
        self.former_names
            .values()
            .flatten()
            .filter_map(|old| Some((old, self.successor(&old.key())?)))
    }

    /// The shortest log that says the same, for another store.
    pub fn summary(&self, now: Duration) -> Vec<AdminAction> {
        (self
            .renames()
            .map(|(old, new)| AdminAction::Rename { old: old.clone(), new: new.clone() }))
        .chain(self.allowed().map(|name| match self.invitation(name) {
            Some(code) => AdminAction::Invite(name.clone(), code),
            None => AdminAction::Allow(name.clone()),
        }))
        .chain(self.name_bans(now).map(|(name, ban)| AdminAction::BanName(name.clone(), ban)))
        .chain(self.address_bans(now).map(|(range, ban)| AdminAction::BanAddress(range, ban)))
        .chain(self.roles().map(|(name, role)| AdminAction::Role(name.clone(), Some(role))))
        .chain(self.reports.values().map(|it| AdminAction::Report(it.report.clone())))
        .chain(self.is_registration_closed.then_some(AdminAction::Registration(false)))
        .collect()
    }
}
