//! Every character at about one moment, written or not, for another thread to go through.

use std::{collections::BTreeSet, path::Path, sync::Arc, time::Duration};

use farstep_shared::game::{name::NameKey, secret::Digest};

use super::{
    clock::Timestamp,
    export::{DamagedRow, Export, Exported, Visitor},
    record::{Record, StoreError},
    sqlite::{self, Origin},
};

#[derive(Clone)]
pub struct Census {
    pub(super) source: Arc<dyn Export>,
    pub(super) unwritten: Vec<Arc<Record>>,
    pub(super) now: Timestamp,
}

/// What has gone into a copy.
#[derive(Debug, Default)]
pub struct Copied {
    pub characters: usize,
    /// The rows that could not be read, by name.
    pub damaged: Vec<String>,
    /// Why the store could not be read, if the copy has only the saves that were waiting for it.
    pub shortfall: Option<StoreError>,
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
                Exported::Lineage(_) | Exported::AdminAction(..) => (),
            }
            Ok(())
        })?;
        Ok(damaged)
    }

    /// Writes a new SQLite save, and checks it. `key` is the digest of the key file that goes with it.
    pub fn copy(&self, path: &Path, key: Option<Digest>) -> Result<Copied, StoreError> {
        self.write(path, Origin { key, ..Origin::default() }, |visit| self.export(visit))
    }

    /// Makes a [`copy`](Self::copy) or, if that fails while saves are waiting, a partial save of those alone.
    pub fn rescue(&self, path: &Path, key: Option<Digest>) -> Result<Copied, StoreError> {
        match self.copy(path, key) {
            Err(cause) if !self.unwritten.is_empty() => {
                let origin = Origin { key, is_partial: true, ..Origin::default() };
                let copied = self.write(path, origin, |visit| self.export_unwritten(visit));
                Ok(Copied { shortfall: Some(cause.clone()), ..copied.map_err(|_| cause)? })
            }
            outcome => outcome,
        }
    }

    fn write(
        &self,
        path: &Path,
        origin: Origin,
        export: impl FnOnce(Visitor) -> Result<(), StoreError>,
    ) -> Result<Copied, StoreError> {
        let mut copied = Copied::default();
        sqlite::write_new(path, Origin { made_at: Some(self.now), ..origin }, |write| {
            export(&mut |item| {
                match &item {
                    Exported::Character(..) => copied.characters += 1,
                    Exported::Damaged(row) => {
                        row.log();
                        copied.damaged.push(row.key.clone());
                    }
                    Exported::Lineage(_) | Exported::AdminAction(..) => (),
                }
                write(item)
            })
        })?;
        Ok(copied)
    }

    fn export(&self, visit: Visitor) -> Result<(), StoreError> {
        let newer: BTreeSet<NameKey> =
            self.unwritten.iter().map(|it| it.account.name.key()).collect();
        self.source.export(self.now, &mut |item| match &item {
            Exported::Character(record, _) if newer.contains(&record.account.name.key()) => Ok(()),
            Exported::Damaged(row) if newer.iter().any(|name| name.as_str() == row.key) => Ok(()),
            _ => visit(item),
        })?;
        self.export_unwritten(visit)
    }

    fn export_unwritten(&self, visit: Visitor) -> Result<(), StoreError> {
        self.unwritten.iter().try_for_each(|record| {
            visit(Exported::Character(Box::new(Record::clone(record)), Duration::ZERO))
        })
    }
}
