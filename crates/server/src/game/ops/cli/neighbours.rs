use std::{
    fs,
    path::{Path, PathBuf},
};

use crate::game::store::sqlite::BACKUPS;

/// The plain files with this extension that lie beside a backup, and then those in a data folder's `backups`.
pub(super) fn neighbours(
    backup: &Path,
    data: Option<&Path>,
    extension: &str,
) -> impl Iterator<Item = PathBuf> {
    let beside = std::path::absolute(backup).unwrap_or(backup.into()).with_file_name("");
    let entries = [beside]
        .into_iter()
        .chain(data.map(|it| it.join(BACKUPS)))
        .flat_map(fs::read_dir)
        .flatten()
        .flatten();
    entries
        .map(|it| it.path())
        .filter(move |it| it.extension() == Some(extension.as_ref()) && it.is_file())
}
