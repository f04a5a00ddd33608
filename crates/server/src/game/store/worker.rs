//! Batches saves, and holds on to them for as long as the disk refuses.

use std::{
    collections::BTreeMap,
    sync::{
        Arc, Mutex,
        mpsc::{Receiver, RecvTimeoutError, Sender},
    },
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::name::NameKey;

use super::{Disk, Job, Loaded, Record, StoreError};

const RETRY_INTERVAL: Duration = Duration::from_millis(500);
/// How long a shutdown waits for a failing disk. It fits inside systemd's 90 s.
const LAST_CHANCE: Duration = Duration::from_secs(60);

/// How far the disk is behind the game.
#[derive(Default)]
pub struct Backlog(Mutex<Option<Instant>>);

impl Backlog {
    /// The age of the oldest save that is not yet written.
    pub fn lag(&self) -> Duration {
        self.0.lock().ok().and_then(|since| *since).map_or(Duration::ZERO, |since| since.elapsed())
    }

    fn set_waiting(&self, waiting: bool) {
        if let Ok(mut since) = self.0.lock() {
            *since = waiting.then(|| since.unwrap_or_else(Instant::now));
        }
    }
}

pub(super) struct Worker {
    disk: Box<dyn Disk>,
    jobs: Receiver<Job>,
    loads: Sender<Loaded>,
    backlog: Arc<Backlog>,
    /// The newest record of each character, so its size is bounded however long the disk fails.
    unwritten: BTreeMap<NameKey, Record>,
    failure: Option<StoreError>,
}

impl Worker {
    pub(super) fn new(
        disk: Box<dyn Disk>,
        jobs: Receiver<Job>,
        loads: Sender<Loaded>,
        backlog: Arc<Backlog>,
    ) -> Self {
        Self { disk, jobs, loads, backlog, unwritten: BTreeMap::new(), failure: None }
    }

    pub(super) fn run(mut self) -> Result<(), StoreError> {
        loop {
            match self.jobs.recv_timeout(RETRY_INTERVAL) {
                Ok(job) => self.take(job),
                Err(RecvTimeoutError::Timeout) => (),
                Err(RecvTimeoutError::Disconnected) => return self.finish(LAST_CHANCE),
            }
            self.catch_up();
        }
    }

    pub(super) fn catch_up(&mut self) {
        while let Ok(job) = self.jobs.try_recv() {
            self.take(job);
        }
        self.write();
    }

    pub(super) fn finish(mut self, patience: Duration) -> Result<(), StoreError> {
        let deadline = Instant::now() + patience;
        self.catch_up();
        if self.failure.is_some() {
            warn!(
                characters = self.unwritten.len(),
                "waiting up to {patience:?} for the disk before stopping"
            );
        }
        while self.failure.is_some() && Instant::now() < deadline {
            thread::sleep(RETRY_INTERVAL);
            self.write();
        }
        self.failure.map_or(Ok(()), Err)
    }

    fn take(&mut self, job: Job) {
        match job {
            Job::Save(record) => {
                self.backlog.set_waiting(true);
                self.unwritten.insert(record.account.name.key(), *record);
            }
            Job::Load(name) => {
                let unwritten = self.unwritten.get(&name).cloned();
                let record =
                    unwritten.map_or_else(|| self.disk.read(&name), |record| Ok(Some(record)));
                _ = self.loads.send(Loaded(name, record));
            }
            Job::BackUp(path, done) => {
                self.write();
                done(self.failure.clone().map_or_else(|| self.disk.back_up(&path), Err));
            }
        }
    }

    fn write(&mut self) {
        if self.unwritten.is_empty() {
            return;
        }
        let failure = self.disk.write(&mut self.unwritten.values()).err();
        match (&self.failure, &failure) {
            (None, Some(cause)) => {
                error!(%cause, "saving failed; nothing is lost, and it will be tried again")
            }
            (Some(_), None) => info!("saving works again"),
            _ => (),
        }
        if failure.is_none() {
            self.unwritten.clear();
            self.backlog.set_waiting(false);
        }
        self.failure = failure;
    }
}
