//! The folder `replaced`, which keeps each file that another has taken the place of. Nothing in it is ever removed.

use std::{
    fs::{self, File},
    io,
    path::{Path, PathBuf},
};

use farstep_shared::game::secret;
use tempfile::TempDir;

use super::file;
use crate::game::store::clock::WallClock;

/// Keeps those of these files that exist in a new folder under a data folder's `replaced`, and returns that.
pub fn keep(
    folder: &Path,
    files: impl IntoIterator<Item = PathBuf>,
) -> io::Result<Option<PathBuf>> {
    let files: Vec<_> = files.into_iter().filter(|file| file.exists()).collect();
    if files.is_empty() {
        return Ok(None);
    }
    let (replaced, prefix) = (folder.join("replaced"), format!("{}-", WallClock::system().now()));
    secret::create_private_dir(&replaced)?;
    file::give_to_owner_of(folder, &replaced);
    let kept = TempDir::with_prefix_in(prefix, &replaced)?;
    for file in files {
        let mut copy = atomic_write_file::AtomicWriteFile::open(
            kept.path().join(file.file_name().unwrap_or_default()),
        )?;
        copy.set_permissions(fs::metadata(&file)?.permissions())?;
        io::copy(&mut File::open(file)?, copy.as_file_mut())?;
        copy.commit()?;
    }
    secret::sync_folder_of(kept.path())?;
    Ok(Some(kept.keep()))
}
