//! Reading all that a store holds, a row at a time.

use std::time::Duration;

use bevy::prelude::*;

use super::{
    clock::Timestamp,
    document,
    history::HistoryRow,
    record::{Record, StoreError},
};
use crate::game::play::{
    admin_actions::AdminAction,
    ban::Ban,
    parties::{Party, PartyId, PartyRow},
};

/// An error from a visitor ends the export.
pub type Visitor<'a> = &'a mut dyn FnMut(Exported) -> Result<(), StoreError>;

pub type HistoryVisitor<'a> = &'a mut dyn FnMut(HistoryRow) -> Result<(), StoreError>;

pub trait Export: Send + Sync {
    /// Visits everything as it stood at one moment, the admin actions in order. It blocks, and holds up no save. A store
    /// that has a clock of its own ignores `now`.
    fn export(&self, now: Timestamp, visit: Visitor) -> Result<(), StoreError>;

    /// Visits every entry of history, which [`export`](Self::export) leaves out.
    fn export_history(&self, _visit: HistoryVisitor) -> Result<(), StoreError> {
        Ok(())
    }
}

#[derive(Debug)]
pub enum Exported {
    Lineage(Lineage),
    /// An admin action, and when it was made.
    AdminAction(AdminAction, Timestamp),
    /// A character, and the age of its save.
    Character(Box<Record>, Duration),
    Damaged(DamagedRow),
    Party(PartyId, Party),
    /// Only a copy is given these, after its characters.
    History(HistoryRow),
}

impl Exported {
    /// `None` for a party that has ended.
    pub fn of_party(row: PartyRow) -> Option<Self> {
        Some(Self::Party(row.id, row.party?))
    }

    /// A character's row, which the store's own clock has dated.
    pub fn of_row(key: String, document: String, saved_at: Timestamp, age: Duration) -> Self {
        match Record::decode(&document) {
            Ok(record) => Self::Character(Record { saved_at, ..record }.into(), age),
            Err(cause) => Self::Damaged(DamagedRow { key, saved_at, remains: document, cause }),
        }
    }
}

/// Tells a save and its backups from another world's. Saves from before schema 4 have none, and nor has a realm.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lineage(pub i64);

/// A character that cannot be read. Copies carry it along as it is, so that its name stays taken and it can be mended.
#[derive(Clone, Debug)]
pub struct DamagedRow {
    /// Its name as the store files it, which may be damaged too.
    pub key: String,
    pub saved_at: Timestamp,
    /// What is left of its document.
    pub remains: String,
    pub cause: StoreError,
}

impl DamagedRow {
    /// The character's ban as of `saved_at`, if that much can be read.
    pub fn ban(&self) -> Option<Ban> {
        document::account::salvage(&self.remains)?.ban
    }

    pub fn log(&self) {
        let cause = self.cause.to_string();
        error!(
            name = self.key,
            cause, "a character cannot be read, and is set aside; restore a backup, or `delete` it"
        );
    }
}
