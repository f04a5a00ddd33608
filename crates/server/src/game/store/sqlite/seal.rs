//! A note that a server has closed a large save in good order.
//!
//! Checking a save reads all of it. One that is just as its server left it can have been damaged only by the disk, as it
//! could be at any time while it is open. So it is checked beside play, and any other save before it.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::UNIX_EPOCH,
};

use super::file::{self, beside};
use crate::game::store::record::StoreError;

/// A smaller save takes only milliseconds to check.
const SMALLEST_SEALED: u64 = 4 << 20;

/// Dropping it seals the save, so it must outlive the connection.
pub(super) struct Seal {
    save: PathBuf,
    /// Whether the save has been found damaged, which leaves it unsealed for the next start to refuse.
    is_void: bool,
}

impl Seal {
    /// Whether a save has been neither opened nor changed since it was sealed.
    pub fn is_intact(save: &Path) -> bool {
        stamp(save).is_some_and(|now| fs::read_to_string(path(save)).is_ok_and(|then| then == now))
    }

    /// For a save that has been opened. A crash from now on leaves no seal.
    pub fn open(save: &Path) -> io::Result<Self> {
        file::remove_if_there(&path(save))?;
        Ok(Self { save: save.into(), is_void: false })
    }

    /// Voids the seal if a read or a write has failed because the save is corrupt.
    pub fn note(&mut self, failure: &StoreError) {
        self.is_void |= matches!(failure, StoreError::Corrupt(_));
    }
}

/// A seal that cannot be written costs only time.
impl Drop for Seal {
    fn drop(&mut self) {
        if let Some(stamp) = stamp(&self.save).filter(|_| !self.is_void) {
            _ = fs::write(path(&self.save), stamp);
        }
    }
}

fn path(save: &Path) -> PathBuf {
    beside(save, "-seal")
}

/// The size and the time of a large save that has nothing in a log or a journal.
fn stamp(save: &Path) -> Option<String> {
    let has = |ending| fs::metadata(beside(save, ending)).is_ok_and(|it| it.len() > 0);
    let file = fs::metadata(save).ok().filter(|it| it.len() >= SMALLEST_SEALED)?;
    let changed = file.modified().ok()?.duration_since(UNIX_EPOCH).ok()?;
    (!has("-wal") && !has("-journal")).then(|| format!("{} {}\n", file.len(), changed.as_nanos()))
}
