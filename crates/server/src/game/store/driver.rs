//! What stands behind a [`Store`](super::Store): a lone server's own disk, or a realm's database.

use std::{sync::Arc, time::Duration};

use farstep_shared::{
    game::name::{NameKey, PlayerName},
    teleport::Obstacle,
};

use super::record::{Record, StoreError};
use crate::game::play::{
    claim::{ClaimReason, HandoffState, Unavailable},
    gifts::Transfer,
};

/// Takes claims, saves and releases to where characters are kept. No call waits, except [`finish`](Self::finish).
pub trait StoreDriver: Send + Sync {
    fn claim(&self, name: PlayerName, reason: ClaimReason);

    fn save(&self, record: Record) -> SaveNumber;

    /// Saves a gift's giver and its receiver. Neither's saves are written without the other's until these are. Returns
    /// the number of the first.
    fn save_transfer(&self, transfer: &Transfer, records: [Record; 2]) -> SaveNumber;

    /// Answers [`Ack::Undone`]. The saves from now on no longer have the transfer.
    fn forget_transfer(&self, _: &Transfer) {}

    /// The release takes effect once the character's last save is written.
    fn release(&self, name: NameKey);

    /// What has been done since the last call.
    fn poll(&mut self) -> Vec<Ack>;

    fn backlog(&self) -> Arc<dyn Backlog>;

    /// Stops working by itself, and tries once to write what is left. It may be called again.
    fn finish(&mut self) -> Result<Finished, StoreError>;
}

/// Where a driver has left the last saves.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Finished {
    Written,
    /// They could not be written where they belong, and are safe in a file of their own.
    SetAside,
}

/// What a driver has yet to write, for any thread to look at.
pub trait Backlog: Send + Sync {
    /// The age of the oldest save that is not yet written.
    fn lag(&self) -> Duration;

    /// Why saves are not being written, if they are not.
    fn failure(&self) -> Option<StoreError>;

    fn unwritten(&self) -> Vec<Arc<Record>>;
}

/// Counts a store's saves.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub struct SaveNumber(u64);

impl SaveNumber {
    /// No save that is written has a number as high.
    pub const NEVER: Self = Self(u64::MAX);

    pub fn advance(&mut self) -> Self {
        self.0 += 1;
        *self
    }
}

#[derive(Debug)]
pub enum Ack {
    /// A claim is answered, with the character's newest save, written or not.
    Claimed(NameKey, Result<Option<Box<Fetched>>, Unavailable>),
    /// This save is written, and has overtaken any earlier ones of that character.
    Saved(NameKey, SaveNumber),
    Released(NameKey),
    /// A claim is answered with a copy, to be looked at and thrown away.
    Read(NameKey, Option<Box<Fetched>>),
    /// A claim is not answered, since the character has come back meanwhile.
    AskAgain(NameKey),
    /// Its crossing has failed, and the character is this world's again.
    TurnedBack(Box<Fetched>, Obstacle),
    /// Another world has the character now, and nothing more of it will be saved from here.
    Fenced(NameKey),
    /// A transfer will never be written. The driver takes it out of its characters' saves until it is told to forget it.
    Undone(Transfer),
}

#[derive(Clone, Debug)]
pub struct Fetched {
    pub record: Record,
    /// How long ago it was saved, if the driver has a clock of its own.
    pub age: Option<Duration>,
    pub handoff: Option<HandoffState>,
}
