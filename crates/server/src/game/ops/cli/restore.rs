use std::{error::Error, path::PathBuf};

use bevy::prelude::*;
use farstep_shared::game::console::STDOUT;

use super::data;
use crate::game::{
    realm::joining,
    store::{StoreError, sqlite::CheckedCopy},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A backup or a farstep.db, of any version. It is left as it is
    file: PathBuf,
    /// The data folder to restore it into [default: `server` in the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("cannot restore {}, so nothing has changed: {}", .0.display(), fault_of(.1))]
    Backup(PathBuf, StoreError),
    #[error("a server is running in {}. Stop it first", .0.display())]
    Running(PathBuf),
    #[error("cannot restore into {}: {}", .0.display(), .1)]
    Folder(PathBuf, StoreError),
}

/// Without the advice to restore a backup.
fn fault_of(backup: &StoreError) -> String {
    match backup {
        StoreError::Emptied => "it is empty".into(),
        StoreError::Corrupt(cause) => format!("it is corrupt: {cause}"),
        other => other.to_string(),
    }
}

pub(super) fn run(Options { file, data }: Options) -> Result<(), Box<dyn Error>> {
    let data = data::folder(data)?;
    let copy = CheckedCopy::of(&file).map_err(|cause| RestoreError::Backup(file.clone(), cause))?;
    let kept = copy.install(&data).map_err(|cause| match cause {
        StoreError::InUse => RestoreError::Running(data.clone()),
        cause => RestoreError::Folder(data.clone(), cause),
    })?;
    info!(command = "restore", ?file, ?data, "operator");
    STDOUT.print(&format!("Characters restored: {}.", copy.save.records.len()));
    if let Some(kept) = kept {
        STDOUT.print(&format!("The save that this replaces is kept in {}.", kept.display()));
    }
    if joining::has_been_a_world(&data) {
        warn!(
            "a world does not use this save; to restore a realm, `import` it into an empty database"
        );
    }
    Ok(())
}
