//! The file in which a server that cannot save leaves its last saves for its next start.

use std::{fs, io, path::Path};

use bevy::prelude::*;
use farstep_shared::game::secret;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::record::{Record, StoreError};

/// A later version reads the file, so a field may be added, with a default, and none may change.
#[derive(Serialize, Deserialize)]
pub struct Unsaved<Claims = ()> {
    pub characters: Vec<Record>,
    /// What a realm needs in order to tell whether each save may still be written.
    pub claims: Claims,
}

impl<Claims: Serialize + DeserializeOwned> Unsaved<Claims> {
    /// The file is on the disk when this returns.
    pub fn write(&self, file: &Path) -> Result<(), StoreError> {
        secret::write_private(file, &serde_json::to_string(self).map_err(StoreError::failed)?)?;
        warn!(?file, characters = self.characters.len(), "unsaved play is kept for the next start");
        Ok(())
    }

    pub fn read(file: &Path) -> Result<Self, StoreError> {
        serde_json::from_slice(&fs::read(file)?).map_err(StoreError::failed)
    }
}

/// A power cut does not bring the file back, to be applied over later play.
pub fn remove(file: &Path) -> io::Result<()> {
    fs::remove_file(file).and_then(|()| secret::sync_folder_of(file))
}
