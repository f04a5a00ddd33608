//! A browser's own world as one file, to keep or to take to another browser.
//!
//! ```json
//! { "save": { "format": 1, "characters": { … } }, "keys": { "ada": "…" } }
//! ```

use std::{collections::BTreeMap, path::Path};

use farstep_server::game::embed::{JsonSave, SavedCharacters, StoreError};
use farstep_shared::game::{language::tr, name::PlayerName, secret::Secret};
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use thiserror::Error;

use super::{
    characters::{Character, Characters},
    keyring::{Key, KeyScope, Keyring, KeyringError},
};

#[derive(Serialize, Deserialize)]
struct File<Save> {
    save: Save,
    /// Each character's, in hex.
    keys: BTreeMap<String, String>,
}

#[derive(Debug, Error)]
pub enum SoloSaveError {
    #[error("{}", tr!("solo-save-unreadable", why = _0.to_string()))]
    Unreadable(#[from] serde_json::Error),
    #[error("{}", tr!("solo-save-unusable", why = _0.to_string()))]
    Store(#[from] StoreError),
    #[error("{}", tr!("solo-save-no-key", name = _0))]
    NoKey(PlayerName),
    #[error(transparent)]
    Keyring(#[from] KeyringError),
}

pub fn export(data: &Path) -> Result<String, SoloSaveError> {
    let (save, keyring) = (JsonSave::open(data)?, Keyring::new(data));
    let mut keys = BTreeMap::new();
    for name in save.characters().names() {
        keys.insert(name.key().as_str().into(), keyring.key(KeyScope::Local, &name)?.expose_hex());
    }
    Ok(serde_json::to_string(&File { save: save.characters(), keys })?)
}

/// A file that has been checked whole, and of which nothing is stored yet.
pub struct Import {
    characters: SavedCharacters,
    keys: Vec<(PlayerName, Secret)>,
    /// What the file has that cannot be read, and is left out.
    pub damaged: Vec<String>,
    into: JsonSave,
}

impl Import {
    pub fn check(text: &str, data: &Path) -> Result<Self, SoloSaveError> {
        let file: File<&RawValue> = serde_json::from_str(text)?;
        let mut characters: SavedCharacters = file.save.get().parse()?;
        let damaged = characters.remove_damaged();
        let with_key = |name: PlayerName| match file
            .keys
            .get(name.key().as_str())
            .and_then(|key| key.parse().ok())
        {
            Some(key) => Ok((name, key)),
            None => Err(SoloSaveError::NoKey(name)),
        };
        let keys = characters.names().into_iter().map(with_key).collect::<Result<_, _>>()?;
        Ok(Self { characters, keys, damaged, into: JsonSave::open_or_start_anew(data)? })
    }

    /// The characters here that the file would take the place of.
    pub fn replaced(&self) -> Vec<PlayerName> {
        let mut here = self.into.characters().names();
        here.retain(|it| self.keys.iter().any(|(name, _)| name.key() == it.key()));
        here
    }

    /// The keys go first, and any that they replace are kept. So if storage fills up midway, every character still opens.
    pub fn apply(mut self, data: &Path) -> Result<(), SoloSaveError> {
        let (list, keyring, scope) = (Characters::open(data), Keyring::new(data), KeyScope::Local);
        for (name, secret) in &self.keys {
            keyring.prefer(scope, name, &Key { secret: secret.clone(), is_own: true })?;
        }
        self.into.merge(self.characters)?;
        for (name, _) in self.keys {
            list.add(&Character { name, scope, address: None })?;
        }
        Ok(())
    }
}
