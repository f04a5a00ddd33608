//! Keeps characters between visits, without ever making the simulation wait.
//!
//! A character is claimed, saved any number of times, and released. [`Store`] hands those to a
//! [`StoreDriver`], which acknowledges each. A lone server's driver is here, with SQLite as its [`Backend`], or in a
//! browser a [`JsonSave`].
//! The other is a world's part in a realm. Whatever concerns the whole store goes to its [`Archive`].

pub mod acks;
pub(super) mod admin_log;
mod archive;
mod backend;
mod census;
pub(super) mod chronicle;
pub mod clock;
#[cfg(not(target_family = "wasm"))]
mod copying;
pub(super) mod deleting;
mod deletion;
mod document;
mod driver;
mod export;
pub(super) mod failing;
pub(super) mod gifts;
mod handle;
pub mod history;
mod json_save;
mod lone;
pub(super) mod parties;
mod party_table;
pub(super) mod pruning;
mod queue;
mod record;
mod saved_sheet;
pub mod saving;
#[cfg(not(target_family = "wasm"))]
pub mod sqlite;
#[cfg(not(target_family = "wasm"))]
pub(super) mod unsaved;
mod worker;
mod write_queue;

pub use archive::{ActionError, Archive};
pub use backend::Backend;
pub use census::Census;
#[cfg(not(target_family = "wasm"))]
pub use copying::Copied;
pub use deletion::Deletion;
pub use driver::{Ack, Backlog, Fetched, Finished, SaveNumber, StoreDriver};
pub use export::{DamagedRow, Export, Exported, HistoryVisitor, Lineage, Visitor};
pub use handle::{Closing, Store};
pub use json_save::{JsonSave, SavedCharacters};
pub use party_table::PartyTable;
pub use queue::MOST_WAITING;
pub use record::{Record, StoreError};
#[cfg(not(target_family = "wasm"))]
pub use sqlite::{SAVE_FILE, Sqlite};
pub use write_queue::{QueuedSave, WriteQueue};
