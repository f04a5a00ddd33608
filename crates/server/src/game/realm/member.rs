//! Drives a world's [`Custody`] against its database, and keeps the store's characters with it.

use std::{
    mem::take,
    path::PathBuf,
    sync::{
        Arc, Condvar, Mutex, MutexGuard, OnceLock, PoisonError,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread::{self, JoinHandle},
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};

use super::{custody::Custody, database::Database, leftovers};
use crate::game::{
    play::{claim::ClaimReason, gifts::Transfer},
    store::{Ack, Backlog, Finished, Record, SaveNumber, Store, StoreDriver, StoreError},
};

/// How long one step may wait for the database in all, to save a crossing a step at each turn.
const LONGEST_LINGER: Duration = Duration::from_millis(15);

/// This world's part in its realm, for any thread.
#[derive(Resource, Clone)]
pub struct Member(Arc<SharedCustody>);

struct SharedCustody {
    custody: Mutex<Custody>,
    changed: Condvar,
    is_closed: AtomicBool,
    folder: OnceLock<PathBuf>,
    /// What is left of this step's [`LONGEST_LINGER`]. `None` if the database has no thread of its own.
    patience: Mutex<Option<Duration>>,
}

impl Member {
    /// Talks to the database on a thread of its own.
    pub fn spawn(custody: Custody, mut database: Box<dyn Database>) -> (Self, Store) {
        let (member, archive) = (Self::new(custody), database.archive());
        *member.0.patience() = Some(LONGEST_LINGER);
        let shared = member.0.clone();
        let thread = thread::spawn(move || {
            shared.work(&mut *database, true);
            database
        });
        let driver = RealmDriver { member: member.clone(), database: None, thread: Some(thread) };
        (member, Store::new(driver, archive, true))
    }

    /// Talks to the database once in each step, on the simulation's thread, so that a test can be replayed.
    pub fn inline(custody: Custody, database: Box<dyn Database>) -> (Self, Store) {
        let (member, archive) = (Self::new(custody), database.archive());
        let driver =
            RealmDriver { member: member.clone(), database: Some(database.into()), thread: None };
        (member, Store::new(driver, archive, false))
    }

    fn new(custody: Custody) -> Self {
        let (changed, is_closed, folder, patience) = default();
        Self(Arc::new(SharedCustody {
            custody: custody.into(),
            changed,
            is_closed,
            folder,
            patience,
        }))
    }

    /// Names the data folder, for the saves that are still unwritten when the world stops.
    pub fn leave_saves_in(&self, folder: PathBuf) {
        _ = self.0.folder.set(folder);
    }

    pub fn with<T>(&self, change: impl FnOnce(&mut Custody) -> T) -> T {
        let result = change(&mut self.0.lock());
        self.0.changed.notify_all();
        result
    }

    /// Waits a moment for what this step has asked on a traveller's behalf, unless the database is in trouble.
    pub(super) fn linger_for(&self, is_awaited: fn(&Custody) -> bool) {
        if let Some(left) = &mut *self.0.patience() {
            let began = Instant::now();
            let is_waiting = |custody: &mut Custody| custody.is_untroubled() && is_awaited(custody);
            drop(self.0.changed.wait_timeout_while(self.0.lock(), *left, is_waiting));
            *left = left.saturating_sub(began.elapsed());
        }
    }

    pub(super) fn renew_patience(&self) {
        self.0.patience().iter_mut().for_each(|left| *left = LONGEST_LINGER);
    }
}

impl SharedCustody {
    fn lock(&self) -> MutexGuard<'_, Custody> {
        self.custody.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn patience(&self) -> MutexGuard<'_, Option<Duration>> {
        self.patience.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Until there is nothing to ask or, if it `waits` for more, until the custody is closed.
    fn work(&self, database: &mut dyn Database, waits: bool) {
        let mut custody = self.lock();
        while !(waits && self.is_closed.load(Relaxed)) {
            custody = match custody.request() {
                Some(request) => {
                    drop(custody);
                    let reply = database.call(&request);
                    let mut custody = self.lock();
                    custody.answer(request, reply);
                    self.changed.notify_all();
                    custody
                }
                None if waits => self.changed.wait(custody).unwrap_or_else(PoisonError::into_inner),
                None => return,
            };
        }
    }
}

impl Backlog for SharedCustody {
    fn lag(&self) -> Duration {
        self.lock().lag()
    }

    fn failure(&self) -> Option<StoreError> {
        self.lock().outage().cloned()
    }

    fn unwritten(&self) -> Vec<Arc<Record>> {
        self.lock().unwritten()
    }
}

struct RealmDriver {
    member: Member,
    /// The database is here, or else in the thread.
    database: Option<Mutex<Box<dyn Database>>>,
    thread: Option<JoinHandle<Box<dyn Database>>>,
}

impl RealmDriver {
    fn work(&mut self) {
        if let Some(database) = &mut self.database {
            let database = database.get_mut().unwrap_or_else(PoisonError::into_inner);
            self.member.0.work(&mut **database, false);
        }
    }

    /// Puts what is unwritten into the data folder.
    fn set_aside(&self) -> Result<Finished, StoreError> {
        let (batch, is_rewound) = self.member.with(|it| (it.leftovers(), it.is_rewound()));
        let Some(batch) = batch else { return Ok(Finished::Written) };
        let folder =
            self.member.0.folder.get().ok_or(StoreError::failed("it has no data folder"))?;
        let keep = if is_rewound { leftovers::rescue } else { leftovers::write };
        keep(folder, &batch).map(|()| Finished::SetAside)
    }

    fn close_shared(&self) {
        self.member.with(|_| self.member.0.is_closed.store(true, Relaxed));
    }

    fn stop_thread(&mut self) {
        self.close_shared();
        if let Some(thread) = self.thread.take() {
            self.database = thread.join().ok().map(Mutex::new);
        }
    }
}

impl StoreDriver for RealmDriver {
    fn claim(&self, name: PlayerName, reason: ClaimReason) {
        self.member.with(|custody| custody.claim(name, reason));
    }

    fn save(&self, record: Record) -> SaveNumber {
        self.member.with(|custody| custody.save(record))
    }

    fn save_transfer(&self, transfer: &Transfer, records: [Record; 2]) -> SaveNumber {
        self.member.with(|custody| custody.save_transfer(transfer, records))
    }

    fn forget_transfer(&self, transfer: &Transfer) {
        self.member.with(|custody| custody.forget_transfer(transfer));
    }

    fn release(&self, name: NameKey) {
        self.member.with(|custody| custody.release(name));
    }

    fn poll(&mut self) -> Vec<Ack> {
        self.work();
        take(&mut self.member.0.lock().outcomes.acks)
    }

    fn backlog(&self) -> Arc<dyn Backlog> {
        self.member.0.clone()
    }

    /// If all is saved, it is no failure that the realm could not be told. The lease then lapses.
    fn finish(&mut self) -> Result<Finished, StoreError> {
        self.close_shared();
        if self.member.with(|custody| custody.outage().is_some() || custody.is_rewound())
            && let Ok(finished) = self.set_aside()
        {
            // Nothing is left that is worth waiting for its request to time out.
            self.thread = None;
            return Ok(finished);
        }
        self.stop_thread();
        self.member.with(|custody| {
            custody.close();
            custody.tick(Duration::ZERO, 0);
        });
        self.work();
        let Some(cause) = self.member.with(|it| it.unsaved()) else { return Ok(Finished::Written) };
        self.set_aside().map_err(|why| {
            StoreError::failed(format!(
                "{cause}; and they cannot be kept in the data folder: {why}"
            ))
        })
    }
}

impl Drop for RealmDriver {
    fn drop(&mut self) {
        self.stop_thread();
    }
}
