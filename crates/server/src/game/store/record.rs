//! A saved character, and why one could not be kept.

use std::{error::Error, sync::Arc, time::Duration};

use farstep_shared::teleport::{Cooldowns, Location};
use serde::{Deserialize, Serialize};

use super::{
    clock::Timestamp,
    document,
    history::{HistoryRow, HistoryTail},
    saved_sheet::SavedSheet,
};
use crate::game::play::{account::Account, chat::Mute, claim::Unavailable};

/// A whole character. It is written in one transaction, so a payment is never saved without the
/// arrival that it bought.
///
/// Every store, backup and file holds it as the same JSON document. Worlds of two versions read each other's
/// during a rolling update, so a field may be added, with `#[serde(default)]`, and none may change.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Record {
    #[serde(flatten, with = "document::account")]
    pub account: Account,
    pub stance: Location,
    pub health: u16,
    pub sheet: SavedSheet,
    #[serde(rename = "teleblock_ms", with = "document::millis")]
    pub teleblock: Duration,
    pub cooldowns: Cooldowns,
    #[serde(flatten, with = "document::mute")]
    pub mute: Mute,
    /// Bans, cooldowns and mutes are saved as the time that was left at this moment. A realm goes by its database's
    /// clock instead.
    #[serde(rename = "saved_at_ms")]
    pub saved_at: Timestamp,
    #[serde(default, skip_serializing_if = "HistoryTail::is_empty")]
    pub history: HistoryTail,
}

impl Record {
    /// The document alone. A store writes the [`history_rows`](Self::history_rows) with it.
    pub fn encode(&self) -> Result<String, StoreError> {
        match self.history.unwritten.is_empty() {
            true => serde_json::to_string(self).map_err(StoreError::failed),
            false => self.as_stored().encode(),
        }
    }

    /// The record as a store gives it back.
    pub fn as_stored(&self) -> Self {
        let history = HistoryTail { latest: self.history.latest, ..HistoryTail::default() };
        Self { history, ..self.clone() }
    }

    pub fn history_rows(&self) -> Vec<HistoryRow> {
        match self.history.unwritten.is_empty() {
            true => Vec::new(),
            false => self.history.rows(&self.account.name.key()).collect(),
        }
    }

    pub fn decode(document: &str) -> Result<Self, StoreError> {
        serde_json::from_str(document).map_err(StoreError::damaged)
    }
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
