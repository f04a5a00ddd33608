//! Keeps characters between visits, without ever making the simulation wait.
//!
//! A character is claimed, saved any number of times, and released. [`Store`] hands those to a
//! [`Keeper`], which acknowledges each. A lone server's keeper is here, with SQLite as its [`Backend`].
//! The other is a world's part in a realm. Whatever concerns the whole store goes to its [`Archive`].

mod archive;
mod backend;
mod census;
pub mod clock;
pub(super) mod deleting;
mod deletion;
mod document;
mod export;
pub(super) mod failing;
mod handle;
mod keeper;
mod lone;
mod queue;
mod record;
pub(super) mod ruling;
mod saved_sheet;
pub(super) mod saving;
pub mod sqlite;
pub(super) mod unsaved;
mod worker;
mod write_queue;

pub use archive::{Archive, Overruled};
pub use backend::Backend;
pub use census::{Census, Copied};
pub use deletion::Deletion;
pub use export::{DamagedRow, Export, Exported, Lineage, Visitor};
pub use handle::{Closing, Store};
pub use keeper::{Ack, Backlog, Fetched, Finished, Keeper, SaveNumber};
pub use queue::MOST_WAITING;
pub use record::{Record, StoreError};
pub use sqlite::{SAVE_FILE, Sqlite};
pub use write_queue::{QueuedSave, WriteQueue};
