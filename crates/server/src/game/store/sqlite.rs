//! The save of a lone server: one SQLite file in its data folder.

mod archive;
mod backend;
mod checked;
mod draft;
mod file;
mod history_rows;
mod keeping;
mod litter;
mod live;
mod origin;
mod party_rows;
mod replaced;
mod rows;
mod seal;
mod unsaved_files;

pub use backend::Sqlite;
pub use checked::{CheckedCopy, character_in, has_whole, origin_of};
pub use draft::write_new;
pub use file::{BACKUPS, FolderLock, SAVE_FILE, give_to_owner_of};
pub use keeping::{Kept, LaterSave};
pub use origin::Origin;
pub use replaced::keep as keep_replaced;
