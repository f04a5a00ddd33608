//! The save of a lone server: one SQLite file in its data folder.

mod archive;
mod copies;
mod file;
mod rows;

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};
use rusqlite::Connection;

use super::{
    archive::Archive,
    backend::Backend,
    record::{Record, StoreError},
};
pub use copies::{CheckedCopy, write_new};
pub use file::{FolderLock, SAVE_FILE};
use file::{create_whole, inspect, make_durable, migrate};
use rows::{record, write};

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    _lock: FolderLock,
}

impl Sqlite {
    /// Opens the save in this folder, or starts one. A save that is refused is not written to.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let lock = FolderLock::take(folder)?;
        let path = folder.join(SAVE_FILE);
        if path.try_exists()? {
            if copies::has_stray_log(&path)? {
                let kept = copies::set_log_aside(folder)?;
                warn!(
                    ?kept,
                    "the save is a backup, so the log that the last save left has been set aside"
                );
            }
            inspect(&path, "quick_check")?;
        } else if path.with_extension("db-wal").exists() {
            return Err(StoreError::Emptied);
        } else {
            create_whole(&path, migrate)?;
        }
        let mut connection = Connection::open(&path)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        make_durable(&connection)?;
        migrate(&mut connection)?;
        Ok(Self { connection, path, _lock: lock })
    }
}

/// The folder's lock is a claim on every name at once, so one name takes nothing more.
impl Backend for Sqlite {
    fn names(&mut self) -> Result<Vec<PlayerName>, StoreError> {
        let mut select = self.connection.prepare("SELECT name FROM characters")?;
        let names = select.query_map([], |row| row.get(0))?.collect::<Result<Vec<String>, _>>()?;
        // A damaged character is reported when it is claimed, and keeps nobody else out.
        Ok(names.iter().filter_map(|name| name.parse().ok()).collect())
    }

    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        let mut select =
            self.connection.prepare_cached("SELECT * FROM characters WHERE name_key = ?")?;
        let mut rows = select.query([name.as_str()])?;
        rows.next()?.map(record).transpose()
    }

    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError> {
        write(&mut self.connection, records)
    }

    fn release(&mut self, _: &[&NameKey]) -> Result<(), StoreError> {
        Ok(())
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(archive::SaveFile(self.path.clone()))
    }
}
