//! The simulation's side of the store.

use std::{
    fmt,
    mem::take,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};

use super::{
    archive::Archive,
    backend::Backend,
    census::Census,
    clock::Timestamp,
    driver::{Ack, Backlog, Finished, SaveNumber, StoreDriver},
    lone::LoneDriver,
    record::{Record, StoreError},
    worker::RETRY_INTERVAL,
};
use crate::game::play::{
    admin_actions::{ActionNumber, AdminActions},
    claim::ClaimReason,
    gifts::Transfer,
};

/// No call waits for the back end. Each is answered through [`poll`](Self::poll).
#[derive(Resource)]
pub struct Store {
    driver: Box<dyn StoreDriver>,
    archive: Arc<dyn Archive>,
    /// `None` if jobs are done at once, on the simulation's thread.
    jobs: Option<Vec<JoinHandle<()>>>,
    sequels: Arc<Mutex<Vec<Sequel>>>,
}

/// What the simulation does once a job is done.
type Sequel = Box<dyn FnOnce(&mut World) + Send>;

impl Store {
    pub fn new(
        driver: impl StoreDriver + 'static,
        archive: Arc<dyn Archive>,
        has_threads: bool,
    ) -> Self {
        let (driver, jobs) = (Box::new(driver), has_threads.then(Vec::new));
        Self { driver, archive, jobs, sequels: default() }
    }

    /// A lone server's store, which works on a thread of its own.
    pub fn spawn(backend: impl Backend + 'static) -> Self {
        Self::lone(Box::new(backend), true)
    }

    /// A lone server's store that works once in each step, on the simulation's thread, so that a test can be replayed.
    pub fn inline(backend: impl Backend + 'static) -> Self {
        Self::lone(Box::new(backend), false)
    }

    fn lone(backend: Box<dyn Backend>, has_thread: bool) -> Self {
        let archive = backend.archive();
        Self::new(LoneDriver::new(backend, has_thread), archive, has_thread)
    }

    pub fn claim(&self, name: PlayerName, reason: ClaimReason) {
        self.driver.claim(name, reason);
    }

    pub fn save(&self, record: Record) -> SaveNumber {
        self.driver.save(record)
    }

    /// See [`StoreDriver::save_transfer`].
    pub fn save_transfer(&self, transfer: &Transfer, records: [Record; 2]) -> SaveNumber {
        self.driver.save_transfer(transfer, records)
    }

    /// See [`StoreDriver::forget_transfer`].
    pub fn forget_transfer(&self, transfer: &Transfer) {
        self.driver.forget_transfer(transfer);
    }

    /// The release takes effect once the character's last save is written.
    pub fn release(&self, name: NameKey) {
        self.driver.release(name);
    }

    /// What has been done since the last call.
    pub fn poll(&mut self) -> Vec<Ack> {
        self.driver.poll()
    }

    pub fn archive(&self) -> Arc<dyn Archive> {
        self.archive.clone()
    }

    /// It blocks, so it is for a server that is starting.
    pub fn read_admin_actions(&self, now: Timestamp) -> Result<AdminActions, StoreError> {
        self.archive.admin_actions(ActionNumber::default(), now).map(AdminActions::from_log)
    }

    /// The census has every save so far, those that the disk has refused included.
    pub fn census(&self, now: Timestamp) -> Census {
        Census { source: self.archive(), unwritten: self.backlog().unwritten(), now }
    }

    /// Does `work` on another thread, and calls `then` with its result in a later step.
    pub fn job<T: Send + 'static>(
        &mut self,
        work: impl FnOnce() -> T + Send + 'static,
        then: impl FnOnce(&mut World, T) + Send + 'static,
    ) {
        let sequels = self.sequels.clone();
        let job = move || {
            let result = work();
            let mut sequels = sequels.lock().unwrap_or_else(PoisonError::into_inner);
            sequels.push(Box::new(|world| then(world, result)));
        };
        let Some(jobs) = &mut self.jobs else { return job() };
        jobs.retain(|job| !job.is_finished());
        jobs.push(thread::spawn(job));
    }

    pub(super) fn take_sequels(&self) -> Vec<Sequel> {
        take(&mut self.sequels.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn backlog(&self) -> Arc<dyn Backlog> {
        self.driver.backlog()
    }

    /// Writes what is left, and waits for any job.
    pub fn close(self) -> Result<Finished, Closing> {
        let Self { mut driver, jobs, .. } = self;
        let finished = driver.finish();
        jobs.into_iter().flatten().for_each(|job| _ = job.join());
        finished.map_err(|cause| Closing { driver, cause })
    }
}

/// A store that has closed with saves unwritten. Dropping it loses them.
#[derive(thiserror::Error)]
#[error("the last changes could not be saved: {cause}")]
pub struct Closing {
    driver: Box<dyn StoreDriver>,
    cause: StoreError,
}

impl Closing {
    pub fn cause(&self) -> &StoreError {
        &self.cause
    }

    /// Goes on trying for this long.
    pub fn retry(mut self, patience: Duration) -> Result<(), Self> {
        let deadline = Instant::now() + patience;
        while Instant::now() < deadline {
            thread::sleep(RETRY_INTERVAL);
            match self.driver.finish() {
                Ok(_) => return Ok(()),
                Err(cause) => self.cause = cause,
            }
        }
        Err(self)
    }
}

impl fmt::Debug for Closing {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.debug_struct("Closing").field("cause", &self.cause).finish_non_exhaustive()
    }
}
