//! A file is written under a hidden name and then renamed, so a process that is killed may leave one behind.

use std::{fs, path::Path, time::Duration};

/// Clients share their data folder and write small files without its lock, so a new one may be in use.
const SETTLED: Duration = Duration::from_secs(10);

/// Removes such files from a folder. The caller must hold the data folder's lock.
pub(super) fn sweep(folder: &Path) {
    for file in fs::read_dir(folder).into_iter().flatten().flatten() {
        let name = file.file_name().into_string().unwrap_or_default();
        let Some((stem, random)) = name.split_at_checked(name.len().saturating_sub(6)) else {
            continue;
        };
        let age =
            file.metadata().and_then(|it| it.modified()).ok().and_then(|it| it.elapsed().ok());
        let is_save = stem.starts_with('.') && stem.ends_with(".db.");
        let is_small_file = stem == ".tmp" && age.is_some_and(|age| age > SETTLED);
        if (is_save || is_small_file) && random.bytes().all(|it| it.is_ascii_alphanumeric()) {
            _ = fs::remove_file(file.path());
        }
    }
}
