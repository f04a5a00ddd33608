//! Keeps characters between visits, without ever making the simulation wait.
//!
//! A character is claimed, saved any number of times, and released. [`Store`] queues those and
//! acknowledges each; a [`Backend`] does them. A new back end is one more file like `sqlite.rs`.

mod backend;
pub mod clock;
mod handle;
mod queue;
pub(super) mod saving;
mod sqlite;
mod worker;

pub use backend::{Backend, Copier, Record, StoreError};
pub use handle::{Closing, Store};
pub use queue::{Ack, Backlog, MOST_WAITING, SaveNumber};
pub use sqlite::{SAVE_FILE, Sqlite};
