//! Saves that this process does not run: reading one, and putting one back.

use std::{
    fs::File,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
};

use farstep_shared::game::name::PlayerName;
use rusqlite::{Connection, OpenFlags};

use super::{
    draft::Draft,
    file::{self, FolderLock, LOCK_FILE, SAVE_FILE, beside},
    history_rows,
    origin::Origin,
    replaced, rows,
    unsaved_files::UnsavedFiles,
};
use crate::game::store::{
    clock::Timestamp,
    export::{Export, Exported, HistoryVisitor, Visitor},
    record::{Record, StoreError},
};

/// A copy of a save of any version, checked from end to end and brought up to date. It is one of SQLite's temporary
/// databases, which are on the disk, have no name, and go with their process.
pub struct CheckedCopy {
    connection: Mutex<Connection>,
    pub origin: Origin,
}

impl CheckedCopy {
    /// The file stays as it is. It must not be open in a server.
    pub fn of(path: &Path) -> Result<Self, StoreError> {
        let _lock = keep_servers_out(path)?;
        let mut copy = Self::check(&file::open_at_rest(path)?)?;
        if let Some(folder) = std::path::absolute(path)?.parent().filter(|_| is_a_servers_own(path))
        {
            UnsavedFiles::of(folder)?.apply(copy.get_mut())?;
        }
        Ok(copy)
    }

    /// Copies the save in a data folder, which a server may have open.
    pub fn of_folder(folder: &Path) -> Result<Self, StoreError> {
        let path = folder.join(SAVE_FILE);
        match Self::of(&path) {
            Err(StoreError::InUse) => {
                Self::check(&Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)
            }
            outcome => outcome,
        }
    }

    /// The save in a folder that the caller has locked, with any play that its server left unsaved.
    pub fn of_locked(folder: &Path, _: &FolderLock) -> Result<Self, StoreError> {
        let mut copy = Self::check(&file::open_at_rest(&folder.join(SAVE_FILE))?)?;
        UnsavedFiles::of(folder)?.apply(copy.get_mut())?;
        Ok(copy)
    }

    fn check(source: &Connection) -> Result<Self, StoreError> {
        let mut copy = file::scratch_copy(source)?;
        file::check(&copy, "integrity_check")?;
        file::migrate(&mut copy)?;
        rows::dated_actions(&copy)?;
        Ok(Self { origin: Origin::read(&copy)?, connection: copy.into() })
    }

    fn get(&self) -> MutexGuard<'_, Connection> {
        self.connection.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub(super) fn get_mut(&mut self) -> &mut Connection {
        self.connection.get_mut().unwrap_or_else(PoisonError::into_inner)
    }

    /// Takes the characters of a partial backup in place of its own.
    pub fn overlay(&mut self, partial: &Self) -> Result<(), StoreError> {
        let save = self.get_mut().transaction()?;
        partial.export(Timestamp::default(), &mut |item| match item {
            Exported::Character(record, _) => rows::write(&save, &record),
            _ => Ok(()),
        })?;
        partial.export_history(&mut |row| history_rows::write(&save, &row))?;
        Ok(save.commit()?)
    }

    /// Makes it the save of a data folder. Returns where the one that it replaces is kept. Whenever this
    /// is cut short, the folder still has a whole save.
    pub fn install(&self, folder: &Path, _: &FolderLock) -> Result<Option<PathBuf>, StoreError> {
        let (path, copy, unsaved) = (folder.join(SAVE_FILE), self.get(), UnsavedFiles::of(folder)?);
        Origin { lineage: self.origin.lineage, ..Origin::default() }.write(&copy)?;
        // Free pages would carry what has been deleted.
        copy.execute_batch("VACUUM")?;
        let draft = Draft::copy_of(&copy, &path)?;
        let old = ["", "-wal", "-journal"].map(|ending| beside(&path, ending));
        let kept = replaced::keep(folder, old.into_iter().chain(unsaved.files()))?;
        unsaved.remove()?;
        // SQLite would roll the new file back with the old one's journal. Should the old write-ahead log outlast
        // this, it is known for a stray.
        file::remove_if_there(&beside(&path, "-journal"))?;
        draft.replace()?;
        file::give_to_owner_of(folder, &path);
        file::remove_logs(&path)?;
        Ok(kept)
    }
}

impl Export for CheckedCopy {
    fn export(&self, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        rows::export(&self.get(), now, visit)
    }

    fn export_history(&self, visit: HistoryVisitor) -> Result<(), StoreError> {
        history_rows::export(&self.get(), visit)
    }
}

fn is_a_servers_own(path: &Path) -> bool {
    path.file_name().is_some_and(|name| name == SAVE_FILE)
}

/// Fails if a server has the file open, this one included: closing a second handle would drop SQLite's locks.
fn keep_servers_out(path: &Path) -> Result<Option<FolderLock>, StoreError> {
    let lock = File::open(path.with_file_name(LOCK_FILE)).ok().filter(|_| is_a_servers_own(path));
    lock.map(FolderLock::on).transpose()
}

pub fn origin_of(backup: &Path) -> Result<Origin, StoreError> {
    Origin::read(&file::open_at_rest(backup)?)
}

/// Whether a backup has an undamaged save of the character that is filed under this key.
pub fn has_whole(backup: &Path, key: &str) -> bool {
    matches!(file::open_at_rest(backup).and_then(|save| rows::find(&save, key)), Ok(Some(_)))
}

/// A backup up to this size is checked whole for one character's sake. In a larger one, that would take seconds.
const LARGEST_CHECKED: u64 = 64 << 20;

/// The first of these characters that a backup has, and where the backup comes from.
pub fn character_in(
    backup: &Path,
    names: &[PlayerName],
) -> Result<Option<(Record, Origin)>, StoreError> {
    let _lock = keep_servers_out(&backup.canonicalize()?)?;
    let mut save = file::open_at_rest(backup)?;
    if file::schema(&save)? < file::SCHEMA {
        save = file::scratch_copy(&save)?;
        file::migrate(&mut save)?;
    }
    if backup.metadata()?.len() <= LARGEST_CHECKED {
        file::check(&save, "quick_check")?;
    }
    let found = names.iter().find_map(|name| rows::find(&save, name.key().as_str()).transpose());
    found.map(|record| Ok((record?, Origin::read(&save)?))).transpose()
}
