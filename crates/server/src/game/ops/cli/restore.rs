//! `restore`: a backup becomes a stopped server's save.

mod key;

use std::{error::Error, path::PathBuf};

use bevy::prelude::*;
use farstep_shared::game::console::STDOUT;
use key::Keys;

use super::{data, later};
use crate::game::{
    realm::joining,
    store::{
        Export, Exported, SAVE_FILE, StoreError,
        sqlite::{CheckedCopy, FolderLock, LaterSave},
    },
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A backup or a farstep.db, of any version. It is left as it is
    file: PathBuf,
    /// The data folder to restore it into [default: `server` in the platform's data folder]
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Let bans, mutes, voided keys and deletions go back too
    #[arg(long)]
    exactly: bool,
    /// Do without the key that the backup was made with. Every player must then start once with --trust
    #[arg(long)]
    new_key: bool,
}

#[derive(Debug, thiserror::Error)]
enum RestoreError {
    #[error("cannot restore {}, so nothing has changed: {}", .0.display(), fault_of(.1))]
    Backup(PathBuf, StoreError),
    #[error("a server is running in {}. Stop it first", .0.display())]
    Running(PathBuf),
    #[error("cannot restore into {}: {}", .0.display(), .1)]
    Folder(PathBuf, StoreError),
    #[error(
        "there is no server.key beside {} or in {}, so nothing has changed. Players have pinned that key, and \
         would be locked out. Put it in either place or, to go on with a new one, give --new-key",
        .0.display(), .1.display()
    )]
    NoKey(PathBuf, PathBuf),
    #[error(
        "{} has only the characters whose saves were waiting, and the save to add them to cannot be read: {}. \
         Restore a whole backup first", .0.display(), fault_of(.1)
    )]
    Partial(PathBuf, StoreError),
}

/// Words a fault without the usual advice to restore a backup.
fn fault_of(backup: &StoreError) -> String {
    match backup {
        StoreError::Emptied => "it is empty".into(),
        StoreError::Corrupt(cause) => format!("it is corrupt: {cause}"),
        other => other.to_string(),
    }
}

pub(super) fn run(Options { file, data, exactly, new_key }: Options) -> Result<(), Box<dyn Error>> {
    let data = data::folder(data)?;
    let in_folder = |cause| match cause {
        StoreError::InUse => RestoreError::Running(data.clone()),
        cause => RestoreError::Folder(data.clone(), cause),
    };
    let mut copy =
        CheckedCopy::of(&file).map_err(|cause| RestoreError::Backup(file.clone(), cause))?;
    let keys = Keys::find(&file, copy.origin, &data);
    if keys.are_missing() && !new_key {
        return Err(RestoreError::NoKey(file, data).into());
    }
    let lock = FolderLock::take(&data).map_err(in_folder)?;
    let has_save = data.join(SAVE_FILE).exists();
    if copy.origin.is_partial && has_save {
        let mut whole = CheckedCopy::of_locked(&data, &lock)
            .map_err(|cause| RestoreError::Partial(file.clone(), cause))?;
        whole.overlay(&copy).map_err(in_folder)?;
        copy = whole;
    }

    let current = LaterSave::in_folder(&data);
    let is_same_world = current.as_ref().ok().map(|it| it.origin.lineage == copy.origin.lineage);
    let mut report = Vec::new();
    if !exactly {
        let damage =
            current.as_ref().map_or_else(Some, |it| it.damage.as_ref()).filter(|_| has_save);
        report.extend(damage.map(|cause| {
            format!(
                "The save that this replaces cannot all be read ({}), so check `bans`.",
                fault_of(cause)
            )
        }));
        // Without a sound save of the same world, its latest backup is what knows most.
        let latest = (damage.is_some() || is_same_world != Some(true))
            .then(|| later::latest_backup(&file, copy.origin, Some(&data)))
            .flatten();
        let saves = latest.iter().chain(current.as_ref().ok());
        report.extend(later::keep(saves, &mut copy).map_err(in_folder)?);
    }

    let characters = count(&copy).map_err(in_folder)?;
    report.extend(keys.install(&data, is_same_world, new_key).map_err(|it| in_folder(it.into()))?);
    let replaced = copy.install(&data, &lock).map_err(in_folder)?;
    info!(command = "restore", ?file, ?data, exactly, "operator");
    STDOUT.print(&format!("Characters restored: {characters}."));
    if copy.origin.is_partial {
        STDOUT.print("The backup is partial: it has only the characters whose saves were waiting.");
    }
    report.iter().for_each(|line| STDOUT.print(line));
    if let Some(replaced) = replaced {
        STDOUT.print(&format!("The save that this replaces is kept in {}.", replaced.display()));
    }
    if joining::has_been_a_world(&data) {
        warn!(
            "a world does not use this save; to restore a realm, `import` it into an empty database"
        );
    }
    Ok(())
}

/// Counts the sound characters, and logs each damaged one.
fn count(copy: &CheckedCopy) -> Result<usize, StoreError> {
    let mut characters = 0;
    copy.export(default(), &mut |item| {
        match item {
            Exported::Character(..) => characters += 1,
            Exported::Damaged(row) => row.log(),
            Exported::Lineage(_)
            | Exported::AdminAction(..)
            | Exported::Party(..)
            | Exported::History(_) => (),
        }
        Ok(())
    })?;
    Ok(characters)
}
