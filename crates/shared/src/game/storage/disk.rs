//! Storage in files.

pub use std::fs::{read, read_to_string, remove_file as remove, rename};
use std::{fs, path::Path, time::SystemTime};

pub use crate::game::secret::{
    create_private_dir as create_folder, write_private as write, write_private_once as write_once,
};

pub fn exists(path: &Path) -> bool {
    path.exists()
}

pub fn modified(path: &Path) -> Option<SystemTime> {
    fs::metadata(path).and_then(|it| it.modified()).ok()
}

/// The names of a folder's entries, in order. A folder that is missing has none.
pub fn names_in(folder: &Path) -> impl Iterator<Item = String> + use<> {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let mut names: Vec<_> = entries.filter_map(|it| it.file_name().into_string().ok()).collect();
    names.sort();
    names.into_iter()
}
