//! A saved character, and why one could not be kept.

use std::{error::Error, sync::Arc, time::Duration};

use farstep_shared::teleport::{Arrival, Cooldowns};

use super::{clock::Timestamp, saved_sheet::SavedSheet};
use crate::game::play::{account::Account, chat::Mute, claim::Unavailable};

/// A whole character. It is written in one transaction, so a payment is never saved without the
/// arrival that it bought.
#[derive(Clone, Debug, PartialEq)]
pub struct Record {
    pub account: Account,
    pub stance: Arrival,
    pub health: u16,
    pub sheet: SavedSheet,
    pub teleblock: Duration,
    /// These two as they stood at `saved_at`.
    pub cooldowns: Cooldowns,
    pub mute: Mute,
    pub saved_at: Timestamp,
}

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
        "it has been emptied or removed. Bring back a backup with `farstep-server restore`. To start a new world on purpose, \
         delete the files farstep.db*"
    )]
    Emptied,
    #[error(
        "it is corrupt: {0}. Bring back a backup with `farstep-server restore`, or move it away to start a new world"
    )]
    Corrupt(Arc<dyn Error + Send + Sync>),
    /// One character cannot be read, and the rest of the store is sound.
    #[error("its row is damaged: {0}")]
    Damaged(Arc<dyn Error + Send + Sync>),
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

    pub fn damaged(cause: impl Into<Box<dyn Error + Send + Sync>>) -> Self {
        Self::Damaged(cause.into().into())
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
