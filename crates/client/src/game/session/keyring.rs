//! The player's secret keys and the servers' pinned ones. Each is a file of its own, so that two
//! clients can share a data folder.

use std::{
    fmt::Display,
    fs, io,
    path::{Path, PathBuf},
    str::FromStr,
};

use farstep_shared::game::{
    name::PlayerName,
    net::ServerAddress,
    secret::{self, Digest, Secret},
};

/// Whom a key is for. A server is known by its own key, so it may change its address.
#[derive(Clone, Copy)]
pub enum Realm {
    Local,
    Server(Digest),
}

pub struct Keyring(PathBuf);

impl Keyring {
    pub fn new(data: &Path) -> Self {
        Self(data.into())
    }

    /// This name's key for this server, made on first use.
    pub fn key(&self, realm: Realm, name: &PlayerName) -> Result<Secret, String> {
        let path = self.keys_of(realm).join(format!("{}.key", file_stem(name.key().as_str())));
        if let Some(key) = read(&path)? {
            return Ok(key);
        }
        let key = Secret::generate().map_err(|why| unusable(&path, why))?;
        secret::write_private(&path, &key.expose_hex()).map_err(|why| unusable(&path, why))?;
        Ok(key)
    }

    pub fn pinned(&self, address: &ServerAddress) -> Result<Option<Digest>, String> {
        read(&self.pin_of(address))
    }

    /// Pins a server's key. If it replaces another, the player's keys for that one carry over.
    pub fn pin(&self, address: &ServerAddress, fingerprint: Digest) -> Result<(), String> {
        let before = self.pinned(address)?;
        if before == Some(fingerprint) {
            return Ok(());
        }
        let new = self.keys_of(Realm::Server(fingerprint));
        let old = before.and_then(|before| fs::read_dir(self.keys_of(Realm::Server(before))).ok());
        for key in
            old.into_iter().flatten().flatten().filter(|key| !new.join(key.file_name()).exists())
        {
            fs::read_to_string(key.path())
                .and_then(|text| secret::write_private(&new.join(key.file_name()), &text))
                .map_err(|why| unusable(&key.path(), why))?;
        }
        let path = self.pin_of(address);
        secret::write_private(&path, &fingerprint.to_string()).map_err(|why| unusable(&path, why))
    }

    fn keys_of(&self, realm: Realm) -> PathBuf {
        self.0.join("keys").join(match realm {
            Realm::Local => "local".into(),
            Realm::Server(fingerprint) => fingerprint.to_string(),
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

fn read<T: FromStr<Err: Display>>(path: &Path) -> Result<Option<T>, String> {
    match fs::read_to_string(path) {
        Ok(text) => {
            text.parse().map(Some).map_err(|why| unusable(path, format!("it is damaged ({why})")))
        }
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(why) => Err(unusable(path, why)),
    }
}

fn unusable(path: &Path, why: impl Display) -> String {
    format!("Cannot use {}: {why}.", path.display())
}
