//! A save's files: their names, their lock, and making sure of them.

use std::{
    fs::{self, File, TryLockError},
    io::{self, Read},
    path::{Path, PathBuf},
};

use farstep_shared::game::secret;
use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    backup::{Backup, StepResult},
    config::DbConfig,
};
use rusqlite_migration::{M, Migrations};
use url::Url;

use super::litter;
use crate::game::store::record::StoreError;

pub const SAVE_FILE: &str = "farstep.db";
/// The folder for backups, within a data folder.
pub const BACKUPS: &str = "backups";
pub(super) const LOCK_FILE: &str = "farstep.lock";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Fars");
/// Where SQLite's header has the two bytes that say whether a file has a write-ahead log.
pub(super) const WRITE_VERSION: usize = 18;
pub(super) const WITHOUT_LOG: u8 = 1;

/// One entry for each schema version. Add to it; never edit what has been released.
const MIGRATIONS: &[M] = &[
    M::up(include_str!("schema_1.sql")),
    M::up(include_str!("schema_2.sql")),
    M::up(include_str!("schema_3.sql")),
    M::up(include_str!("schema_4.sql")),
    M::up(include_str!("schema_5.sql")),
    M::up(include_str!("schema_6.sql")),
];
pub(super) const SCHEMA: usize = MIGRATIONS.len();

/// Keeps every other server out of a data folder. The system frees it however the process ends.
pub struct FolderLock(File);

impl FolderLock {
    /// Also clears away what an earlier holder left half written.
    pub fn take(folder: &Path) -> Result<Self, StoreError> {
        secret::create_private_dir(folder)?;
        let file = File::options()
            .write(true)
            .create(true)
            .truncate(false)
            .open(folder.join(LOCK_FILE))?;
        give_to_owner_of(folder, &folder.join(LOCK_FILE));
        let lock = Self::on(file)?;
        litter::sweep(folder);
        litter::sweep(&folder.join(BACKUPS));
        Ok(lock)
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

/// Lets a service open what root has made in its folder. For any other user this fails, and is not needed.
pub fn give_to_owner_of(folder: &Path, path: &Path) {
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

/// The file that SQLite keeps beside a save under this ending.
pub(super) fn beside(save: &Path, ending: &str) -> PathBuf {
    let mut path = save.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// Whether the write-ahead log beside a save is another's. A backup says in its header that it has none,
/// but SQLite would still read one that a crash has left, and undo the backup with it.
pub(super) fn has_stray_log(save: &Path) -> io::Result<bool> {
    let mut header = Vec::new();
    File::open(save)?.take(100).read_to_end(&mut header)?;
    Ok(has_log(save) && header.get(WRITE_VERSION) == Some(&WITHOUT_LOG))
}

fn has_log(save: &Path) -> bool {
    fs::metadata(beside(save, "-wal")).is_ok_and(|log| log.len() > 0)
}

pub(super) fn remove_logs(save: &Path) -> io::Result<()> {
    ["-wal", "-shm", "-journal"].into_iter().try_for_each(|it| remove_if_there(&beside(save, it)))
}

pub(super) fn remove_if_there(path: &Path) -> io::Result<()> {
    match fs::remove_file(path) {
        Err(why) if why.kind() != io::ErrorKind::NotFound => Err(why),
        _ => Ok(()),
    }
}

/// SQLite would take a file of one byte or none for a new database, and delete the log beside it.
pub(super) fn refuse_if_emptied(path: &Path) -> Result<(), StoreError> {
    match fs::metadata(path)? {
        file if !file.is_file() => Err(StoreError::failed("it is not a plain file")),
        file if file.len() <= 1 => Err(StoreError::Emptied),
        _ => Ok(()),
    }
}

/// Reads a save that no server has open, with the log that a crash has left. It makes, changes and locks no file.
pub(super) fn open_at_rest(path: &Path) -> Result<Connection, StoreError> {
    refuse_if_emptied(path)?;
    let url = Url::from_file_path(fs::canonicalize(path)?)
        .map_err(|()| StoreError::failed("its path cannot be given to SQLite"))?;
    let without_locks = if cfg!(windows) { "vfs=win32-none" } else { "vfs=unix-none" };
    let reads_log = has_log(path) && !has_stray_log(path)?;
    let uri = uri(&url, if reads_log { without_locks } else { "immutable=1" });
    let flags = OpenFlags::SQLITE_OPEN_READ_ONLY | OpenFlags::SQLITE_OPEN_URI;
    let save = Connection::open_with_flags(uri, flags)?;
    // In this mode the log's index is in memory, and not in a `-shm` file.
    save.pragma_update(None, "locking_mode", "EXCLUSIVE")?;
    save.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
    Ok(save)
}

/// SQLite refuses a host, so that of a Windows share goes into the path.
fn uri(file: &Url, query: &str) -> String {
    let host = file.host_str().map(|host| format!("//{host}")).unwrap_or_default();
    format!("file://{host}{}?{query}", file.path())
}

/// A temporary database with the pages of a save that this version knows.
pub(super) fn scratch_copy(source: &Connection) -> Result<Connection, StoreError> {
    schema(source)?;
    let mut copy = Connection::open("")?;
    copy_pages(source, &mut copy)?;
    Ok(copy)
}

pub(super) fn copy_pages(from: &Connection, to: &mut Connection) -> Result<(), StoreError> {
    // All in one step, since a write between two steps would start it again.
    match Backup::new(from, to)?.step(-1)? {
        StepResult::Done => Ok(()),
        _ => Err(StoreError::failed("the save is locked by another program")),
    }
}

/// Refuses what is no save, or one from a later version.
pub(super) fn schema(save: &Connection) -> Result<usize, StoreError> {
    let number = |pragma| save.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    let found = number("user_version")?.cast_unsigned() as usize;
    if found > SCHEMA {
        Err(StoreError::Newer { found, known: SCHEMA })
    } else if number("schema_version")? == 0 {
        Err(StoreError::Emptied)
    } else if number("application_id")? != APPLICATION_ID {
        Err(StoreError::Foreign)
    } else {
        Ok(found)
    }
}

/// `pragma` says how thoroughly.
pub(super) fn check(save: &Connection, pragma: &str) -> Result<(), StoreError> {
    let verdict: String = save.pragma_query_value(None, pragma, |row| row.get(0))?;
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sqlite_is_given_a_windows_share_as_a_path() {
        let given = |file| uri(&Url::parse(file).unwrap(), "immutable=1");
        assert_eq!(given("file:///C:/my%20saves/a.db"), "file:///C:/my%20saves/a.db?immutable=1");
        assert_eq!(given("file://nas/saves/a.db"), "file:////nas/saves/a.db?immutable=1");
    }
}
