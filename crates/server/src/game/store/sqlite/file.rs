//! Making a save's file, and making sure of one before it is written to.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::Path,
};

use farstep_shared::game::secret;
use rusqlite::{Connection, ErrorCode, OpenFlags};
use rusqlite_migration::{M, Migrations};

use crate::game::store::record::StoreError;

pub const SAVE_FILE: &str = "farstep.db";
pub(super) const LOCK_FILE: &str = "farstep.lock";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Fars");

/// One entry for each schema version. Add to it; never edit what has been released.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("schema_1.sql")),
    M::up(include_str!("schema_2.sql")),
    M::up(include_str!("schema_3.sql")),
];

/// Keeps every other server out of a data folder. The system frees it however the process ends.
pub struct FolderLock(File);

impl FolderLock {
    pub fn take(folder: &Path) -> Result<Self, StoreError> {
        secret::create_private_dir(folder)?;
        let file = File::create(folder.join(LOCK_FILE))?;
        give_to_owner_of(folder, &folder.join(LOCK_FILE));
        Self::on(file)
    }

    pub(super) fn on(file: File) -> Result<Self, StoreError> {
        match file.try_lock() {
            Ok(()) => Ok(Self(file)),
            Err(TryLockError::WouldBlock) => Err(StoreError::InUse),
            Err(TryLockError::Error(error)) => Err(error.into()),
        }
    }
}

/// Closing the file is not enough, since a child process that is being started shares it for a moment.
impl Drop for FolderLock {
    fn drop(&mut self) {
        _ = self.0.unlock();
    }
}

/// So that a service can still open what root has made in its folder. Nobody else can or need do it.
pub(super) fn give_to_owner_of(folder: &Path, path: &Path) {
    #[cfg(unix)]
    if let Ok(owner) = fs::metadata(folder) {
        use std::os::unix::fs::{MetadataExt, lchown};
        _ = lchown(path, Some(owner.uid()), Some(owner.gid()));
    }
    #[cfg(not(unix))]
    let _ = (folder, path);
}

pub(super) fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(StoreError::failed)
}

pub(super) fn make_durable(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain sync stops at the drive's cache.
    connection.pragma_update(None, "fullfsync", true)
}

/// Makes a database that only its owner can read. It gets its name once it is filled, so a crash
/// leaves no half of one, and it never overwrites a file.
pub(super) fn create_whole(
    path: &Path,
    fill: impl FnOnce(&mut Connection) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    if path.symlink_metadata().is_ok() {
        return Err(StoreError::failed("the file exists already"));
    }
    let draft = tempfile::NamedTempFile::new_in(std::path::absolute(path)?.with_file_name(""))?;
    let mut connection = Connection::open(draft.path())?;
    make_durable(&connection)?;
    fill(&mut connection)?;
    // Leaving write-ahead mode puts everything into the one file.
    connection.pragma_update(None, "journal_mode", "DELETE")?;
    connection.close().map_err(|(_, error)| error)?;
    draft.persist_noclobber(path).map_err(|failure| failure.error)?;
    Ok(())
}

/// `check` is the pragma that says how thoroughly.
pub(super) fn inspect(path: &Path, check: &str) -> Result<(), StoreError> {
    // SQLite would take a file of one byte or none for a new database, and delete the log beside it.
    if fs::metadata(path)?.len() <= 1 {
        return Err(StoreError::Emptied);
    }
    let save = Connection::open_with_flags(path, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
    let number = |pragma| save.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    let found = number("user_version")?.cast_unsigned() as usize;
    if found > MIGRATIONS.len() {
        return Err(StoreError::Newer { found, known: MIGRATIONS.len() });
    }
    if number("schema_version")? == 0 {
        return Err(StoreError::Emptied);
    }
    if number("application_id")? != APPLICATION_ID {
        return Err(StoreError::Foreign);
    }
    let verdict: String = save.pragma_query_value(None, check, |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::corrupt(verdict.replace('\n', " "))) }
}

impl From<io::Error> for StoreError {
    fn from(error: io::Error) -> Self {
        StoreError::failed(error)
    }
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => {
                StoreError::corrupt(error)
            }
            _ => StoreError::failed(error),
        }
    }
}
