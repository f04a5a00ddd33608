//! What is done to a store as a whole, beside its claims and saves.

use std::{collections::BTreeMap, path::Path, sync::Arc, time::Duration};

use farstep_shared::game::name::NameKey;
use thiserror::Error;

use super::{
    clock::Timestamp,
    record::{Record, StoreError},
};
use crate::game::play::rulings::{LoggedRuling, Ruling, RulingNumber};

/// Each call blocks, on any thread, and holds up no save. One that has a clock of its own ignores `now`.
pub trait Archive: Send + Sync {
    /// Writes a new SQLite save that has everything, with `newer` in place of those characters' saves.
    fn copy(&self, path: &Path, newer: &[&Record]) -> Result<(), StoreError>;

    /// Visits each character, with the age of its save. One that is damaged is passed over.
    fn scan(
        &self,
        now: Timestamp,
        visit: &mut dyn FnMut(Record, Duration),
    ) -> Result<(), StoreError>;

    /// In order.
    fn rulings(&self, after: RulingNumber, now: Timestamp)
    -> Result<Vec<LoggedRuling>, StoreError>;

    /// Logs a ruling and does what it says to a character, both or neither. That character is released.
    fn rule(&self, ruling: &Ruling, now: Timestamp) -> Result<(), Overruled>;
}

#[derive(Debug, Error)]
pub enum Overruled {
    #[error("the character is in use; try again")]
    InUse,
    #[error("another character has that name, or one that looks like it")]
    NameTaken,
    #[error("cannot save that: {0}")]
    Store(#[from] StoreError),
}

/// All that a store holds, on its way to another.
#[derive(Debug, Default, PartialEq)]
pub struct Save {
    pub records: Vec<Record>,
    pub rulings: Vec<Ruling>,
}

/// Every character at about one moment, written or not, for another thread to go through.
pub struct Census {
    pub(super) archive: Arc<dyn Archive>,
    pub(super) unwritten: Vec<Arc<Record>>,
    pub(super) now: Timestamp,
}

impl Census {
    pub fn of(archive: Arc<dyn Archive>, now: Timestamp) -> Self {
        Self { archive, unwritten: Vec::new(), now }
    }

    /// With the age of each one's save.
    pub fn visit(self, mut visit: impl FnMut(Record, Duration)) -> Result<(), StoreError> {
        let newer: BTreeMap<NameKey, _> =
            self.unwritten.into_iter().map(|it| (it.account.name.key(), it)).collect();
        self.archive.scan(self.now, &mut |record, age| {
            if !newer.contains_key(&record.account.name.key()) {
                visit(record, age);
            }
        })?;
        newer.into_values().for_each(|it| visit(Arc::unwrap_or_clone(it), Duration::ZERO));
        Ok(())
    }

    /// To a new SQLite save.
    pub fn copy(self, path: &Path) -> Result<(), StoreError> {
        self.archive.copy(path, &self.unwritten.iter().map(|it| &**it).collect::<Vec<_>>())
    }
}
