//! The live save, as an archive.

use std::{
    net::IpAddr,
    ops::Range,
    sync::{Arc, Mutex, Weak},
};

use farstep_shared::game::name::{NameKey, PlayerName};
use rusqlite::{Connection, ErrorCode};

use super::{
    file, history_rows,
    live::{LiveSave, lock},
    party_rows, rows,
};
use crate::game::{
    play::{
        admin_actions::{ActionNumber, AdminAction, LoggedAction},
        parties::{PartyRow, PartyWrite, Revision},
    },
    store::{
        archive::{ActionError, Archive},
        clock::Timestamp,
        deletion::Deletion,
        export::{Export, HistoryVisitor, Visitor},
        history::{Entry, EntryNumber},
        record::StoreError,
    },
};

/// It does not keep the save open.
pub(super) struct SaveArchive(pub Weak<Mutex<LiveSave>>);

impl SaveArchive {
    fn live(&self) -> Result<Arc<Mutex<LiveSave>>, StoreError> {
        self.0.upgrade().ok_or_else(|| StoreError::failed("the save has been closed"))
    }

    fn read<T>(
        &self,
        read: impl FnOnce(&Connection) -> Result<T, StoreError>,
    ) -> Result<T, StoreError> {
        let live = self.live()?;
        let reader = lock(&live).reader()?;
        let outcome = match reader {
            Some(reader) => read(&reader),
            None => read(&lock(&live).connection),
        };
        outcome.inspect_err(|cause| lock(&live).seal.note(cause))
    }
}

impl Export for SaveArchive {
    fn export(&self, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        self.read(|save| rows::export(save, now, visit))
    }

    fn export_history(&self, visit: HistoryVisitor) -> Result<(), StoreError> {
        self.read(|save| history_rows::export(save, visit))
    }
}

impl Archive for SaveArchive {
    fn names(&self) -> Result<Vec<PlayerName>, StoreError> {
        self.read(rows::names)
    }

    fn admin_actions(
        &self,
        after: ActionNumber,
        now: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        self.read(|save| rows::admin_actions(save, after, now))
    }

    fn record_action(&self, action: &AdminAction, now: Timestamp) -> Result<(), ActionError> {
        lock(&*self.live()?).write(|save| {
            if let AdminAction::Rename { old, new } = action {
                save.execute(
                    "UPDATE characters SET name_key = ?, record = json_set(record, '$.name', ?) WHERE name_key = ?",
                    [new.key().as_str(), new.as_str(), old.key().as_str()],
                )?;
                history_rows::rename(save, &old.key(), &new.key())?;
            }
            Ok(rows::log(save, action, now)?)
        })
    }

    fn delete(&self, deletion: &Deletion, now: Timestamp) -> Result<(), ActionError> {
        lock(&*self.live()?).write(|save| {
            rows::delete(save, deletion)?;
            Ok(deletion.admin_actions.iter().try_for_each(|action| rows::log(save, action, now))?)
        })
    }

    fn scrub(&self, deletion: &Deletion) -> Result<(), StoreError> {
        let live = self.live()?;
        let mut live = lock(&live);
        live.write(|save| rows::clear_names(save, deletion))?;
        live.scrub()
    }

    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
        self.read(|save| party_rows::since(save, after))
    }

    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError> {
        let mut is_current = false;
        lock(&*self.live()?).write(|save| {
            is_current = party_rows::revision(save)? == seen;
            if is_current { party_rows::write(save, writes) } else { Ok(()) }
        })?;
        Ok(is_current)
    }

    fn history(
        &self,
        name: &NameKey,
        numbers: Range<EntryNumber>,
        most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        self.read(|save| history_rows::latest(save, name, numbers, most))
    }

    fn logged_in_from(
        &self,
        address: IpAddr,
        since: EntryNumber,
        most: usize,
    ) -> Result<Vec<PlayerName>, StoreError> {
        self.read(|save| history_rows::logged_in_from(save, address, since, most))
    }

    fn prune_history(
        &self,
        after: &str,
        count: usize,
        horizon: EntryNumber,
    ) -> Result<Option<String>, StoreError> {
        let mut last = None;
        lock(&*self.live()?)
            .write(|save| history_rows::prune(save, after, count, horizon).map(|it| last = it))?;
        Ok(last)
    }

    fn finish_opening(&self) -> Result<(), StoreError> {
        let is_checked = lock(&*self.live()?).is_checked;
        if is_checked { Ok(()) } else { self.read(|save| file::check(save, "quick_check")) }
    }

    fn verify(&self) -> Result<(), StoreError> {
        self.read(|save| file::check(save, "integrity_check"))
    }
}

impl From<rusqlite::Error> for ActionError {
    fn from(error: rusqlite::Error) -> Self {
        match error.sqlite_error_code() {
            Some(ErrorCode::ConstraintViolation) => Self::NameTaken,
            _ => Self::Store(error.into()),
        }
    }
}
