use std::{
    fmt::Display,
    fs::{File, TryLockError},
    path::Path,
    sync::Mutex,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{duration::millis, name::NameKey, secret},
    teleport::{Arrival, Facing},
};
use rusqlite::{Connection, ErrorCode, OpenFlags, Row, params};
use rusqlite_migration::{M, Migrations};

use super::{Account, Credential, Disk, Record, StoreError, Timestamp};

pub const SAVE_FILE: &str = "farstep.db";
const LOCK_FILE: &str = "farstep.lock";
const APPLICATION_ID: i32 = i32::from_be_bytes(*b"Fars");

/// One entry for each schema version. Add to it; never edit what has been released.
const MIGRATIONS: &[M] = &[M::up(include_str!("schema_1.sql"))];

pub struct Sqlite {
    connection: Mutex<Connection>,
    /// Locked for as long as the server runs. The system frees it however the process ends.
    _lock: File,
}

impl Sqlite {
    /// Opens the save in this folder, or starts one. A save that is refused is not written to.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        secret::create_private_dir(folder).map_err(failed)?;
        let lock = File::create(folder.join(LOCK_FILE)).map_err(failed)?;
        lock.try_lock().map_err(|error| match error {
            TryLockError::WouldBlock => StoreError::InUse,
            TryLockError::Error(error) => failed(error),
        })?;

        let path = folder.join(SAVE_FILE);
        if path.exists() {
            inspect(&Connection::open_with_flags(&path, OpenFlags::SQLITE_OPEN_READ_ONLY)?)?;
        } else {
            create_private(&path)?;
        }
        let mut connection = Connection::open(&path)?;
        connection.pragma_update(None, "journal_mode", "WAL")?;
        connection.pragma_update(None, "synchronous", "FULL")?;
        Migrations::from_slice(MIGRATIONS).to_latest(&mut connection).map_err(failed)?;
        Ok(Self { connection: connection.into(), _lock: lock })
    }

    fn connection(&mut self) -> Result<&mut Connection, StoreError> {
        self.connection.get_mut().map_err(failed)
    }
}

/// SQLite gives its journal the permissions of the database.
fn create_private(path: &Path) -> Result<(), StoreError> {
    let mut options = File::options();
    #[cfg(unix)]
    std::os::unix::fs::OpenOptionsExt::mode(&mut options, 0o600);
    options.write(true).create_new(true).open(path).map(drop).map_err(failed)
}

fn inspect(save: &Connection) -> Result<(), StoreError> {
    let number = |pragma| save.pragma_query_value(None, pragma, |row| row.get::<_, i32>(0));
    let found = number("user_version")?.cast_unsigned() as usize;
    if found > MIGRATIONS.len() {
        return Err(StoreError::Newer { found, known: MIGRATIONS.len() });
    }
    let blank = number("schema_version")? == 0;
    if !blank && number("application_id")? != APPLICATION_ID {
        return Err(StoreError::Corrupt("it is not a Farstep save".into()));
    }
    let verdict: String = save.pragma_query_value(None, "quick_check", |row| row.get(0))?;
    if verdict == "ok" { Ok(()) } else { Err(StoreError::Corrupt(verdict.replace('\n', " "))) }
}

impl Disk for Sqlite {
    fn read(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        let mut select =
            self.connection()?.prepare_cached("SELECT * FROM characters WHERE name_key = ?")?;
        let mut rows = select.query([name.as_str()])?;
        rows.next()?.map(record).transpose()
    }

    fn write(&mut self, records: &mut dyn Iterator<Item = &Record>) -> Result<(), StoreError> {
        let transaction = self.connection()?.transaction()?;
        for Record { account, stance, health, sheet, teleblock, cooldowns, saved_at } in records {
            let (Credential::Key(digest) | Credential::Code(digest)) = account.credential;
            let mut insert = transaction.prepare_cached(
                "INSERT OR REPLACE INTO characters VALUES (?,?,?,?,?,?,?,?,?,?,?,?,?,?)",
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
                serde_json::to_string(sheet).map_err(failed)?,
                millis(*teleblock).cast_signed(),
                serde_json::to_string(cooldowns).map_err(failed)?,
                millis(saved_at.0).cast_signed(),
            ])?;
        }
        Ok(transaction.commit()?)
    }

    fn back_up(&mut self, path: &Path) -> Result<(), StoreError> {
        // Creating it first refuses to overwrite anything, the live save included.
        create_private(path)?;
        let copied = self.connection()?.backup(rusqlite::MAIN_DB, path, None::<fn(_)>);
        if copied.is_err() {
            _ = std::fs::remove_file(path);
        }
        Ok(copied?)
    }
}

fn record(row: &Row) -> Result<Record, StoreError> {
    let text = |column| row.get::<_, String>(column);
    let duration = |column| {
        row.get::<_, i64>(column).map(|ms| Duration::from_millis(ms.max(0).cast_unsigned()))
    };
    let digest = text("credential")?.parse().map_err(corrupt)?;
    Ok(Record {
        account: Account {
            name: text("name")?.parse().map_err(corrupt)?,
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
        sheet: serde_json::from_str(&text("sheet")?).map_err(corrupt)?,
        teleblock: duration("teleblock_ms")?,
        cooldowns: serde_json::from_str(&text("cooldowns")?).map_err(corrupt)?,
        saved_at: Timestamp(duration("saved_at_ms")?),
    })
}

fn failed(error: impl Display) -> StoreError {
    StoreError::Failed(error.to_string())
}

fn corrupt(error: impl Display) -> StoreError {
    StoreError::Corrupt(error.to_string())
}

impl From<rusqlite::Error> for StoreError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::DatabaseCorrupt | ErrorCode::NotADatabase) => corrupt(error),
            _ => failed(error),
        }
    }
}
