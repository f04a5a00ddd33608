//! The player's secret keys and the servers' pinned ones. Each is a file of its own, so that two
//! clients can share a data folder.

use std::{
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use farstep_shared::game::{
    address::ServerAddress,
    name::PlayerName,
    secret::{self, Digest, Secret},
};
use thiserror::Error;

/// Whom a key is for. A server is known by its own key, so it may change its address.
#[derive(Clone, Copy)]
pub enum KeyScope {
    Local,
    Server(Digest),
}

#[derive(Debug, Error)]
pub enum KeyringError {
    #[error("Cannot use {path}: {1}.", path = .0.display())]
    Unusable(PathBuf, io::Error),
    #[error("Cannot use {}: it is damaged.", .0.display())]
    Damaged(PathBuf),
}

pub struct Keyring(PathBuf);

impl Keyring {
    pub fn new(data: &Path) -> Self {
        Self(data.into())
    }

    /// This name's key for this server, made on first use.
    pub fn key(&self, scope: KeyScope, name: &PlayerName) -> Result<Secret, KeyringError> {
        let path = self.key_of(scope, name);
        if let Some(key) = read(&path)? {
            return Ok(key);
        }
        let key = Secret::generate().map_err(|why| unusable(&path, why))?;
        // Another client may be making it too, and both must log in with the one that is kept.
        secret::write_private_once(&path, &key.expose_hex()).map_err(|why| unusable(&path, why))?;
        read(&path)?.ok_or(KeyringError::Damaged(path))
    }

    pub fn find(&self, scope: KeyScope, name: &PlayerName) -> Result<Option<Secret>, KeyringError> {
        read(&self.key_of(scope, name))
    }

    /// Any other key that the name had is kept beside it, since a restored backup may want it again.
    pub fn replace(
        &self,
        scope: KeyScope,
        name: &PlayerName,
        key: &Secret,
    ) -> Result<(), KeyringError> {
        let path = self.key_of(scope, name);
        let keep = |old: Secret| {
            let beside = path.with_extension(format!("{}.old", &old.digest().to_string()[..8]));
            secret::write_private(&beside, &old.expose_hex())
        };
        let old = self.find(scope, name).ok().flatten().filter(|old| old != key);
        let written =
            old.map_or(Ok(()), keep).and_then(|()| secret::write_private(&path, &key.expose_hex()));
        written.map_err(|why| unusable(&path, why))
    }

    fn key_of(&self, scope: KeyScope, name: &PlayerName) -> PathBuf {
        self.keys_of(scope).join(format!("{}.key", file_stem(name.key().as_str())))
    }

    pub fn pinned(&self, address: &ServerAddress) -> Result<Option<Digest>, KeyringError> {
        read(&self.pin_of(address))
    }

    /// Pins a server's key. If it replaces another, the player's keys for that one carry over.
    pub fn pin(&self, address: &ServerAddress, fingerprint: Digest) -> Result<(), KeyringError> {
        let before = self.pinned(address)?;
        if before == Some(fingerprint) {
            return Ok(());
        }
        let new = self.keys_of(KeyScope::Server(fingerprint));
        let old =
            before.and_then(|before| fs::read_dir(self.keys_of(KeyScope::Server(before))).ok());
        for key in
            old.into_iter().flatten().flatten().filter(|key| !new.join(key.file_name()).exists())
        {
            fs::read_to_string(key.path())
                .and_then(|text| secret::write_private_once(&new.join(key.file_name()), &text))
                .map_err(|why| unusable(&key.path(), why))?;
        }
        let path = self.pin_of(address);
        secret::write_private(&path, &fingerprint.to_string()).map_err(|why| unusable(&path, why))
    }

    /// Where the worlds of the realm with this key were last known to be.
    pub fn worlds(&self, fingerprint: Digest) -> Vec<ServerAddress> {
        let list = fs::read_to_string(self.worlds_of(fingerprint)).unwrap_or_default();
        list.lines().filter_map(|line| line.parse().ok()).collect()
    }

    pub fn remember_worlds(
        &self,
        fingerprint: Digest,
        worlds: &[ServerAddress],
    ) -> Result<(), KeyringError> {
        let path = self.worlds_of(fingerprint);
        let list: String = worlds.iter().map(|address| format!("{address}\n")).collect();
        secret::write_private(&path, &list).map_err(|why| unusable(&path, why))
    }

    fn worlds_of(&self, fingerprint: Digest) -> PathBuf {
        self.0.join("servers").join(format!("{fingerprint}.worlds"))
    }

    fn keys_of(&self, scope: KeyScope) -> PathBuf {
        self.0.join("keys").join(match scope {
            KeyScope::Local => "local".into(),
            KeyScope::Server(fingerprint) => fingerprint.to_string(),
        })
    }

    fn pin_of(&self, address: &ServerAddress) -> PathBuf {
        self.0
            .join("servers")
            .join(format!("{}.pin", address.to_string().replace([':', '[', ']'], "_")))
    }
}

/// A prefix, since Windows reserves file names such as `con` and `nul`.
fn file_stem(name: &str) -> String {
    format!(
        "player-{}",
        name.replace(|c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '-', "_")
    )
}

fn read<T: FromStr>(path: &Path) -> Result<Option<T>, KeyringError> {
    match fs::read_to_string(path) {
        Ok(text) => text.parse().map(Some).map_err(|_| KeyringError::Damaged(path.into())),
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(why) => Err(unusable(path, why)),
    }
}

fn unusable(path: &Path, why: io::Error) -> KeyringError {
    KeyringError::Unusable(path.into(), why)
}
