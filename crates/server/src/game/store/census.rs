//! Every character at about one moment, written or not, for another thread to go through.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use farstep_shared::game::name::NameKey;

use super::{
    clock::Timestamp,
    export::{DamagedRow, Export, Exported, Visitor},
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
                Exported::Lineage(_) | Exported::AdminAction(..) | Exported::Party(..) => (),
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

    pub(super) fn export_unwritten(&self, visit: Visitor) -> Result<(), StoreError> {
        self.unwritten.iter().try_for_each(|record| {
            visit(Exported::Character(Box::new(Record::clone(record)), Duration::ZERO))
        })
    }
}
