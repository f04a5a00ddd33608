//! Where a lone server leaves the play that it could not save, and how its next start puts that into the save.

use std::{
    env, fs, io,
    path::{Path, PathBuf},
};

use farstep_shared::game::secret::Digest;
use rusqlite::Connection;

use super::rows;
use crate::game::store::{
    record::{Record, StoreError},
    unsaved::{self, Unsaved},
};

const UNSAVED_FILE: &str = "unsaved.json";

pub(super) struct UnsavedFiles {
    folder: PathBuf,
    in_folder: PathBuf,
    /// In the system's temporary folder, for when the data folder's disk has no room at all.
    elsewhere: PathBuf,
    is_left_elsewhere: bool,
}

impl UnsavedFiles {
    pub fn of(folder: &Path) -> io::Result<Self> {
        let name = Digest::of(fs::canonicalize(folder)?.as_os_str().as_encoded_bytes());
        Ok(Self {
            folder: folder.into(),
            in_folder: folder.join(UNSAVED_FILE),
            elsewhere: env::temp_dir().join(format!("farstep-{name}-{UNSAVED_FILE}")),
            is_left_elsewhere: false,
        })
    }

    /// Returns whether the saves are in the data folder. The temporary folder may be emptied before the next start.
    pub fn leave(&mut self, records: &[&Record]) -> bool {
        let unsaved =
            Unsaved { characters: records.iter().copied().cloned().collect(), claims: () };
        let write = |file: &Path| unsaved.write(file).is_ok();
        let is_in_folder = self.in_folder.exists() || write(&self.in_folder);
        self.is_left_elsewhere = self.is_left_elsewhere || !is_in_folder && write(&self.elsewhere);
        is_in_folder
    }

    /// Removes the file in the temporary folder, once the saves have been written after all.
    pub fn withdraw(&mut self) {
        if std::mem::take(&mut self.is_left_elsewhere) {
            _ = self.remove();
        }
    }

    /// The files that are there.
    pub fn files(&self) -> Vec<PathBuf> {
        let elsewhere = is_trusted(&self.elsewhere, &self.folder).then(|| self.elsewhere.clone());
        elsewhere
            .into_iter()
            .chain(self.in_folder.exists().then(|| self.in_folder.clone()))
            .collect()
    }

    /// Returns how many characters it has written.
    pub fn apply(&self, save: &mut Connection) -> Result<usize, StoreError> {
        let mut total = 0;
        for file in self.files() {
            let apply = |save: &mut Connection| -> Result<usize, StoreError> {
                let (save, mut characters) = (save.transaction()?, 0);
                for record in Unsaved::<()>::read(&file)?.characters {
                    // A start with another temporary folder has missed the file in this one, and may have saved since.
                    let saved =
                        rows::find(&save, record.account.name.key().as_str()).ok().flatten();
                    let is_stale = saved.is_some_and(|saved| saved.saved_at > record.saved_at);
                    if !(is_stale && file == self.elsewhere) {
                        rows::write(&save, &record)?;
                        characters += 1;
                    }
                }
                save.commit()?;
                Ok(characters)
            };
            total += apply(save).map_err(|cause| {
                let file = file.display();
                StoreError::failed(format!("cannot take up the unsaved play in {file}: {cause}. To start without it, move it away"))
            })?;
        }
        Ok(total)
    }

    pub fn remove(&self) -> io::Result<()> {
        self.files().iter().try_for_each(|file| unsaved::remove(file))
    }
}

/// Anyone may write to the temporary folder, so the file must belong to root or to the data folder's owner.
#[cfg(unix)]
fn is_trusted(file: &Path, folder: &Path) -> bool {
    use std::os::unix::fs::MetadataExt;
    let (Ok(file), Ok(folder)) = (file.symlink_metadata(), folder.metadata()) else { return false };
    file.is_file() && [0, folder.uid()].contains(&file.uid())
}

/// Each user has a temporary folder of their own.
#[cfg(not(unix))]
fn is_trusted(file: &Path, _: &Path) -> bool {
    file.is_file()
}
