//! The player's secret keys and the servers' pinned ones. Each is a file of its own, so that two
//! clients can share a data folder.
//!
//! ```text
//! keys/SERVER/player-NAME.key        the name's key for that server
//! keys/SERVER/player-NAME.next       one that has been offered in its place
//! keys/SERVER/player-NAME.*.old      those that it has replaced
//! servers/ADDRESS.pin                the fingerprint of the server at that address
//! servers/SERVER.before              those that were pinned at its addresses before it
//! ```
//!
//! Whoever has a key's digest can work the key out from a proof. So a server is given the digest only of
//! a key that no other server's folder has, and no key is ever copied from one folder to another.

use std::{
    cmp::Reverse,
    io,
    path::{Path, PathBuf},
    str::FromStr,
};

use farstep_shared::game::{
    address::ServerAddress,
    language::tr,
    name::PlayerName,
    secret::{Digest, Secret},
    storage::{self, names_in},
};
use thiserror::Error;

/// Of the keys that a server may have had before, so many are remembered.
const MOST_PREDECESSORS: usize = 16;
/// In bytes. With the longest ending, it still fits a file's name.
const LONGEST_STEM: usize = 240;
const STEM_PREFIX: &str = "player-";

/// Whom a key is for. A server is known by its own key, so it may change its address.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyScope {
    Local,
    Server(Digest),
}

impl KeyScope {
    pub(super) fn folder_name(self) -> String {
        match self {
            Self::Local => "local".into(),
            Self::Server(fingerprint) => fingerprint.to_string(),
        }
    }

    /// Those that have a folder within this one.
    pub(super) fn all_in(folder: &Path) -> impl Iterator<Item = Self> + use<> {
        names_in(folder).filter_map(|name| match name.as_str() {
            "local" => Some(Self::Local),
            fingerprint => fingerprint.parse().ok().map(Self::Server),
        })
    }
}

/// A key that may open a character.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Key {
    pub secret: Secret,
    /// Whether it is for this server alone.
    pub is_own: bool,
}

#[derive(Debug, Error)]
pub enum KeyringError {
    #[error("{}", tr!("failure-key-file-unusable", path = _0.display().to_string(), why = _1.to_string()))]
    Unusable(PathBuf, io::Error),
    #[error("{}", tr!("failure-key-file-damaged", path = _0.display().to_string()))]
    Damaged(PathBuf),
}

pub struct Keyring(PathBuf);

impl Keyring {
    pub fn new(data: &Path) -> Self {
        Self(data.into())
    }

    /// This name's key for this server, made on first use.
    pub fn key(&self, scope: KeyScope, name: &PlayerName) -> Result<Secret, KeyringError> {
        read_or_make(self.key_of(scope, name))
    }

    /// The key whose digest this server may be given. A claim gets a new one, since the old may have been
    /// voided for being stolen.
    pub fn key_to_offer(
        &self,
        scope: KeyScope,
        name: &PlayerName,
        is_claiming: bool,
    ) -> Result<Secret, KeyringError> {
        let path = self.key_of(scope, name);
        match read(&path)? {
            Some(key) if is_claiming || !self.is_own(scope, name, &key) => {
                read_or_make(path.with_extension("next"))
            }
            _ => self.key(scope, name),
        }
    }

    /// Every key that may open this name's character, the likeliest first. Those that were made for this
    /// server's predecessors are among them, since it may be the same server with a new key of its own.
    pub fn keys(&self, scope: KeyScope, name: &PlayerName) -> Vec<Key> {
        let own = (self.keys_in(scope, name).into_iter())
            .map(|secret| Key { is_own: self.is_own(scope, name, &secret), secret });
        let inherited = self.predecessors(scope).into_iter().flat_map(|it| self.keys_in(it, name));
        own.chain(inherited.map(|secret| Key { secret, is_own: false })).collect()
    }

    /// Earlier versions copied keys to the folder of a server that was trusted in another's place.
    fn is_own(&self, scope: KeyScope, name: &PlayerName, key: &Secret) -> bool {
        !self.scopes().any(|other| other != scope && self.keys_in(other, name).contains(key))
    }

    fn keys_in(&self, scope: KeyScope, name: &PlayerName) -> Vec<Secret> {
        let (path, folder) = (self.key_of(scope, name), self.keys_of(scope));
        let start = format!("{}.", file_stem(name));
        let mut old: Vec<_> = names_in(&folder)
            .filter(|file| file.starts_with(&start) && file.ends_with(".old"))
            .map(|file| folder.join(file))
            .collect();
        old.sort_by_cached_key(|it| Reverse(storage::modified(it)));
        let paths = [path.clone(), path.with_extension("next")].into_iter().chain(old);
        paths.filter_map(|path| read(&path).ok()?).collect()
    }

    /// Makes a key that has opened the name's character the first to try. Any other that the name had is
    /// kept beside it, since a restored backup may want it again.
    pub fn prefer(
        &self,
        scope: KeyScope,
        name: &PlayerName,
        key: &Key,
    ) -> Result<(), KeyringError> {
        let path = self.key_of(scope, name);
        let old = read::<Secret>(&path).ok().flatten();
        if !key.is_own || old.as_ref() == Some(&key.secret) {
            return Ok(());
        }
        let keep = |old: Secret| {
            let beside = path.with_extension(format!("{}.old", &old.digest().to_string()[..8]));
            storage::write(&beside, &old.expose_hex())
        };
        old.map_or(Ok(()), keep)
            .and_then(|()| storage::write(&path, &key.secret.expose_hex()))
            .map_err(|why| unusable(&path, why))?;
        let next = path.with_extension("next");
        if read(&next)?.as_ref() == Some(&key.secret) {
            storage::remove(&next).map_err(|why| unusable(&next, why))?;
        }
        Ok(())
    }

    fn key_of(&self, scope: KeyScope, name: &PlayerName) -> PathBuf {
        self.keys_of(scope).join(format!("{}.key", file_stem(name)))
    }

    /// Those for which there are keys.
    pub(super) fn scopes(&self) -> impl Iterator<Item = KeyScope> + use<> {
        KeyScope::all_in(&self.0.join("keys"))
    }

    /// Those that have a key for this server, in lower case.
    pub(super) fn names(&self, scope: KeyScope) -> impl Iterator<Item = PlayerName> + use<> {
        names_in(&self.keys_of(scope))
            .filter_map(|file| file.strip_prefix(STEM_PREFIX)?.strip_suffix(".key")?.parse().ok())
    }

    /// One of those at which this key is pinned.
    pub(super) fn address_of(&self, fingerprint: Digest) -> Option<ServerAddress> {
        let address = |file: String| {
            let (host, port) = file.strip_suffix(".pin")?.rsplit_once('_')?;
            let ipv6 = || {
                format!("[{}]:{port}", host.get(1..host.len().checked_sub(1)?)?.replace('_', ":"))
                    .parse()
                    .ok()
            };
            format!("{host}:{port}").parse().ok().or_else(ipv6)
        };
        let mut addresses = names_in(&self.0.join("servers")).filter_map(address);
        addresses.find(|it| self.pinned(it).ok().flatten() == Some(fingerprint))
    }

    pub fn pinned(&self, address: &ServerAddress) -> Result<Option<Digest>, KeyringError> {
        read(&self.pin_of(address))
    }

    /// Pins a server's key, and notes any that it replaces as its predecessor.
    pub fn pin(&self, address: &ServerAddress, fingerprint: Digest) -> Result<(), KeyringError> {
        match self.pinned(address)? {
            Some(before) if before == fingerprint => return Ok(()),
            Some(before) => {
                self.succeed(KeyScope::Server(before), KeyScope::Server(fingerprint))?
            }
            None => (),
        }
        let path = self.pin_of(address);
        storage::write(&path, &fingerprint.to_string()).map_err(|why| unusable(&path, why))
    }

    fn succeed(&self, old: KeyScope, new: KeyScope) -> Result<(), KeyringError> {
        let mut all = vec![old];
        for scope in [self.predecessors(new), self.predecessors(old)].concat() {
            if scope != new && !all.contains(&scope) && all.len() < MOST_PREDECESSORS {
                all.push(scope);
            }
        }
        let path = self.predecessors_of(new);
        let list: String = all.into_iter().map(|it| it.folder_name() + "\n").collect();
        storage::write(&path, &list).map_err(|why| unusable(&path, why))
    }

    /// The servers that the player has trusted this one in place of, the latest first.
    pub(super) fn predecessors(&self, scope: KeyScope) -> Vec<KeyScope> {
        let list = storage::read_to_string(self.predecessors_of(scope)).unwrap_or_default();
        list.lines().filter_map(|line| line.parse().ok()).map(KeyScope::Server).collect()
    }

    fn predecessors_of(&self, scope: KeyScope) -> PathBuf {
        self.0.join("servers").join(format!("{}.before", scope.folder_name()))
    }

    /// Where the worlds of the realm with this key were last known to be.
    pub fn worlds(&self, fingerprint: Digest) -> Vec<ServerAddress> {
        let list = storage::read_to_string(self.worlds_of(fingerprint)).unwrap_or_default();
        list.lines().filter_map(|line| line.parse().ok()).collect()
    }

    pub fn remember_worlds(
        &self,
        fingerprint: Digest,
        worlds: &[ServerAddress],
    ) -> Result<(), KeyringError> {
        let path = self.worlds_of(fingerprint);
        let list: String = worlds.iter().map(|address| format!("{address}\n")).collect();
        storage::write(&path, &list).map_err(|why| unusable(&path, why))
    }

    fn worlds_of(&self, fingerprint: Digest) -> PathBuf {
        self.0.join("servers").join(format!("{fingerprint}.worlds"))
    }

    fn keys_of(&self, scope: KeyScope) -> PathBuf {
        self.0.join("keys").join(scope.folder_name())
    }

    fn pin_of(&self, address: &ServerAddress) -> PathBuf {
        self.0
            .join("servers")
            .join(format!("{}.pin", address.to_string().replace([':', '[', ']'], "_")))
    }
}

/// A prefix, since Windows reserves file names such as `con` and `nul`.
pub(super) fn file_stem(name: &PlayerName) -> String {
    let is_unfit = |c: char| c.is_ascii() && !c.is_ascii_alphanumeric() && c != '-';
    let stem = format!("{STEM_PREFIX}{}", name.key().as_str().replace(is_unfit, "_"));
    // One letter can fold to a whole phrase.
    match stem.len() {
        ..=LONGEST_STEM => stem,
        _ => format!("{STEM_PREFIX}{}", Digest::of(stem.as_bytes())),
    }
}

fn read_or_make(path: PathBuf) -> Result<Secret, KeyringError> {
    if let Some(key) = read(&path)? {
        return Ok(key);
    }
    let key = Secret::generate().map_err(|why| unusable(&path, why))?;
    // Another client may be making it too, and both must log in with the one that is kept.
    storage::write_once(&path, &key.expose_hex()).map_err(|why| unusable(&path, why))?;
    read(&path)?.ok_or(KeyringError::Damaged(path))
}

fn read<T: FromStr>(path: &Path) -> Result<Option<T>, KeyringError> {
    match storage::read_to_string(path) {
        Ok(text) => text.parse().map(Some).map_err(|_| KeyringError::Damaged(path.into())),
        Err(why) if why.kind() == io::ErrorKind::NotFound => Ok(None),
        Err(why) => Err(unusable(path, why)),
    }
}

pub(super) fn unusable(path: &Path, why: io::Error) -> KeyringError {
    KeyringError::Unusable(path.into(), why)
}
