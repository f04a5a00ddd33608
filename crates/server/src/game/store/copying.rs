//! Writes a census to a save of its own.

use std::path::Path;

use farstep_shared::game::secret::Digest;

use super::{
    census::Census,
    export::{Exported, Visitor},
    record::StoreError,
    sqlite::{self, Origin},
};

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
    /// Writes a new SQLite save, and checks it. `key` is the digest of the key file that goes with it.
    pub fn copy(&self, path: &Path, key: Option<Digest>) -> Result<Copied, StoreError> {
        self.write(path, Origin { key, ..Origin::default() }, |visit| {
            self.export_with_history(visit)
        })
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
                    Exported::Lineage(_)
                    | Exported::AdminAction(..)
                    | Exported::Party(..)
                    | Exported::History(_) => (),
                }
                write(item)
            })
        })?;
        Ok(copied)
    }
}
