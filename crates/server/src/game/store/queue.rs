//! What a lone server's simulation and its store's thread hand to each other.

use std::{
    sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::platform::time::Instant;
use farstep_shared::game::name::NameKey;

use super::{
    driver::{Ack, Backlog},
    record::{Record, StoreError},
    write_queue::WriteQueue,
};

/// A claim is refused while this many claims, saves and releases wait. Only a claimed character is saved,
/// and only its newest save waits, so this bounds the queue however long the disk fails.
pub const MOST_WAITING: usize = 20_000;

#[derive(Default)]
pub(super) struct Queue {
    pub claims: Vec<NameKey>,
    pub writes: WriteQueue,
    pub acks: Vec<Ack>,
    /// Why the latest write failed.
    pub failure: Option<StoreError>,
    pub is_closed: bool,
}

impl Queue {
    pub fn claim(&mut self, name: NameKey) {
        if self.claims.len() + self.writes.depth() >= MOST_WAITING {
            return self.acks.push(Ack::Claimed(name, Err(StoreError::Backlogged.into())));
        }
        self.writes.remove_release(&name);
        self.claims.push(name);
    }
}

/// The queue, as the simulation, the store's thread and the metrics share it.
pub(super) struct SharedQueue {
    queue: Mutex<Queue>,
    pub changed: Condvar,
    /// The queue's times count from this.
    pub opened: Instant,
}

impl Backlog for SharedQueue {
    fn lag(&self) -> Duration {
        self.lock().writes.lag(self.opened.elapsed())
    }

    fn failure(&self) -> Option<StoreError> {
        self.lock().failure.clone()
    }

    fn unwritten(&self) -> Vec<Arc<Record>> {
        self.lock().writes.unwritten()
    }
}

impl SharedQueue {
    pub fn new() -> Arc<Self> {
        Arc::new(Self { queue: Mutex::default(), changed: Condvar::new(), opened: Instant::now() })
    }

    pub fn lock(&self) -> MutexGuard<'_, Queue> {
        self.queue.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change<T>(&self, change: impl FnOnce(&mut Queue) -> T) -> T {
        let result = change(&mut self.lock());
        self.changed.notify_one();
        result
    }
}
