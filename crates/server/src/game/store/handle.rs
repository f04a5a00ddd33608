//! The simulation's side of the store.

use std::{
    fmt,
    mem::take,
    path::PathBuf,
    sync::{Arc, Mutex, PoisonError},
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};

use super::{
    backend::{Backend, Copier, Record, StoreError},
    queue::{Ack, Backlog, SaveNumber},
    worker::{RETRY_INTERVAL, Worker},
};

/// No call waits for the back end. Each is answered through [`poll`](Self::poll).
#[derive(Resource)]
pub struct Store {
    backlog: Arc<Backlog>,
    engine: Engine,
    copier: Copier,
    backups: Vec<JoinHandle<()>>,
    names: Vec<PlayerName>,
}

enum Engine {
    Thread(JoinHandle<Worker>),
    Inline(Mutex<Worker>),
}

impl Store {
    /// Works on a thread of its own.
    pub fn spawn(backend: impl Backend + 'static) -> Result<Self, StoreError> {
        Self::new(backend, |worker| Engine::Thread(thread::spawn(|| worker.run())))
    }

    /// Works once in each step, on the simulation's thread, so that a test can be replayed.
    pub fn inline(backend: impl Backend + 'static) -> Result<Self, StoreError> {
        Self::new(backend, |worker| Engine::Inline(worker.into()))
    }

    fn new(
        mut backend: impl Backend + 'static,
        engine: fn(Worker) -> Engine,
    ) -> Result<Self, StoreError> {
        let (names, copier, backlog) =
            (backend.names()?, backend.copier(), Arc::<Backlog>::default());
        let engine = engine(Worker { backend: Box::new(backend), backlog: backlog.clone() });
        Ok(Self { backlog, engine, copier, backups: Vec::new(), names })
    }

    /// The names of the characters that there were when it opened.
    pub(super) fn take_names(&mut self) -> Vec<PlayerName> {
        take(&mut self.names)
    }

    pub fn claim(&self, name: NameKey) {
        self.backlog.change(|queue| queue.claim(name));
    }

    pub fn save(&self, record: Record) -> SaveNumber {
        self.backlog.change(|queue| queue.save(record))
    }

    /// It takes effect once the character's last save is written.
    pub fn release(&self, name: NameKey) {
        self.backlog.change(|queue| queue.release(name));
    }

    /// What has been done since the last call.
    pub fn poll(&mut self) -> Vec<Ack> {
        if let Engine::Inline(worker) = &mut self.engine {
            _ = worker.get_mut().unwrap_or_else(PoisonError::into_inner).work();
        }
        take(&mut self.backlog.lock().acks)
    }

    /// Copies every save so far to a new file, those that the disk has refused included. `done` is
    /// called on another thread.
    pub fn back_up(
        &mut self,
        path: PathBuf,
        done: impl FnOnce(Result<(), StoreError>) + Send + 'static,
    ) {
        let (copier, unwritten) = (self.copier.clone(), self.backlog.lock().saves().clone());
        self.backups.retain(|backup| !backup.is_finished());
        self.backups.push(thread::spawn(move || {
            done(copier(&path, &unwritten.values().map(|it| &*it.record).collect::<Vec<_>>()));
        }));
    }

    pub fn backlog(&self) -> &Arc<Backlog> {
        &self.backlog
    }

    /// Why saves are not being written, if they are not.
    pub fn failure(&self) -> Option<StoreError> {
        self.backlog.lock().failure.clone()
    }

    /// Waits for any backup, and writes what is left.
    pub fn close(self) -> Result<(), Closing> {
        self.backlog.change(|queue| queue.is_closed = true);
        self.backups.into_iter().for_each(|backup| _ = backup.join());
        let worker = match self.engine {
            Engine::Thread(thread) => thread.join().ok(),
            Engine::Inline(worker) => worker.into_inner().ok(),
        };
        let Some(mut worker) = worker else {
            return Err(Closing {
                worker: None,
                cause: StoreError::failed("the store's thread crashed"),
            });
        };
        worker.work().map_err(|cause| Closing { worker: Some(worker), cause })
    }
}

/// A store that has closed with saves unwritten. Dropping it loses them.
#[derive(thiserror::Error)]
#[error("the last changes could not be saved: {cause}")]
pub struct Closing {
    worker: Option<Worker>,
    cause: StoreError,
}

impl Closing {
    pub fn cause(&self) -> &StoreError {
        &self.cause
    }

    /// Goes on trying for this long.
    pub fn retry(mut self, patience: Duration) -> Result<(), Self> {
        let deadline = Instant::now() + patience;
        while let Some(worker) = self.worker.as_mut().filter(|_| Instant::now() < deadline) {
            thread::sleep(RETRY_INTERVAL);
            match worker.work() {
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
