//! `import`: a save or a backup goes into a realm's database.

use std::{error::Error, path::PathBuf};

use bevy::prelude::*;
use farstep_shared::game::console::STDOUT;

use super::{
    later,
    realm::{DatabaseFlag, RealmError},
};
use crate::game::{
    realm::postgres::{self, ImportError, Imported},
    store::{DamagedRow, StoreError, sqlite::CheckedCopy},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// A farstep.db or a backup, of any version. It is left as it is
    file: PathBuf,
    #[command(flatten)]
    database: DatabaseFlag,
    /// Leave out the bans, mutes, voided keys and deletions that a later backup beside it has
    #[arg(long)]
    exactly: bool,
}

#[derive(Debug, thiserror::Error)]
enum CannotImport {
    #[error("cannot import {}: {}", .0.display(), .1)]
    File(PathBuf, StoreError),
    #[error("cannot import into {0}: {1}")]
    Database(String, ImportError),
}

/// The file is read whole before the database is touched.
pub(super) fn run(Options { file, database, exactly }: Options) -> Result<(), Box<dyn Error>> {
    let url = database.url()?.ok_or(RealmError::NoDatabase)?;
    let unreadable = |cause| CannotImport::File(file.clone(), cause);
    let mut save = CheckedCopy::of(&file).map_err(unreadable)?;
    // A partial backup is added to a realm that has its own moderation still.
    let is_whole = !save.origin.is_partial;
    let latest = (is_whole && !exactly).then(|| later::latest_backup(&file, save.origin, None));
    let kept = later::keep(&latest.flatten(), &mut save).map_err(unreadable)?;

    let Imported { characters, damaged, passed_over } = postgres::import(&url, &save)
        .map_err(|cause| CannotImport::Database(url.to_string(), cause))?;
    damaged.iter().for_each(DamagedRow::log);
    info!(command = "import", ?file, database = %url, exactly, "operator");
    STDOUT.print(&format!("Characters imported: {characters}."));
    kept.iter().for_each(|line| STDOUT.print(line));
    if passed_over > 0 {
        STDOUT.print(&format!(
            "Passed over, as they are in a world or have been saved or deleted since: {passed_over}."
        ));
    }
    if is_whole {
        STDOUT.print(
            "Give every world the old server's server.key, or its tls.key. Players' games keep their \
             secrets by that key's fingerprint, and cannot open their characters under another.",
        );
    }
    Ok(())
}
