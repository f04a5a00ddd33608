//! The saves that a world could not write before it stopped. They wait in its data folder for its next
//! start, and are then handed in under the old run's claims, so one that has been claimed since is left alone.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
};

use bevy::prelude::*;
use farstep_shared::game::{name::PlayerName, secret};
use serde::{Deserialize, Serialize};

use super::{
    database::{Batch, Database, Epoch, Reply, Request, RunId, Save, Serial, Version, Watermark},
    postgres::document,
};
use crate::game::{
    play::rulings::RulingNumber,
    store::{self, Record, SaveNumber, StoreError, clock::Timestamp, sqlite},
};

pub const LEFTOVERS_FILE: &str = "waiting-saves.json";

/// A later version reads it, so a field may be added, with a default, and none may change.
#[derive(Serialize, Deserialize)]
struct File {
    run: i64,
    number: i64,
    known_heartbeat: i64,
    known_save: i64,
    known_ruling: i64,
    characters: Vec<Character>,
}

#[derive(Serialize, Deserialize)]
struct Character {
    epoch: i64,
    record: String,
}

/// It is on the disk when this returns.
pub(super) fn write(folder: &Path, batch: &Batch) -> Result<(), StoreError> {
    let Batch { run, number, known, saves } = batch;
    let character = |save: &Save| {
        Ok(Character { epoch: save.hold.1.0, record: document::encode(&save.record)? })
    };
    let file = File {
        run: run.0,
        number: number.0,
        known_heartbeat: known.heartbeat.0,
        known_save: known.save.0,
        known_ruling: known.ruling.0,
        characters: saves.iter().map(character).collect::<Result<_, StoreError>>()?,
    };
    let path = folder.join(LEFTOVERS_FILE);
    secret::write_private(&path, &serde_json::to_string(&file).map_err(StoreError::failed)?)?;
    warn!(
        characters = saves.len(),
        file = %path.display(),
        "the database is away, so the last saves wait in the data folder for this world's next start"
    );
    Ok(())
}

/// For saves that are of no use to the database as it now is. They go into a save that a lone server opens.
pub(super) fn rescue(folder: &Path, batch: &Batch) -> Result<(), StoreError> {
    let path = folder.join(format!("rewound-{}.db", batch.run.0));
    let records = batch.saves.iter().map(|save| Record::clone(&save.record)).collect();
    if !path.exists() {
        sqlite::write_new(&path, &store::Save { records, rulings: Vec::new() })?;
    }
    warn!(
        characters = batch.saves.len(),
        file = %path.display(),
        "the database has been rewound, so this world's last saves are kept in a file and not applied"
    );
    Ok(())
}

/// What the last run from a folder has left there.
pub(super) struct Leftovers {
    folder: PathBuf,
    batch: Batch,
}

/// What the database has made of them.
pub(super) enum Receipt {
    /// Each character, with whether its save is written.
    Heard(Vec<(PlayerName, bool)>),
    Rewound,
}

impl Leftovers {
    pub fn read(folder: &Path, now: Timestamp) -> Result<Option<Self>, StoreError> {
        let file: File = match fs::read(folder.join(LEFTOVERS_FILE)) {
            Err(cause) if cause.kind() == io::ErrorKind::NotFound => return Ok(None),
            bytes => serde_json::from_slice(&bytes?).map_err(StoreError::failed)?,
        };
        let save = |Character { epoch, record }: &Character| {
            let record = Arc::new(document::decode(record)?);
            let (hold, age) = (
                (record.account.name.key(), Epoch(*epoch)),
                now.0.saturating_sub(record.saved_at.0),
            );
            Ok(Save { hold, record, age, ticket: None, label: SaveNumber::default() })
        };
        let batch = Batch {
            run: RunId(file.run),
            number: Serial(file.number),
            known: Watermark {
                heartbeat: Serial(file.known_heartbeat),
                save: Serial(file.known_save),
                ruling: RulingNumber(file.known_ruling),
            },
            saves: file.characters.iter().map(save).collect::<Result<_, StoreError>>()?,
        };
        Ok(Some(Self { folder: folder.into(), batch }))
    }

    /// It must come before the world joins, which frees the old run's characters. It may be repeated.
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

    /// Says what has become of each, and removes the file.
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
        Ok(fs::remove_file(self.folder.join(LEFTOVERS_FILE))?)
    }
}
