//! The driver of a server that shares its characters with no other.

use std::{
    mem::take,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
};

use farstep_shared::game::name::{NameKey, PlayerName};

use super::{
    backend::Backend,
    driver::{Ack, Backlog, Finished, SaveNumber, StoreDriver},
    queue::SharedQueue,
    record::{Record, StoreError},
    worker::Worker,
};
use crate::game::play::{claim::ClaimReason, gifts::Transfer};

pub(super) struct LoneDriver {
    queue: Arc<SharedQueue>,
    /// The worker is here, or else in its thread.
    worker: Option<Mutex<Worker>>,
    thread: Option<JoinHandle<Worker>>,
}

impl LoneDriver {
    pub fn new(backend: Box<dyn Backend>, has_thread: bool) -> Self {
        let queue = SharedQueue::new();
        let worker = Worker { backend, backlog: queue.clone() };
        if has_thread {
            Self { queue, worker: None, thread: Some(thread::spawn(|| worker.run())) }
        } else {
            Self { queue, worker: Some(worker.into()), thread: None }
        }
    }

    fn worker(&mut self) -> Option<&mut Worker> {
        Some(self.worker.as_mut()?.get_mut().unwrap_or_else(PoisonError::into_inner))
    }
}

impl StoreDriver for LoneDriver {
    /// There is nobody to take a character from, so the reason can be checked afterwards.
    fn claim(&self, name: PlayerName, _: ClaimReason) {
        self.queue.change(|queue| queue.claim(name.key()));
    }

    fn save(&self, record: Record) -> SaveNumber {
        self.queue.change(|queue| queue.writes.save(self.queue.opened.elapsed(), record.into()))
    }

    /// Every batch has all that waits, and is one transaction, so it is enough to queue the two at once.
    fn save_transfer(&self, _: &Transfer, records: [Record; 2]) -> SaveNumber {
        let now = self.queue.opened.elapsed();
        self.queue.change(|queue| records.map(|record| queue.writes.save(now, record.into()))[0])
    }

    fn release(&self, name: NameKey) {
        self.queue.change(|queue| queue.writes.release(name));
    }

    fn poll(&mut self) -> Vec<Ack> {
        _ = self.worker().map(Worker::work);
        take(&mut self.queue.lock().acks)
    }

    fn backlog(&self) -> Arc<dyn Backlog> {
        self.queue.clone()
    }

    fn finish(&mut self) -> Result<Finished, StoreError> {
        self.queue.change(|queue| queue.is_closed = true);
        if let Some(thread) = self.thread.take() {
            self.worker = thread.join().ok().map(Mutex::new);
        }
        self.worker().ok_or_else(|| StoreError::failed("the store's thread crashed"))?.finish()
    }
}
