//! The save of a lone server: one SQLite file in its data folder.

use std::{
    fs::{self, File, TryLockError},
    io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        duration::millis,
        name::{NameKey, PlayerName},
        secret,
    },
    teleport::{Arrival, Facing},
};
use rusqlite::{
    Connection, ErrorCode, OpenFlags, Row,
    backup::{Backup, StepResult},
    params,
};
use rusqlite_migration::{M, Migrations};

use super::{
    backend::{Backend, Copier, Record, StoreError},
    clock::Timestamp,
};
use crate::game::play::{
    account::{Account, Credential},
    chat::Mute,
};

pub const SAVE_FILE: &str = "farstep.db";
const LOCK_FILE: &str = "farstep.lock";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Fars");

/// One entry for each schema version. Add to it; never edit what has been released.
const MIGRATIONS: &[M] =
    &[M::up(include_str!("schema_1.sql")), M::up(include_str!("schema_2.sql"))];

pub struct Sqlite {
    connection: Connection,
    path: PathBuf,
    /// Locked for as long as the server runs. The system frees it however the process ends.
    _lock: File,
}

impl Sqlite {
    /// Opens the save in this folder, or starts one. A save that is refused is not written to.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let lock = lock_folder(folder)?;
        let path = folder.join(SAVE_FILE);
        if path.try_exists()? {
            inspect(&path)?;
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

/// Keeps every other server out of a data folder, for as long as the file is open.
pub fn lock_folder(folder: &Path) -> Result<File, StoreError> {
    secret::create_private_dir(folder)?;
    let file = File::create(folder.join(LOCK_FILE))?;
    lock(&file).map(|()| file)
}

fn lock(file: &File) -> Result<(), StoreError> {
    file.try_lock().map_err(|error| match error {
        TryLockError::WouldBlock => StoreError::InUse,
        TryLockError::Error(error) => error.into(),
    })
}

/// Every character in a save of any version. It reads a copy, so the file stays as it is.
pub fn read_all(path: &Path) -> Result<Vec<Record>, StoreError> {
    let is_a_servers_own = path.file_name().is_some_and(|name| name == SAVE_FILE);
    let folder_lock = File::open(path.with_file_name(LOCK_FILE)).ok().filter(|_| is_a_servers_own);
    folder_lock.iter().try_for_each(lock)?;

    let scratch = tempfile::tempdir()?;
    let copy = scratch.path().join(SAVE_FILE);
    io::copy(&mut File::open(path)?, &mut File::create(&copy)?)?;
    let mut log = path.as_os_str().to_owned();
    log.push("-wal");
    if let Ok(mut log) = File::open(log) {
        io::copy(&mut log, &mut File::create(copy.with_extension("db-wal"))?)?;
    }
    let save = Sqlite::open(scratch.path())?;
    let mut select = save.connection.prepare("SELECT * FROM characters")?;
    select.query_and_then([], record)?.collect()
}

/// Makes a new save that has these characters. Of two with one name, the later counts.
pub fn write_new(path: &Path, records: &[&Record]) -> Result<(), StoreError> {
    create_whole(path, |save| migrate(save).and_then(|()| write(save, records)))
}

fn migrate(connection: &mut Connection) -> Result<(), StoreError> {
    Migrations::from_slice(MIGRATIONS).to_latest(connection).map_err(StoreError::failed)
}

fn make_durable(connection: &Connection) -> rusqlite::Result<()> {
    connection.pragma_update(None, "synchronous", "FULL")?;
    // On macOS a plain sync stops at the drive's cache.
    connection.pragma_update(None, "fullfsync", true)
}

/// Makes a database that only its owner can read. It gets its name once it is filled, so a crash
/// leaves no half of one, and it never overwrites a file.
fn create_whole(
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

fn inspect(path: &Path) -> Result<(), StoreError> {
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
    let verdict: String = save.pragma_query_value(None, "quick_check", |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::corrupt(verdict.replace('\n', " "))) }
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

    /// In write-ahead mode, a reader holds up no writer.
    fn copier(&self) -> Copier {
        let save = self.path.clone();
        Arc::new(move |path, newer| {
            create_whole(path, |copy| {
                let save = Connection::open_with_flags(&save, OpenFlags::SQLITE_OPEN_READ_ONLY)?;
                // All in one step, since a write between two steps would start it again.
                match Backup::new(&save, copy)?.step(-1)? {
                    StepResult::Done => (),
                    _ => return Err(StoreError::failed("the save is locked by another program")),
                }
                write(copy, newer)
            })
        })
    }
}

fn write(connection: &mut Connection, records: &[&Record]) -> Result<(), StoreError> {
    let transaction = connection.transaction()?;
    for Record { account, stance, health, sheet, teleblock, cooldowns, mute, saved_at } in records {
        let mute_left =
            if let Mute::For(left) = mute { Some(millis(*left).cast_signed()) } else { None };
        let (Credential::Key(digest) | Credential::Code(digest)) = account.credential;
        let mut insert = transaction.prepare_cached(
            "INSERT OR REPLACE INTO characters VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
        )?;
        insert.execute(params![
            account.name.key().as_str(),
            account.name.as_str(),
            digest.to_string(),
            matches!(account.credential, Credential::Code(_)),
            account.banned,
            stance.position.x,
            stance.position.y,
            stance.position.z,
            stance.facing.0,
            health,
            serde_json::to_string(sheet).map_err(StoreError::failed)?,
            millis(*teleblock).cast_signed(),
            serde_json::to_string(cooldowns).map_err(StoreError::failed)?,
            millis(saved_at.0).cast_signed(),
            *mute != Mute::Off,
            mute_left,
        ])?;
    }
    Ok(transaction.commit()?)
}

fn record(row: &Row) -> Result<Record, StoreError> {
    let text = |column| row.get::<_, String>(column);
    let duration = |column| {
        row.get::<_, i64>(column).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
    };
    let digest = text("credential")?.parse().map_err(StoreError::corrupt)?;
    Ok(Record {
        account: Account {
            name: text("name")?.parse().map_err(StoreError::corrupt)?,
            credential: if row.get("awaiting_claim")? {
                Credential::Code(digest)
            } else {
                Credential::Key(digest)
            },
            banned: row.get("banned")?,
        },
        stance: Arrival {
            position: Vec3::new(row.get("x")?, row.get("y")?, row.get("z")?),
            facing: Facing(row.get("facing")?),
        },
        health: row.get("health")?,
        sheet: serde_json::from_str(&text("sheet")?).map_err(StoreError::corrupt)?,
        teleblock: duration("teleblock_ms")?,
        cooldowns: serde_json::from_str(&text("cooldowns")?).map_err(StoreError::corrupt)?,
        mute: match (row.get("muted")?, row.get::<_, Option<i64>>("mute_ms")?) {
            (false, _) => Mute::Off,
            (true, None) => Mute::UntilLifted,
            (true, Some(_)) => Mute::For(duration("mute_ms")?),
        },
        saved_at: Timestamp(duration("saved_at_ms")?),
    })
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
