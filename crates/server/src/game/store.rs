//! Keeps characters between visits, without ever making the simulation wait.
//!
//! A character is claimed, saved any number of times, and released. [`Store`] hands those to a
//! [`Keeper`], which acknowledges each. A lone server's keeper is here, with SQLite as its [`Backend`].
//! The other is a world's part in a realm. Whatever concerns the whole store goes to its [`Archive`].

mod archive;
mod backend;
pub mod clock;
mod handle;
mod keeper;
mod lone;
mod queue;
mod record;
pub(super) mod ruling;
mod saved_sheet;
pub(super) mod saving;
pub mod sqlite;
mod worker;

pub use archive::{Archive, Census, Overruled, Save};
pub use backend::Backend;
pub use handle::{Closing, Store};
pub use keeper::{Ack, Backlog, Fetched, Keeper, SaveNumber};
pub use queue::MOST_WAITING;
pub use record::{Record, StoreError};
pub use sqlite::{SAVE_FILE, Sqlite};
