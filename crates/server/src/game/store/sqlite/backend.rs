//! The live save, as a lone server's back end.

use std::{
    path::Path,
    sync::{Arc, Mutex},
};

use bevy::prelude::*;
use farstep_shared::game::name::NameKey;

use super::{
    archive::SaveArchive,
    live::{LiveSave, lock},
    rows,
    unsaved_files::UnsavedFiles,
};
use crate::game::store::{
    archive::Archive,
    backend::Backend,
    record::{Record, StoreError},
};

pub struct Sqlite {
    live: Arc<Mutex<LiveSave>>,
    unsaved: UnsavedFiles,
}

impl Sqlite {
    /// Opens the save in this folder, or starts one. A save that is refused is not written to.
    pub fn open(folder: &Path) -> Result<Self, StoreError> {
        let mut live = LiveSave::open(folder)?;
        let unsaved = UnsavedFiles::of(folder)?;
        let characters = unsaved.apply(&mut live.connection)?;
        unsaved.remove()?;
        if characters > 0 {
            info!(characters, "took up the play that the last stop could not save");
        }
        Ok(Self { live: Arc::new(live.into()), unsaved })
    }
}

/// The folder's lock is a claim on every name at once, so one name takes nothing more.
impl Backend for Sqlite {
    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        let found = rows::find(&lock(&self.live).connection, name.as_str());
        found.inspect_err(|cause| lock(&self.live).seal.note(cause))
    }

    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError> {
        let written: Result<(), StoreError> =
            lock(&self.live).write(|save| records.iter().try_for_each(|it| rows::write(save, it)));
        written.inspect_err(|cause| lock(&self.live).seal.note(cause))?;
        self.unsaved.withdraw();
        Ok(())
    }

    fn release(&mut self, _: &[&NameKey]) -> Result<(), StoreError> {
        Ok(())
    }

    fn maintain(&mut self) -> Result<(), StoreError> {
        lock(&self.live).maintain()
    }

    fn leave_unsaved(&mut self, records: &[&Record]) -> bool {
        let is_in_folder = self.unsaved.leave(records);
        is_in_folder && lock(&self.live).is_in_place()
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(SaveArchive(Arc::downgrade(&self.live)))
    }
}
