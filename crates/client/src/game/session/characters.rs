//! The characters that have been played from this data folder, and where.
//!
//! Each is a file `characters/SERVER/player-NAME`, with the name as it is spelt and the server's address.

use std::path::{Path, PathBuf};

use farstep_shared::game::{
    address::ServerAddress,
    name::PlayerName,
    storage::{self, names_in},
};

use super::{
    keyring::{KeyScope, Keyring, KeyringError, file_stem, unusable},
    state::Server,
};

#[derive(Clone, Debug, PartialEq)]
pub struct Character {
    pub name: PlayerName,
    pub scope: KeyScope,
    /// Where its server was last reached, if it is not the player's own.
    pub address: Option<ServerAddress>,
}

pub struct Characters {
    folder: PathBuf,
    keyring: Keyring,
}

impl Characters {
    /// A data folder from before there was a list gets one from its keys. So open it before making a key,
    /// which is made whether or not its login succeeds.
    pub fn open(data: &Path) -> Self {
        let characters = Self { folder: data.join("characters"), keyring: Keyring::new(data) };
        if !storage::exists(&characters.folder) {
            // A folder that cannot be written is reported when a key is wanted.
            _ = storage::create_folder(&characters.folder);
            characters.keyring.scopes().for_each(|scope| characters.add_keys_of(scope));
        }
        characters
    }

    fn add_keys_of(&self, scope: KeyScope) {
        let address = match scope {
            KeyScope::Server(fingerprint) => self.keyring.address_of(fingerprint),
            KeyScope::Local => None,
        };
        for name in self.keyring.names(scope) {
            _ = self.add(&Character { name, scope, address: address.clone() });
        }
    }

    /// In order of name, and for each name the one in the player's own world first.
    pub fn list(&self) -> Vec<Character> {
        let scopes = KeyScope::all_in(&self.folder);
        let mut all: Vec<_> = scopes.flat_map(|scope| self.of(scope)).collect();
        all.sort_by_cached_key(|it| (it.name.key(), it.address.as_ref().map(ToString::to_string)));
        // A server that has changed its key has its characters under both.
        all.dedup_by(|a, b| {
            a.address.is_some() && (a.name.key(), &a.address) == (b.name.key(), &b.address)
        });
        all
    }

    fn of(&self, scope: KeyScope) -> impl Iterator<Item = Character> + use<> {
        let folder = self.folder.join(scope.folder_name());
        names_in(&folder).filter(|file| !file.starts_with('.')).filter_map(move |file| {
            let text = storage::read_to_string(folder.join(file)).ok()?;
            let mut lines = text.lines();
            let name = lines.next()?.parse().ok()?;
            Some(Character { name, scope, address: lines.next().and_then(|it| it.parse().ok()) })
        })
    }

    /// Whether this name has been played on that server, as far as can be told without calling it.
    pub fn has(&self, name: &PlayerName, server: &Server) -> bool {
        let scope = match server {
            Server::Remote(address) => match self.keyring.pinned(address) {
                Ok(Some(fingerprint)) => KeyScope::Server(fingerprint),
                _ => return false,
            },
            Server::Own(_) | Server::Linked => KeyScope::Local,
        };
        let mut scopes = [scope].into_iter().chain(self.keyring.predecessors(scope));
        scopes.any(|scope| storage::exists(&self.path_of(scope, name)))
    }

    pub(super) fn add(&self, character: &Character) -> Result<(), KeyringError> {
        let Character { name, scope, address } = character;
        let path = self.path_of(*scope, name);
        let text = format!("{name}\n{}", address.clone().map(String::from).unwrap_or_default());
        if storage::read_to_string(&path).is_ok_and(|before| before == text) {
            return Ok(());
        }
        storage::write(&path, &text).map_err(|why| unusable(&path, why))
    }

    /// For a name that its character has given up.
    pub(super) fn remove(&self, scope: KeyScope, name: &PlayerName) {
        _ = storage::remove(self.path_of(scope, name));
    }

    fn path_of(&self, scope: KeyScope, name: &PlayerName) -> PathBuf {
        self.folder.join(scope.folder_name()).join(file_stem(name))
    }
}
