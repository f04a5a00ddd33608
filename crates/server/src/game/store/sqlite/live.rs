//! The save that a server has open, and keeping it at its path.

use std::{
    fs,
    path::{Path, PathBuf},
    sync::{Mutex, MutexGuard, PoisonError},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::secret;
use rusqlite::{Connection, OpenFlags, config::DbConfig};

use super::{
    draft::Draft,
    file::{self, BACKUPS, FolderLock, LOCK_FILE, SAVE_FILE, SCHEMA, beside},
    origin::Origin,
    replaced,
    seal::Seal,
};
use crate::game::store::{clock::WallClock, export::Lineage, record::StoreError};

/// How long a write waits for another program that has the save locked.
const BUSY_TIMEOUT: Duration = Duration::from_secs(5);

pub(super) struct LiveSave {
    pub connection: Connection,
    folder: PathBuf,
    /// The inodes of the files that the connection has open.
    inodes: [Option<Inode>; 2],
    /// Whether the write-ahead log may still have bytes of a deleted character.
    has_stale_log: bool,
    /// Whether all of it was checked as it was opened.
    pub is_checked: bool,
    /// After the connection and before the lock, since fields are dropped in order.
    pub seal: Seal,
    lock: FolderLock,
}

pub(super) fn lock(live: &Mutex<LiveSave>) -> MutexGuard<'_, LiveSave> {
    live.lock().unwrap_or_else(PoisonError::into_inner)
}

impl LiveSave {
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let lock = FolderLock::take(folder)?;
        let path = folder.join(SAVE_FILE);
        let is_sealed = Seal::is_intact(&path);
        let schema = if path.try_exists()? {
            prepare(folder, &path, is_sealed)?
        } else if beside(&path, "-wal").exists() {
            return Err(StoreError::Emptied);
        } else {
            file::remove_logs(&path)?;
            let mut draft = Draft::new(&path)?;
            file::migrate(&mut draft.connection)?;
            Origin { lineage: Some(Lineage(fastrand::i64(..))), ..default() }
                .write(&draft.connection)?;
            draft.publish()?;
            SCHEMA
        };
        let mut connection = connect(&path)?;
        file::migrate(&mut connection)?;
        let (folder, inodes) = (folder.into(), inodes(&path));
        let (is_checked, seal) = (!is_sealed, Seal::open(&path)?);
        let mut live =
            Self { connection, folder, inodes, has_stale_log: false, is_checked, seal, lock };
        if schema < SCHEMA {
            // The free pages of an earlier schema still hold what was deleted from them.
            live.scrub()?;
        }
        Ok(live)
    }

    fn path(&self) -> PathBuf {
        self.folder.join(SAVE_FILE)
    }

    /// One transaction. It has succeeded only if the next start will find it.
    pub fn write<E: From<StoreError> + From<rusqlite::Error>>(
        &mut self,
        change: impl FnOnce(&Connection) -> Result<(), E>,
    ) -> Result<(), E> {
        self.keep_in_place()?;
        let transaction = self.connection.transaction()?;
        change(&transaction)?;
        transaction.commit()?;
        Ok(self.keep_in_place()?)
    }

    /// A connection for another thread. In write-ahead mode, a reader holds up no writer. There is none while the
    /// save's files are missing.
    pub fn reader(&mut self) -> Result<Option<Connection>, StoreError> {
        let open = || Connection::open_with_flags(self.path(), OpenFlags::SQLITE_OPEN_READ_ONLY);
        Ok(self.is_in_place().then(open).transpose()?)
    }

    /// Rebuilds the file, so that nothing which has been deleted stays in it or in its log.
    pub fn scrub(&mut self) -> Result<(), StoreError> {
        self.connection.execute_batch("VACUUM")?;
        self.has_stale_log = true;
        self.maintain()
    }

    pub fn maintain(&mut self) -> Result<(), StoreError> {
        self.keep_in_place()?;
        if self.has_stale_log {
            // A backup that is reading keeps the log, and no save may wait for that.
            self.connection.busy_timeout(Duration::ZERO)?;
            let is_busy =
                self.connection.query_row("PRAGMA wal_checkpoint(TRUNCATE)", [], |row| row.get(0));
            self.connection.busy_timeout(BUSY_TIMEOUT)?;
            self.has_stale_log = is_busy?;
        }
        Ok(())
    }

    pub fn is_in_place(&self) -> bool {
        inodes(&self.path()) == self.inodes
    }

    /// The connection can still read files that have been removed or replaced, so it writes them anew.
    fn keep_in_place(&mut self) -> Result<(), StoreError> {
        if self.is_in_place() {
            return Ok(());
        }
        let path = self.path();
        if !self.folder.join(LOCK_FILE).exists() {
            self.lock = FolderLock::take(&self.folder)?;
        }
        let draft = Draft::copy_of(&self.connection, &path)?;
        let is_another = inodes(&path)[0] != self.inodes[0];
        let kept = replaced::keep(&self.folder, is_another.then(|| path.clone()))?;
        // Closing the old connection would otherwise remove the new one's log, which has the same name.
        self.connection.set_db_config(DbConfig::SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, true)?;
        draft.replace()?;
        file::remove_logs(&path)?;
        self.connection = connect(&path)?;
        self.inodes = inodes(&path);
        warn!(
            ?path,
            ?kept,
            "the save's files were removed or replaced, and have been written anew"
        );
        Ok(())
    }
}

/// Makes sure of a save that is there, and copies it if it is about to be upgraded. Returns its schema.
fn prepare(folder: &Path, path: &Path, is_sealed: bool) -> Result<usize, StoreError> {
    if file::has_stray_log(path)? {
        let kept = replaced::keep(folder, [beside(path, "-wal")])?;
        file::remove_logs(path)?;
        warn!(?kept, "the save is a backup, so the log that the last save left has been set aside");
    }
    file::refuse_if_emptied(path)?;
    // Only a connection that may write rolls back the journal of a change that was cut short.
    let access = match beside(path, "-journal").exists() {
        true => OpenFlags::SQLITE_OPEN_READ_WRITE,
        false => OpenFlags::SQLITE_OPEN_READ_ONLY,
    };
    let save = Connection::open_with_flags(path, access)?;
    let schema = file::schema(&save)?;
    if !is_sealed || schema < SCHEMA {
        file::check(&save, "quick_check")?;
    }
    if schema < SCHEMA {
        let (backups, now) = (folder.join(BACKUPS), WallClock::system().now());
        let copy = backups.join(format!("schema-{schema}-{now}.db"));
        secret::create_private_dir(&backups)?;
        Draft::copy_of(&save, &copy).and_then(Draft::replace).map_err(|cause| {
            StoreError::failed(format!("it must be copied before it is upgraded, and {cause}"))
        })?;
        info!(
            from = schema,
            to = SCHEMA,
            ?copy,
            "upgrading the save; the earlier version opens the copy"
        );
    }
    Ok(schema)
}

fn connect(path: &Path) -> Result<Connection, StoreError> {
    let flags = OpenFlags::SQLITE_OPEN_READ_WRITE | OpenFlags::SQLITE_OPEN_NO_MUTEX;
    let connection = Connection::open_with_flags(path, flags)?;
    connection.busy_timeout(BUSY_TIMEOUT)?;
    connection.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain sync stops at the drive's cache.
    connection.pragma_update(None, "fullfsync", true)?;
    if connection.pragma_query_value(None, "journal_mode", |row| row.get::<_, String>(0))? != "wal"
    {
        // The switch changes one page's header. A journal for it could outlive a crash, and undo a restore.
        connection.pragma_update(None, "journal_mode", "MEMORY")?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
    }
    // The first read opens the log.
    connection.pragma_query_value(None, "schema_version", |_| Ok(()))?;
    Ok(connection)
}

/// A device, and a file on it.
type Inode = (u64, u64);

/// The inodes of a save and its log.
fn inodes(save: &Path) -> [Option<Inode>; 2] {
    [save.into(), beside(save, "-wal")].map(|path| fs::metadata(path).ok().map(inode))
}

#[cfg(unix)]
fn inode(file: fs::Metadata) -> Inode {
    use std::os::unix::fs::MetadataExt;
    (file.dev(), file.ino())
}

/// Windows lets nobody remove or replace a file that SQLite has open.
#[cfg(not(unix))]
fn inode(_: fs::Metadata) -> Inode {
    (0, 0)
}
