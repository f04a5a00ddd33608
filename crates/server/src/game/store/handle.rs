//! The simulation's side of the store.

use std::{
    fmt,
    mem::take,
    path::PathBuf,
    sync::Arc,
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};

use super::{
    backend::{Backend, Copier, Record, StoreError},
    keeper::{Ack, Backlog, Keeper, SaveNumber},
    lone::Lone,
    worker::RETRY_INTERVAL,
};
use crate::game::play::claim::Grounds;

/// No call waits for the back end. Each is answered through [`poll`](Self::poll).
#[derive(Resource)]
pub struct Store {
    keeper: Box<dyn Keeper>,
    copier: Copier,
    backups: Vec<JoinHandle<()>>,
    names: Vec<PlayerName>,
}

impl Store {
    pub fn new(keeper: impl Keeper + 'static, copier: Copier) -> Self {
        Self { keeper: Box::new(keeper), copier, backups: Vec::new(), names: Vec::new() }
    }

    /// A lone server's, which works on a thread of its own.
    pub fn spawn(backend: impl Backend + 'static) -> Result<Self, StoreError> {
        Self::lone(Box::new(backend), true)
    }

    /// The same, but it works once in each step, on the simulation's thread, so that a test can be replayed.
    pub fn inline(backend: impl Backend + 'static) -> Result<Self, StoreError> {
        Self::lone(Box::new(backend), false)
    }

    fn lone(mut backend: Box<dyn Backend>, has_thread: bool) -> Result<Self, StoreError> {
        let (names, copier) = (backend.names()?, backend.copier());
        Ok(Self { names, ..Self::new(Lone::new(backend, has_thread), copier) })
    }

    /// The names of the characters that there were when it opened.
    pub(super) fn take_names(&mut self) -> Vec<PlayerName> {
        take(&mut self.names)
    }

    pub fn claim(&self, name: PlayerName, grounds: Grounds) {
        self.keeper.claim(name, grounds);
    }

    pub fn save(&self, record: Record) -> SaveNumber {
        self.keeper.save(record)
    }

    /// It takes effect once the character's last save is written.
    pub fn release(&self, name: NameKey) {
        self.keeper.release(name);
    }

    /// What has been done since the last call.
    pub fn poll(&mut self) -> Vec<Ack> {
        self.keeper.poll()
    }

    /// Copies every save so far to a new file, those that the disk has refused included. `done` is
    /// called on another thread.
    pub fn back_up(
        &mut self,
        path: PathBuf,
        done: impl FnOnce(Result<(), StoreError>) + Send + 'static,
    ) {
        let (copier, unwritten) = (self.copier.clone(), self.backlog().unwritten());
        self.backups.retain(|backup| !backup.is_finished());
        self.backups.push(thread::spawn(move || {
            done(copier(&path, &unwritten.iter().map(|record| &**record).collect::<Vec<_>>()));
        }));
    }

    pub fn backlog(&self) -> Arc<dyn Backlog> {
        self.keeper.backlog()
    }

    /// Waits for any backup, and writes what is left.
    pub fn close(self) -> Result<(), Closing> {
        let Self { mut keeper, backups, .. } = self;
        backups.into_iter().for_each(|backup| _ = backup.join());
        keeper.finish().map_err(|cause| Closing { keeper, cause })
    }
}

/// A store that has closed with saves unwritten. Dropping it loses them.
#[derive(thiserror::Error)]
#[error("the last changes could not be saved: {cause}")]
pub struct Closing {
    keeper: Box<dyn Keeper>,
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
            match self.keeper.finish() {
                Ok(()) => return Ok(()),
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
