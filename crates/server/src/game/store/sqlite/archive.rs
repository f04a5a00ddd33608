use std::{
    path::{Path, PathBuf},
    time::Duration,
};

use rusqlite::{
    Connection, ErrorCode, OpenFlags,
    backup::{Backup, StepResult},
};

use super::{file, rows};
use crate::game::{
    play::rulings::{LoggedRuling, Ruling, RulingNumber},
    store::{
        archive::{Archive, Overruled},
        clock::Timestamp,
        record::{Record, StoreError},
    },
};

/// Each call has a connection of its own. In write-ahead mode, a reader holds up no writer.
pub(super) struct SaveFile(pub PathBuf);

impl SaveFile {
    fn read(&self) -> rusqlite::Result<Connection> {
        Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_ONLY)
    }
}

impl Archive for SaveFile {
    fn copy(&self, path: &Path, newer: &[&Record]) -> Result<(), StoreError> {
        file::create_whole(path, |copy| {
            // All in one step, since a write between two steps would start it again.
            match Backup::new(&self.read()?, copy)?.step(-1)? {
                StepResult::Done => (),
                _ => return Err(StoreError::failed("the save is locked by another program")),
            }
            rows::write(copy, newer)
        })
    }

    fn scan(
        &self,
        now: Timestamp,
        visit: &mut dyn FnMut(Record, Duration),
    ) -> Result<(), StoreError> {
        let save = self.read()?;
        let mut select = save.prepare("SELECT * FROM characters")?;
        let mut found = select.query([])?;
        while let Some(row) = found.next()? {
            if let Ok(record) = rows::record(row) {
                let age = now.0.saturating_sub(record.saved_at.0);
                visit(record, age);
            }
        }
        Ok(())
    }

    fn rulings(
        &self,
        after: RulingNumber,
        now: Timestamp,
    ) -> Result<Vec<LoggedRuling>, StoreError> {
        rows::rulings(&self.read()?, after, now)
    }

    fn rule(&self, ruling: &Ruling, now: Timestamp) -> Result<(), Overruled> {
        let mut save = Connection::open_with_flags(&self.0, OpenFlags::SQLITE_OPEN_READ_WRITE)?;
        file::make_durable(&save)?;
        let transaction = save.transaction()?;
        match ruling {
            Ruling::Rename { old, new } => transaction.execute(
                "UPDATE characters SET name_key = ?, name = ? WHERE name_key = ?",
                [new.key().as_str(), new.as_str(), old.key().as_str()],
            )?,
            Ruling::Delete(name) => transaction
                .execute("DELETE FROM characters WHERE name_key = ?", [name.key().as_str()])?,
            _ => 0,
        };
        rows::log(&transaction, ruling, now)?;
        Ok(transaction.commit()?)
    }
}

impl From<rusqlite::Error> for Overruled {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::ConstraintViolation) => Self::NameTaken,
            _ => Self::Store(error.into()),
        }
    }
}
