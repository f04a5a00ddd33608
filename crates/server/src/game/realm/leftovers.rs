//! The saves that a world could not write before it stopped. They wait in its data folder for its next
//! start, and are then handed in under the old run's claims, so one that has been claimed since is left alone.

use std::{
    collections::BTreeMap,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::name::{NameKey, PlayerName};
use serde::{Deserialize, Serialize};

use super::database::{
    Batch, Database, Epoch, Pact, Reply, Request, RunId, Save, Serial, Version, Watermark,
};
use crate::game::store::{
    Exported, Record, SaveNumber, StoreError,
    clock::Timestamp,
    sqlite::{self, Origin},
    unsaved::{self, Unsaved},
};

/// A lone server's file has another name, so that a folder which changes roles mistakes neither for the other.
pub const LEFTOVERS_FILE: &str = "unsaved-world.json";

#[derive(Serialize, Deserialize)]
struct Claims {
    run: RunId,
    number: Serial,
    known: Watermark,
    /// One for each character, in the same order.
    epochs: Vec<Epoch>,
    /// For the saves that have a side of a gift.
    #[serde(default)]
    pacts: BTreeMap<NameKey, Pact>,
}

fn records(batch: &Batch) -> impl Iterator<Item = Record> {
    batch.saves.iter().map(|save| Record::clone(&save.record))
}

/// The saves are on the disk when this returns.
pub(super) fn write(folder: &Path, batch: &Batch) -> Result<(), StoreError> {
    let epochs = batch.saves.iter().map(|save| save.hold.1).collect();
    let pacts =
        batch.saves.iter().filter_map(|it| Some((it.hold.0.clone(), it.pact.clone()?))).collect();
    let claims = Claims { run: batch.run, number: batch.number, known: batch.known, epochs, pacts };
    Unsaved { characters: records(batch).collect(), claims }.write(&folder.join(LEFTOVERS_FILE))
}

/// Writes saves that a rewound database must not be given unasked into a partial backup, which `import` takes.
pub(super) fn rescue(folder: &Path, batch: &Batch) -> Result<(), StoreError> {
    let file = folder.join(format!("rewound-{}.db", batch.run.0));
    if !file.exists() {
        sqlite::write_new(&file, Origin { is_partial: true, ..default() }, |write| {
            records(batch).try_for_each(|it| write(Exported::Character(it.into(), Duration::ZERO)))
        })?;
    }
    warn!(
        ?file,
        characters = batch.saves.len(),
        "the database has been rewound, so this world's last saves are not applied; `import` applies them"
    );
    Ok(())
}

/// What the last run from a folder has left there.
pub(super) struct Leftovers {
    folder: PathBuf,
    batch: Batch,
}

/// What the database has made of the leftovers.
pub(super) enum Receipt {
    /// Each character, with whether its save is written.
    Heard(Vec<(PlayerName, bool)>),
    Rewound,
}

impl Leftovers {
    pub fn read(folder: &Path, now: Timestamp) -> Result<Option<Self>, StoreError> {
        let file = folder.join(LEFTOVERS_FILE);
        if !file.try_exists()? {
            return Ok(None);
        }
        let Unsaved { characters, claims: Claims { run, number, known, epochs, pacts } } =
            Unsaved::read(&file)?;
        let save = |(record, epoch): (Record, Epoch)| Save {
            hold: (record.account.name.key(), epoch),
            age: now.since(record.saved_at),
            pact: pacts.get(&record.account.name.key()).cloned(),
            record: record.into(),
            ticket: None,
            label: SaveNumber::default(),
        };
        let saves = characters.into_iter().zip(epochs).map(save).collect();
        Ok(Some(Self { folder: folder.into(), batch: Batch { run, number, known, saves } }))
    }

    /// Call this before the world joins, since joining frees the old run's characters. It may be repeated.
    pub fn hand_in(&self, database: &mut dyn Database) -> Result<Receipt, StoreError> {
        let Reply::Lost(lost) = database.call(&Request::Save(self.batch.clone()))? else {
            return Ok(Receipt::Rewound);
        };
        let fate = |Save { hold: (key, epoch), record, .. }: &Save| {
            let (name, written) =
                (record.account.name.clone(), Version { epoch: *epoch, save: self.batch.number });
            // An earlier start may have written it, and got no further.
            let is_written = !lost.contains(key)
                || matches!(database.call(&Request::Read(name.clone()))?,
                    Reply::Row(row) if row.version == written);
            Ok((name, is_written))
        };
        self.batch.saves.iter().map(fate).collect::<Result<_, StoreError>>().map(Receipt::Heard)
    }

    /// Says what has become of each save, and removes the file.
    pub fn settle(self, receipt: Receipt) -> Result<(), StoreError> {
        match receipt {
            Receipt::Rewound => rescue(&self.folder, &self.batch)?,
            Receipt::Heard(fates) => fates.iter().for_each(|(name, is_written)| match is_written {
                true => info!(%name, "a save that waited in the data folder is applied"),
                false => warn!(
                    %name,
                    "a save that waited in the data folder is dropped, since the character has been claimed since"
                ),
            }),
        }
        Ok(unsaved::remove(&self.folder.join(LEFTOVERS_FILE))?)
    }
}
