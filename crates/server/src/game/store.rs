//! Keeps characters between visits, without ever making the simulation wait.
//!
//! A character is claimed, saved any number of times, and released. [`Store`] hands those to a
//! [`Keeper`], which acknowledges each. A lone server's keeper is here, with SQLite as its [`Backend`].
//! The other is a world's part in a realm.

mod backend;
pub mod clock;
mod handle;
mod keeper;
mod lone;
mod queue;
pub(super) mod saving;
pub mod sqlite;
mod worker;

pub use backend::{Backend, Copier, Record, StoreError};
pub use handle::{Closing, Store};
pub use keeper::{Ack, Backlog, Fetched, Keeper, SaveNumber};
pub use queue::MOST_WAITING;
pub use sqlite::{SAVE_FILE, Sqlite};
