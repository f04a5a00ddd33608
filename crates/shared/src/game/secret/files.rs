//! Files that only their owner can read, and that a crash never leaves half written.

use std::{
    fs::{DirBuilder, File},
    io::{self, Write},
    path::Path,
};

use tempfile::NamedTempFile;

/// Creates a folder, and any missing above it, that only its owner can enter.
pub fn create_private_dir(path: &Path) -> io::Result<()> {
    let is_missing = |folder: &&Path| !folder.as_os_str().is_empty() && !folder.exists();
    let missing: Vec<_> = path.ancestors().take_while(is_missing).collect();
    let mut builder = DirBuilder::new();
    #[cfg(unix)]
    std::os::unix::fs::DirBuilderExt::mode(&mut builder, 0o700);
    builder.recursive(true).create(path)?;
    #[cfg(windows)]
    if let Some(outermost) = missing.last() {
        super::access::make_private(outermost);
    }
    missing.into_iter().try_for_each(sync_folder_of)
}

/// Replaces a file that only its owner can read. A crash leaves the old file or the new one.
pub fn write_private(path: &Path, text: &str) -> io::Result<()> {
    draft(path, text)?.persist(path)?;
    sync_folder_of(path)
}

/// Makes such a file unless it exists. Of several processes that try at once, one succeeds, so read
/// the file afterwards to learn what it holds.
pub fn write_private_once(path: &Path, text: &str) -> io::Result<()> {
    match draft(path, text)?.persist_noclobber(path) {
        Err(failure) if failure.error.kind() != io::ErrorKind::AlreadyExists => Err(failure.error),
        _ => sync_folder_of(path),
    }
}

/// Makes the creation, renaming or removal of a file outlast a power cut.
pub fn sync_folder_of(path: &Path) -> io::Result<()> {
    use io::ErrorKind::{InvalidInput, PermissionDenied, Unsupported};
    match File::open(folder_of(path)).and_then(|folder| folder.sync_all()) {
        // Windows opens no folder as a file, and some file systems cannot sync one.
        Err(why) if matches!(why.kind(), InvalidInput | PermissionDenied | Unsupported) => Ok(()),
        synced => synced,
    }
}

fn folder_of(path: &Path) -> &Path {
    path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."))
}

fn draft(path: &Path, text: &str) -> io::Result<NamedTempFile> {
    let folder = folder_of(path);
    create_private_dir(folder)?;
    let mut file = NamedTempFile::new_in(folder)?;
    #[cfg(windows)]
    super::access::make_private(file.path());
    file.write_all(text.as_bytes())?;
    file.as_file().sync_all()?;
    Ok(file)
}
