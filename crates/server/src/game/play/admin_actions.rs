//! What operators have decided that belongs to no one character's save.
//!
//! Admin actions are kept as a numbered log, which every world of a realm reads in the same order.

mod in_force;
mod log;

pub use in_force::{AdminActions, OpenReport};
pub use log::{ActionNumber, AdminAction, LoggedAction, Tombstone};
