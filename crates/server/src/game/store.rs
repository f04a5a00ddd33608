//! Loads and saves characters without ever making the simulation wait.

mod sqlite;
mod worker;

use std::{
    path::{Path, PathBuf},
    sync::{
        Arc, Mutex,
        mpsc::{self, Receiver, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{name::NameKey, sheet::Sheet},
    teleport::{Arrival, Cooldowns},
};
use thiserror::Error;

pub use super::account::{Account, Credential};
use super::clock::Timestamp;
pub use sqlite::{SAVE_FILE, Sqlite};
pub use worker::Backlog;
use worker::Worker;

/// A whole character. It is written in one transaction, so a payment is never saved without the
/// arrival that it bought.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub account: Account,
    pub stance: Arrival,
    pub health: u16,
    pub sheet: Sheet,
    pub teleblock: Duration,
    /// As they stood at `saved_at`.
    pub cooldowns: Cooldowns,
    pub saved_at: Timestamp,
}

/// Where records are kept.
pub trait Disk: Send + Sync {
    fn read(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError>;
    /// Writes all of them or none.
    fn write(&mut self, records: &mut dyn Iterator<Item = &Record>) -> Result<(), StoreError>;
    fn back_up(&mut self, path: &Path) -> Result<(), StoreError>;
}

#[derive(Clone, Debug, Error, PartialEq, Eq)]
pub enum StoreError {
    #[error("it is open in another server")]
    InUse,
    #[error(
        "it is from a newer version of Farstep (schema {found}; this version knows up to {known})"
    )]
    Newer { found: usize, known: usize },
    #[error("it is corrupt: {0}")]
    Corrupt(String),
    #[error("{0}")]
    Failed(String),
}

enum Job {
    Load(NameKey),
    Save(Box<Record>),
    BackUp(PathBuf, Box<dyn FnOnce(Result<(), StoreError>) + Send>),
}

pub struct Loaded(pub NameKey, pub Result<Option<Record>, StoreError>);

/// Jobs are done in the order given, so a load sees every save before it.
#[derive(Resource)]
pub struct Store {
    jobs: Sender<Job>,
    loaded: Mutex<Receiver<Loaded>>,
    backlog: Arc<Backlog>,
    engine: Engine,
}

enum Engine {
    Thread(JoinHandle<Result<(), StoreError>>),
    Inline(Mutex<Worker>),
}

impl Store {
    /// Works on a thread of its own.
    pub fn spawn(disk: impl Disk + 'static) -> Self {
        Self::new(disk, |worker| Engine::Thread(thread::spawn(|| worker.run())))
    }

    /// Works once in each step, on the simulation's thread, so that a test can be replayed.
    pub fn inline(disk: impl Disk + 'static) -> Self {
        Self::new(disk, |worker| Engine::Inline(worker.into()))
    }

    fn new(disk: impl Disk + 'static, engine: impl FnOnce(Worker) -> Engine) -> Self {
        let (jobs, job_queue) = mpsc::channel();
        let (loads, loaded) = mpsc::channel();
        let backlog = Arc::<Backlog>::default();
        let worker = Worker::new(Box::new(disk), job_queue, loads, backlog.clone());
        Self { jobs, loaded: loaded.into(), backlog, engine: engine(worker) }
    }

    pub fn load(&self, name: NameKey) {
        self.send(Job::Load(name));
    }

    pub fn save(&self, record: Record) {
        self.send(Job::Save(Box::new(record)));
    }

    /// Copies every save so far to a new file. `done` is called on the store's thread.
    pub fn back_up(
        &self,
        path: PathBuf,
        done: impl FnOnce(Result<(), StoreError>) + Send + 'static,
    ) {
        self.send(Job::BackUp(path, Box::new(done)));
    }

    pub fn backlog(&self) -> &Arc<Backlog> {
        &self.backlog
    }

    /// The loads that have finished.
    pub fn poll(&mut self) -> Vec<Loaded> {
        if let Engine::Inline(worker) = &mut self.engine
            && let Ok(worker) = worker.get_mut()
        {
            worker.catch_up();
        }
        self.loaded.get_mut().map(|loaded| loaded.try_iter().collect()).unwrap_or_default()
    }

    /// Waits until everything is written.
    pub fn close(self) -> Result<(), StoreError> {
        drop(self.jobs);
        let crashed = || StoreError::Failed("the store's thread crashed".into());
        match self.engine {
            Engine::Thread(thread) => thread.join().map_err(|_| crashed())?,
            Engine::Inline(worker) => {
                worker.into_inner().map_err(|_| crashed())?.finish(Duration::ZERO)
            }
        }
    }

    fn send(&self, job: Job) {
        if self.jobs.send(job).is_err() {
            error!("the store's thread has stopped; nothing is being saved");
        }
    }
}
