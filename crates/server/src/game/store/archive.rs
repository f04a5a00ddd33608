//! What is done to a store as a whole, beside its claims and saves.

use std::{net::IpAddr, ops::Range, time::Duration};

use farstep_shared::game::name::{NameKey, PlayerName};
use thiserror::Error;

use super::{
    clock::Timestamp,
    deletion::Deletion,
    export::Export,
    history::{Entry, EntryNumber},
    record::StoreError,
};
use crate::game::play::{
    admin_actions::{ActionNumber, AdminAction, LoggedAction},
    parties::{PartyRow, PartyWrite, Revision},
};

/// Each call blocks, on any thread. A store that has a clock of its own ignores `now`.
pub trait Archive: Export {
    /// The name of every character. A store that itself refuses a name like another's gives none.
    fn names(&self) -> Result<Vec<PlayerName>, StoreError> {
        Ok(Vec::new())
    }

    /// The admin actions after this number, in order.
    fn admin_actions(
        &self,
        after: ActionNumber,
        now: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError>;

    /// Logs an admin action and, if it is a rename, renames the character, both or neither. That character is released.
    fn record_action(&self, action: &AdminAction, now: Timestamp) -> Result<(), ActionError>;

    /// Does all of a deletion or none. The character is released.
    fn delete(&self, deletion: &Deletion, now: Timestamp) -> Result<(), ActionError>;

    /// Removes what a deletion has left readable: its names in saves that were on their way, and its bytes on the disk.
    fn scrub(&self, deletion: &Deletion) -> Result<(), StoreError>;

    /// The parties that have been written after this revision, as they stood at one moment.
    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError>;

    /// Writes all of these as the next revision, if the latest is still `seen`. Returns whether it has.
    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError>;

    /// A character's latest entries with these numbers, the newest first.
    fn history(
        &self,
        _name: &NameKey,
        _numbers: Range<EntryNumber>,
        _most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        Ok(Vec::new())
    }

    /// Characters whose histories have a login from this address, with a number from `since` on.
    fn logged_in_from(
        &self,
        _address: IpAddr,
        _since: EntryNumber,
        _most: usize,
    ) -> Result<Vec<PlayerName>, StoreError> {
        Ok(Vec::new())
    }

    /// Deletes the entries below `horizon`, and those past [`MOST_ENTRIES`](super::history::MOST_ENTRIES), of the next
    /// `count` characters whose keys sort after `after`. Returns the last of those keys.
    fn prune_history(
        &self,
        _after: &str,
        _count: usize,
        _horizon: EntryNumber,
    ) -> Result<Option<String>, StoreError> {
        Ok(None)
    }

    /// How long other servers of this store take to hear of an admin action and save what it changes.
    fn propagation_time(&self) -> Duration {
        Duration::ZERO
    }

    /// Makes any check that opening the store has put off.
    fn finish_opening(&self) -> Result<(), StoreError> {
        Ok(())
    }

    /// Looks for damage that reading every row would not show.
    fn verify(&self) -> Result<(), StoreError> {
        Ok(())
    }

    /// Calls `back_up`, unless another server of this store is making a backup or has made one within `interval`.
    fn take_backup_turn(
        &self,
        _interval: Duration,
        back_up: &mut dyn FnMut() -> Result<(), StoreError>,
    ) -> Result<(), StoreError> {
        back_up()
    }
}

#[derive(Debug, Error)]
pub enum ActionError {
    #[error("the character is in use; try again")]
    InUse,
    #[error("another character has that name, or one that looks like it")]
    NameTaken,
    #[error("cannot save that: {0}")]
    Store(#[from] StoreError),
}
