//! A world's way into its realm.

use std::{
    fs, io,
    path::{Path, PathBuf},
    thread,
    time::{Duration, Instant},
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        protocol::REVISIONS,
        realm::WorldCard,
        secret::{self, Digest, Secret},
    },
    teleport::WorldId,
};
use thiserror::Error;

use super::{
    custody::{BEAT, Custody},
    database::{Database, Entry, Reply, Request},
    leftovers::{LEFTOVERS_FILE, Leftovers},
};
use crate::game::store::{StoreError, clock::Timestamp};

/// Holds a random mark, by which a realm knows the folder again.
const MARK_FILE: &str = "realm-mark";
/// How long a world that is starting waits for its database, and how often it asks.
const PATIENCE: Duration = Duration::from_secs(60);
const RETRY_INTERVAL: Duration = Duration::from_millis(500);

#[derive(Debug, Error)]
pub enum JoinError {
    #[error(transparent)]
    Database(#[from] StoreError),
    #[error(
        "this realm's key has the fingerprint {realm}, and this server's has {own}. Give every world the \
         same server.key in its data folder, or the same tls.key"
    )]
    OtherKey { realm: Digest, own: Digest },
    #[error("the world {} is running already, at {}. Choose another name with --world", .0.name, .0.address)]
    NameInUse(WorldCard),
    #[error("another server has just taken the name {0}")]
    Overtaken(WorldId),
    #[error(
        "cannot use {}, which has the saves that waited when this world last stopped: {}. To start \
         without them, move it away", .0.display(), .1
    )]
    Leftovers(PathBuf, StoreError),
}

/// What [`Entry::build`] is for this program.
pub fn build() -> Digest {
    Digest::of(format!("{REVISIONS:?}").as_bytes())
}

/// What [`Entry::folder`] is for a data folder. A copy of it at another path is another folder.
pub fn folder_mark(folder: &Path) -> io::Result<Digest> {
    let path = folder.join(MARK_FILE);
    secret::write_private_once(&path, &Secret::generate()?.expose_hex())?;
    let place = fs::canonicalize(folder)?;
    Ok(Digest::of(&[&fs::read(path)?, place.as_os_str().as_encoded_bytes()].concat()))
}

pub fn has_been_a_world(folder: &Path) -> bool {
    folder.join(MARK_FILE).exists()
}

/// Makes an attempt again for as long as the database is away, within reason.
pub fn await_database<T>(
    mut attempt: impl FnMut() -> Result<T, JoinError>,
) -> Result<T, JoinError> {
    let (deadline, mut told) = (Instant::now() + PATIENCE, String::new());
    loop {
        match attempt() {
            Err(JoinError::Database(StoreError::Away(cause))) if Instant::now() < deadline => {
                if told != cause.to_string() {
                    warn!(%cause, "waiting for the database");
                    told = cause.to_string();
                }
                thread::sleep(RETRY_INTERVAL);
            }
            outcome => return outcome,
        }
    }
}

/// Hands in the saves that the last run has left in the data folder, and [`join`]s.
pub fn join_from(
    (folder, now): (&Path, Timestamp),
    database: &mut dyn Database,
    entry: Entry,
    wait: impl FnMut(Duration),
) -> Result<Custody, JoinError> {
    let unusable = |cause| JoinError::Leftovers(folder.join(LEFTOVERS_FILE), cause);
    let Some(leftovers) = Leftovers::read(folder, now).map_err(unusable)? else {
        return join(database, entry, wait);
    };
    let receipt = leftovers.hand_in(database)?;
    // They stay in the folder if this is some other realm's database.
    let custody = join(database, entry, wait)?;
    leftovers.settle(receipt).map_err(unusable)?;
    Ok(custody)
}

/// If a world from another folder has the name, this watches it until it beats or its lease lapses, and
/// calls `wait` to let that time pass.
pub fn join(
    database: &mut dyn Database,
    entry: Entry,
    mut wait: impl FnMut(Duration),
) -> Result<Custody, JoinError> {
    let (mut first_seen, mut watched) = (None, Duration::ZERO);
    loop {
        let holder = match database.call(&Request::Join(entry.clone()))? {
            Reply::OtherKey(realm) => return Err(JoinError::OtherKey { realm, own: entry.key }),
            Reply::Worlds(mut holders) => {
                holders.pop().ok_or(JoinError::Overtaken(entry.card.name.clone()))?
            }
            _ => return Ok(Custody::new(entry)),
        };
        let (run, heartbeat) = (holder.run, holder.heartbeat);
        if *first_seen.get_or_insert((run, heartbeat)) != (run, heartbeat) {
            return Err(JoinError::NameInUse(holder.card));
        } else if watched >= holder.lease {
            database.call(&Request::Mourn { run, heartbeat })?;
        } else {
            wait(BEAT);
            watched += BEAT;
        }
    }
}
