//! The write-behind queue of every store: each character's newest save until it is written, and then its release.
//! It has no I/O and no clock.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use farstep_shared::game::name::NameKey;

use super::{driver::SaveNumber, record::Record};

#[derive(Default)]
pub struct WriteQueue {
    /// A save stays here until it is written, so a claim or a backup can never miss it.
    saves: BTreeMap<NameKey, Entry>,
    releases: BTreeSet<NameKey>,
    latest: SaveNumber,
}

#[derive(Clone)]
pub struct QueuedSave {
    pub record: Arc<Record>,
    pub number: SaveNumber,
    pub made: Duration,
}

struct Entry {
    save: QueuedSave,
    /// When the oldest unwritten change was made.
    unwritten_since: Duration,
    /// When the oldest change that the latest batch lacks was made.
    unsent_since: Option<Duration>,
}

impl WriteQueue {
    /// The save takes the place of any earlier one of its character.
    pub fn save(&mut self, now: Duration, record: Arc<Record>) -> SaveNumber {
        let (name, number) = (record.account.name.key(), self.latest.advance());
        let older = self.saves.get(&name);
        let entry = Entry {
            save: QueuedSave { record, number, made: now },
            unwritten_since: older.map_or(now, |older| older.unwritten_since),
            unsent_since: older.and_then(|older| older.unsent_since).or(Some(now)),
        };
        self.saves.insert(name, entry);
        number
    }

    /// Every save, to be written now. Each stays queued until it is [finished](Self::finish_save).
    pub fn batch(&mut self) -> Vec<(NameKey, QueuedSave)> {
        let send = |(name, entry): (&NameKey, &mut Entry)| {
            entry.unsent_since = None;
            (name.clone(), entry.save.clone())
        };
        self.saves.iter_mut().map(send).collect()
    }

    /// Notes that a save is written. Returns false if its character has been [discarded](Self::discard) meanwhile.
    pub fn finish_save(&mut self, name: &NameKey, number: SaveNumber) -> bool {
        let Some(entry) = self.saves.get_mut(name) else { return false };
        if entry.save.number > number {
            entry.unwritten_since = entry.unsent_since.unwrap_or(entry.save.made);
        } else {
            self.saves.remove(name);
        }
        true
    }

    /// Changes a character's unwritten save, if it has one.
    pub fn amend(&mut self, name: &NameKey, change: impl FnOnce(&mut Record)) {
        if let Some(entry) = self.saves.get_mut(name) {
            change(Arc::make_mut(&mut entry.save.record));
        }
    }

    /// Drops a character's unwritten save. Returns whether there was one.
    pub fn discard(&mut self, name: &NameKey) -> bool {
        self.saves.remove(name).is_some()
    }

    pub fn release(&mut self, name: NameKey) {
        self.releases.insert(name);
    }

    pub fn is_releasing(&self, name: &NameKey) -> bool {
        self.releases.contains(name)
    }

    /// The releases whose last saves are written.
    pub fn due_releases(&self) -> impl Iterator<Item = &NameKey> {
        self.releases.iter().filter(|name| !self.saves.contains_key(name))
    }

    /// For a release that is done or called off. Returns whether one was queued.
    pub fn remove_release(&mut self, name: &NameKey) -> bool {
        self.releases.remove(name)
    }

    pub fn unwritten_save(&self, name: &NameKey) -> Option<&Record> {
        self.saves.get(name).map(|entry| &*entry.save.record)
    }

    pub fn unwritten(&self) -> Vec<Arc<Record>> {
        self.saves.values().map(|entry| entry.save.record.clone()).collect()
    }

    pub fn is_all_written(&self) -> bool {
        self.saves.is_empty()
    }

    /// How many saves and releases are queued.
    pub fn depth(&self) -> usize {
        self.saves.len() + self.releases.len()
    }

    /// The age of the oldest unwritten change.
    pub fn lag(&self, now: Duration) -> Duration {
        let ages = self.saves.values().map(|entry| now.saturating_sub(entry.unwritten_since));
        ages.max().unwrap_or_default()
    }
}
