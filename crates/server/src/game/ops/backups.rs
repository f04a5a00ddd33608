//! Copies of the save, made on request or by the clock.

mod folder;
mod job;
mod schedule;

pub use folder::BackupFolder;
pub(super) use job::back_up;
pub(super) use schedule::plugin;
