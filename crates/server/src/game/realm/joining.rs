//! A world's way into its realm.

use std::{fs, io, path::Path, time::Duration};

use farstep_shared::{
    game::{
        protocol::REVISIONS,
        realm::WorldCard,
        secret::{self, Digest, Secret},
        world::Island,
    },
    teleport::WorldId,
};
use thiserror::Error;

use super::{
    custody::{BEAT, Custody},
    database::{Database, Entry, Reply, Request},
};
use crate::game::store::StoreError;

/// Holds a random mark, by which a realm knows the folder again.
const MARK_FILE: &str = "realm-mark";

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
}

/// What [`Entry::build`] is for this program and this island.
pub fn build(island: &Island) -> Digest {
    Digest::of(format!("{REVISIONS:?} {}", island.fingerprint).as_bytes())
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
