//! What waits between the simulation and the back end. It does no I/O.

use std::{
    collections::BTreeMap,
    mem::take,
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::{Duration, Instant},
};

use farstep_shared::game::name::NameKey;

use super::{
    keeper::{Ack, Backlog, SaveNumber},
    record::{Record, StoreError},
};

/// A claim is refused while this many claims and characters wait. Only a claimed character is saved,
/// and only its newest save waits, so this bounds the queue however long the disk fails.
pub const MOST_WAITING: usize = 20_000;

#[derive(Default)]
pub(super) struct Queue {
    claims: Vec<NameKey>,
    /// A save stays here until it is written, so a claim or a backup can never miss it.
    saves: BTreeMap<NameKey, Waiting>,
    releases: Vec<NameKey>,
    latest: SaveNumber,
    pub acks: Vec<Ack>,
    /// Why the latest write failed.
    pub failure: Option<StoreError>,
    pub is_closed: bool,
}

#[derive(Clone)]
pub(super) struct Waiting {
    pub record: Arc<Record>,
    number: SaveNumber,
    /// When the oldest change in it was made.
    since: Instant,
}

impl Queue {
    pub fn claim(&mut self, name: NameKey) {
        if self.claims.len() + self.saves.len() + self.releases.len() >= MOST_WAITING {
            return self.acks.push(Ack::Claimed(name, Err(StoreError::Backlogged.into())));
        }
        self.releases.retain(|other| *other != name);
        self.claims.push(name);
    }

    pub fn save(&mut self, record: Record) -> SaveNumber {
        self.latest.advance();
        let name = record.account.name.key();
        let since = self.saves.get(&name).map_or_else(Instant::now, |older| older.since);
        self.saves.insert(name, Waiting { record: record.into(), number: self.latest, since });
        self.latest
    }

    pub fn release(&mut self, name: NameKey) {
        self.releases.push(name);
    }

    pub fn has_claims(&self) -> bool {
        !self.claims.is_empty()
    }

    pub fn has_writes(&self) -> bool {
        !(self.saves.is_empty() && self.releases.is_empty())
    }

    pub fn take_claims(&mut self) -> Vec<NameKey> {
        take(&mut self.claims)
    }

    pub fn saves(&self) -> &BTreeMap<NameKey, Waiting> {
        &self.saves
    }

    /// `written` is what [`saves`](Self::saves) was at the time `copied_at`.
    pub fn finish_saves(&mut self, written: BTreeMap<NameKey, Waiting>, copied_at: Instant) {
        for (name, Waiting { number, .. }) in written {
            match self.saves.get_mut(&name) {
                Some(newer) if newer.number > number => newer.since = copied_at,
                _ => _ = self.saves.remove(&name),
            }
            self.acks.push(Ack::Saved(name, number));
        }
    }

    /// The releases whose last saves are written.
    pub fn due_releases(&self) -> Vec<NameKey> {
        self.releases.iter().filter(|name| !self.saves.contains_key(name)).cloned().collect()
    }

    pub fn finish_releases(&mut self, mut released: Vec<NameKey>) {
        released.sort();
        let is_done =
            |name: &NameKey| released.binary_search(name).is_ok() && !self.saves.contains_key(name);
        self.releases.retain(|name| !is_done(name));
        self.acks.extend(released.into_iter().map(Ack::Released));
    }
}

/// The queue, as the simulation, the store's thread and the metrics share it.
#[derive(Default)]
pub(super) struct SharedQueue {
    queue: Mutex<Queue>,
    pub changed: Condvar,
}

impl Backlog for SharedQueue {
    fn lag(&self) -> Duration {
        let oldest = self.lock().saves.values().map(|waiting| waiting.since).min();
        oldest.map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn failure(&self) -> Option<StoreError> {
        self.lock().failure.clone()
    }

    fn unwritten(&self) -> Vec<Arc<Record>> {
        self.lock().saves.values().map(|waiting| waiting.record.clone()).collect()
    }
}

impl SharedQueue {
    pub(super) fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_one();
        result
    }
}
