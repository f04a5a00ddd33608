//! One backup: checking the save, copying it, and saying what was found.

use std::{
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use farstep_shared::game::{console::Answer, secret::Digest};
use serde_json::json;

use super::folder::BackupFolder;
use crate::game::{
    ops::metrics::Metrics,
    play::roster::Played,
    store::{Archive, Census, Copied, Store, StoreError, clock::WallClock, saving::SaveNow},
};

/// All that another thread needs to make a backup.
pub(super) struct Job {
    pub archive: Arc<dyn Archive>,
    census: Census,
    key: Option<Digest>,
    metrics: Metrics,
}

pub struct Backup {
    pub(super) copied: Copied,
    /// What is wrong with the save, though it could be copied.
    damage: Option<StoreError>,
}

impl Job {
    pub fn new(world: &World) -> Self {
        let (store, now) = (world.resource::<Store>(), world.resource::<WallClock>().now());
        let key = world.get_resource::<BackupFolder>().and_then(BackupFolder::key_digest);
        let metrics = world.resource::<Metrics>().clone();
        Self { archive: store.archive(), census: store.census(now), key, metrics }
    }

    /// Makes a backup of every character, or fails.
    pub fn copy(&self, path: &Path) -> Result<Backup, StoreError> {
        self.checked(self.census.copy(path, self.key))
    }

    fn checked(&self, copied: Result<Copied, StoreError>) -> Result<Backup, StoreError> {
        let failure = copied.as_ref().map_or_else(Some, |it| it.shortfall.as_ref()).cloned();
        let is_damage = |it: &StoreError| matches!(it, StoreError::Corrupt(_));
        let damage =
            failure.filter(is_damage).or_else(|| self.archive.verify().err().filter(is_damage));
        self.metrics.note_damage(damage.is_some());
        if let Some(cause) = &damage {
            error!(%cause, "the save is damaged");
        }
        Ok(Backup { copied: copied?, damage })
    }
}

impl Backup {
    pub fn answer(&self, file: &Path) -> Answer {
        let (Copied { characters, damaged, shortfall }, file) =
            (&self.copied, file.display().to_string());
        let fields = json!({ "file": file, "characters": characters, "damaged": damaged, "partial": shortfall.is_some() });
        let answer = Answer::new(format!("Backed up to {file}."), fields);
        match (shortfall, &self.damage) {
            (Some(cause), _) => answer.with_warning(format!(
                "it has only the characters whose saves were waiting ({characters}), since the rest cannot be read: {cause}"
            )),
            (_, Some(cause)) => {
                answer.with_warning(format!("the backup is sound, but the live save is not: {cause}"))
            }
            _ if damaged.is_empty() => answer,
            _ => answer.with_warning(format!("damaged, and set aside in it: {}", damaged.join(", "))),
        }
    }
}

/// Copies everything as it is at this moment or, if the store cannot be read, the saves that are waiting for it.
/// `done` is called on another thread, even if the server stops meanwhile.
pub fn back_up(
    world: &mut World,
    path: PathBuf,
    done: impl FnOnce(PathBuf, Result<Backup, StoreError>) + Send + 'static,
) {
    for character in world.query_filtered::<Entity, With<Played>>().iter(world).collect::<Vec<_>>()
    {
        world.trigger(SaveNow(character));
    }
    let job = Job::new(world);
    let work = move || {
        let outcome = job.checked(job.census.rescue(&path, job.key));
        done(path, outcome);
    };
    world.resource_mut::<Store>().job(work, |_, ()| ());
}
