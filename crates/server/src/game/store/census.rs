//! Every character at about one moment, written or not, for another thread to go through.

use std::{
    collections::{BTreeSet, HashMap},
    sync::Arc,
    time::Duration,
};

use farstep_shared::game::name::NameKey;

use super::{
    clock::Timestamp,
    export::{DamagedRow, Export, Exported, Visitor},
    history::EntryNumber,
    record::{Record, StoreError},
};

#[derive(Clone)]
pub struct Census {
    pub(super) source: Arc<dyn Export>,
    pub(super) unwritten: Vec<Arc<Record>>,
    pub(super) now: Timestamp,
}

impl Census {
    pub fn of(source: Arc<dyn Export>, now: Timestamp) -> Self {
        Self { source, unwritten: Vec::new(), now }
    }

    /// Visits each character, with the age of its save. Returns those that are damaged.
    pub fn visit(
        &self,
        mut visit: impl FnMut(Record, Duration),
    ) -> Result<Vec<DamagedRow>, StoreError> {
        let mut damaged = Vec::new();
        self.export(&mut |item| {
            match item {
                Exported::Character(record, age) => visit(*record, age),
                Exported::Damaged(row) => damaged.push(row),
                Exported::Lineage(_)
                | Exported::AdminAction(..)
                | Exported::Party(..)
                | Exported::History(_) => (),
            }
            Ok(())
        })?;
        Ok(damaged)
    }

    pub(super) fn export(&self, visit: Visitor) -> Result<(), StoreError> {
        let newer: BTreeSet<NameKey> =
            self.unwritten.iter().map(|it| it.account.name.key()).collect();
        self.source.export(self.now, &mut |item| match &item {
            Exported::Character(record, _) if newer.contains(&record.account.name.key()) => Ok(()),
            Exported::Damaged(row) if newer.iter().any(|name| name.as_str() == row.key) => Ok(()),
            _ => visit(item),
        })?;
        self.export_unwritten(visit)
    }

    /// With each character's history, up to the save that is visited.
    pub(super) fn export_with_history(&self, visit: Visitor) -> Result<(), StoreError> {
        let mut latest = HashMap::new();
        self.export(&mut |item| {
            match &item {
                Exported::Character(it, _) => {
                    latest.insert(it.account.name.key().as_str().to_owned(), it.history.latest)
                }
                Exported::Damaged(row) => latest.insert(row.key.clone(), EntryNumber::ALL.end),
                _ => None,
            };
            visit(item)
        })?;
        self.source.export_history(&mut |row| match latest.get(&row.key) {
            Some(&latest) if row.number <= latest => visit(Exported::History(row)),
            _ => Ok(()),
        })
    }

    pub(super) fn export_unwritten(&self, visit: Visitor) -> Result<(), StoreError> {
        self.unwritten.iter().try_for_each(|record| {
            visit(Exported::Character(Box::new(Record::clone(record)), Duration::ZERO))
        })
    }
}
