//! A saved character, and what a lone server's place to keep them must do.

use std::{error::Error, path::Path, sync::Arc, time::Duration};

use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        sheet::Sheet,
    },
    teleport::{Arrival, Cooldowns},
};

use super::clock::Timestamp;
use crate::game::play::{account::Account, chat::Mute, claim::Unavailable};

/// A whole character. It is written in one transaction, so a payment is never saved without the
/// arrival that it bought.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub account: Account,
    pub stance: Arrival,
    pub health: u16,
    pub sheet: Sheet,
    pub teleblock: Duration,
    /// These two as they stood at `saved_at`.
    pub cooldowns: Cooldowns,
    pub mute: Mute,
    pub saved_at: Timestamp,
}

/// Each call blocks, and has succeeded for good when it returns `Ok`. Any may be tried again.
pub trait Backend: Send {
    /// The name of every character.
    fn names(&mut self) -> Result<Vec<PlayerName>, StoreError>;

    /// Makes this server the only writer of a name, and reads its character if it has one.
    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError>;

    /// Writes all of these or none. Each is claimed, and none is there twice.
    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError>;

    /// Gives up claims whose last saves are written.
    fn release(&mut self, names: &[&NameKey]) -> Result<(), StoreError>;

    fn copier(&self) -> Copier;
}

/// Writes a new SQLite save that has every character, with these records in place of the saved ones.
/// It runs on a thread of its own, and must not hold up the other calls.
pub type Copier = Arc<dyn Fn(&Path, &[&Record]) -> Result<(), StoreError> + Send + Sync>;

#[derive(Clone, Debug, thiserror::Error)]
pub enum StoreError {
    #[error("it is open in another server")]
    InUse,
    #[error(
        "it is from a newer version of Farstep (schema {found}; this version knows up to {known})"
    )]
    Newer { found: usize, known: usize },
    #[error("it is not a Farstep save")]
    Foreign,
    #[error(
        "it has been emptied or removed. Restore it from a backup. To start a new world on purpose, \
         delete the files farstep.db*"
    )]
    Emptied,
    #[error("it is corrupt: {0}. Restore it from a backup, or move it away to start a new world")]
    Corrupt(Arc<dyn Error + Send + Sync>),
    #[error("too many saves are waiting to be written")]
    Backlogged,
    #[error("the database is out of reach: {0}")]
    Away(Arc<dyn Error + Send + Sync>),
    #[error("{0}")]
    Failed(Arc<dyn Error + Send + Sync>),
}

impl StoreError {
    pub fn corrupt(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Corrupt(cause.into().into())
    }

    pub fn failed(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Failed(cause.into().into())
    }
}

impl From<StoreError> for Unavailable {
    fn from(cause: StoreError) -> Self {
        Self::Unreadable(Arc::new(cause))
    }
}
