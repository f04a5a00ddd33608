//! A browser's save: every character's document and any party's, in one JSON text.
//!
//! ```json
//! { "format": 1, "characters": { "ada": { "name": "Ada", … } } }
//! ```

use std::{
    collections::BTreeMap,
    io::ErrorKind,
    path::{Path, PathBuf},
    str::FromStr,
    sync::Arc,
};

use farstep_shared::game::{
    name::{NameKey, PlayerName},
    storage,
};
use serde::{Deserialize, Serialize};
use serde_json::value::{RawValue, to_raw_value};

use super::{
    archive::{ActionError, Archive},
    backend::Backend,
    clock::Timestamp,
    deletion::Deletion,
    export::{Export, Exported, Visitor},
    parties,
    party_table::PartyTable,
    record::{Record, StoreError},
};
use crate::game::play::{
    admin_actions::{ActionNumber, AdminAction, LoggedAction},
    parties::{PartyRow, PartyWrite, Revision},
};

const FILE: &str = "save.json";
const DAMAGED_FILE: &str = "save.damaged.json";
const FORMAT: usize = 1;

/// All that a [`JsonSave`] holds. A character's document is carried as it is, even if it cannot be read.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedCharacters {
    format: usize,
    characters: BTreeMap<String, Box<RawValue>>,
    #[serde(default, skip_serializing_if = "PartyTable::is_empty")]
    parties: PartyTable,
}

impl Default for SavedCharacters {
    fn default() -> Self {
        Self { format: FORMAT, characters: BTreeMap::new(), parties: PartyTable::default() }
    }
}

impl FromStr for SavedCharacters {
    type Err = StoreError;

    fn from_str(text: &str) -> Result<Self, StoreError> {
        #[derive(Deserialize)]
        struct Header {
            format: usize,
        }
        let Header { format } = serde_json::from_str(text).map_err(|_| StoreError::Foreign)?;
        if format > FORMAT {
            return Err(StoreError::Newer { found: format, known: FORMAT });
        }
        serde_json::from_str(text).map_err(|_| StoreError::Foreign)
    }
}

impl SavedCharacters {
    /// Takes out those that are damaged or filed under another's name, and returns what they were filed under.
    pub fn remove_damaged(&mut self) -> Vec<String> {
        let is_sound = |key: &str, document: &RawValue| {
            Record::decode(document.get()).is_ok_and(|it| it.account.name.key().as_str() == key)
        };
        self.characters
            .extract_if(.., |key, document| !is_sound(key, document))
            .map(|it| it.0)
            .collect()
    }

    fn has_the_characters_of(&self, other: &Self) -> bool {
        let [own, others] = [self, other]
            .map(|it| it.characters.iter().map(|(key, document)| (key, document.get())));
        own.eq(others)
    }

    /// Each character comes with the party that it has in `other`, and leaves any that it had here.
    fn take_in(&mut self, other: Self) {
        let names = other.names().iter().map(PlayerName::key).collect();
        let mut writes = parties::without(self.parties.since(Revision::default()), &names);
        let is_brought = |row: &PartyRow| {
            row.party
                .as_ref()
                .is_some_and(|it| it.members.iter().all(|name| names.contains(&name.key())))
        };
        writes.extend(
            other
                .parties
                .since(Revision::default())
                .into_iter()
                .filter(is_brought)
                .map(|row| (row.id, row.party)),
        );
        self.parties.write(self.parties.revision(), &writes);
        self.characters.extend(other.characters);
    }

    /// Each character's name, in lower case if its document is damaged.
    pub fn names(&self) -> Vec<PlayerName> {
        let name = |key: &str, document: &RawValue| {
            Record::decode(document.get()).map(|it| it.account.name).or_else(|_| key.parse()).ok()
        };
        self.characters.iter().filter_map(|(key, document)| name(key, document)).collect()
    }
}

/// It refuses to write over what another has written since it was opened, such as a second tab.
#[derive(Clone)]
pub struct JsonSave {
    path: PathBuf,
    /// As it was last read or written here. Its archive may have written parties since.
    saved: SavedCharacters,
}

impl JsonSave {
    pub fn open(data: &Path) -> Result<Self, StoreError> {
        let path = data.join(FILE);
        Ok(Self { saved: load(&path)?.unwrap_or_default(), path })
    }

    /// For loading a file into. A text that is no save is kept aside, and an empty save takes its place.
    pub fn open_or_start_anew(data: &Path) -> Result<Self, StoreError> {
        if let Err(StoreError::Foreign) = Self::open(data) {
            storage::rename(data.join(FILE), data.join(DAMAGED_FILE))
                .map_err(StoreError::failed)?;
        }
        Self::open(data)
    }

    pub fn characters(&self) -> &SavedCharacters {
        &self.saved
    }

    /// Adds these characters, each in place of any with its name.
    pub fn merge(&mut self, other: SavedCharacters) -> Result<(), StoreError> {
        self.write(|saved| saved.take_in(other))
    }

    fn write(&mut self, change: impl FnOnce(&mut SavedCharacters)) -> Result<(), StoreError> {
        let mut saved = match load(&self.path) {
            Ok(Some(saved)) if saved.has_the_characters_of(&self.saved) => saved,
            // A save that has been cleared away has nobody's play in it, and is written anew.
            Ok(None) => self.saved.clone(),
            Err(cause @ StoreError::Failed(_)) => return Err(cause),
            _ => return Err(StoreError::InUse),
        };
        change(&mut saved);
        store(&self.path, &saved)?;
        self.saved = saved;
        Ok(())
    }
}

fn load(path: &Path) -> Result<Option<SavedCharacters>, StoreError> {
    read(path)?.as_deref().map(str::parse).transpose()
}

fn store(path: &Path, saved: &SavedCharacters) -> Result<(), StoreError> {
    let text = serde_json::to_string(saved).map_err(StoreError::failed)?;
    storage::write(path, &text).map_err(StoreError::failed)
}

fn read(path: &Path) -> Result<Option<String>, StoreError> {
    match storage::read_to_string(path) {
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(StoreError::failed),
    }
}

impl Backend for JsonSave {
    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        self.saved.characters.get(name.as_str()).map(|it| Record::decode(it.get())).transpose()
    }

    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError> {
        let entry = |record: &&Record| {
            Ok((record.account.name.key().as_str().to_owned(), to_raw_value(&record.as_stored())?))
        };
        let characters = records.iter().map(entry).collect::<Result<Vec<_>, serde_json::Error>>();
        let characters = characters.map_err(StoreError::failed)?;
        self.write(|saved| saved.characters.extend(characters))
    }

    fn release(&mut self, _: &[&NameKey]) -> Result<(), StoreError> {
        Ok(())
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(self.clone())
    }
}

impl Export for JsonSave {
    fn export(&self, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        let Some(saved) = load(&self.path)? else { return Ok(()) };
        saved.parties.export(visit)?;
        for (key, document) in saved.characters {
            let saved_at = Record::decode(document.get()).map_or(now, |it| it.saved_at);
            visit(Exported::of_row(key, document.get().into(), saved_at, now.since(saved_at)))?;
        }
        Ok(())
    }
}

/// A page has no operator, so its save has no admin actions and no history, and takes none.
impl Archive for JsonSave {
    fn names(&self) -> Result<Vec<PlayerName>, StoreError> {
        Ok(self.saved.names())
    }

    fn admin_actions(
        &self,
        _: ActionNumber,
        _: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        Ok(Vec::new())
    }

    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
        Ok(load(&self.path)?.unwrap_or_default().parties.since(after))
    }

    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError> {
        let mut saved = load(&self.path)?
            .ok_or_else(|| StoreError::failed("the save has been cleared away"))?;
        if !saved.parties.write(seen, writes) {
            return Ok(false);
        }
        store(&self.path, &saved).map(|()| true)
    }

    fn record_action(&self, _: &AdminAction, _: Timestamp) -> Result<(), ActionError> {
        Err(no_operator().into())
    }

    fn delete(&self, _: &Deletion, _: Timestamp) -> Result<(), ActionError> {
        Err(no_operator().into())
    }

    fn scrub(&self, _: &Deletion) -> Result<(), StoreError> {
        Err(no_operator())
    }
}

fn no_operator() -> StoreError {
    StoreError::failed("a browser's save takes no admin actions")
}

#[cfg(test)]
mod tests {
    use std::fs;

    use super::*;

    const ADA_DAMAGED: &str = r#"{"format":1,"characters":{"ada":{"name":7}}}"#;

    #[test]
    fn what_cannot_be_read_is_never_written_over() {
        let data = tempfile::tempdir().unwrap();
        let path = data.path().join(FILE);
        let mut stale = JsonSave::open(data.path()).unwrap();
        fs::write(&path, ADA_DAMAGED).unwrap();
        assert!(matches!(stale.save(&[]), Err(StoreError::InUse)));

        let mut save = JsonSave::open(data.path()).unwrap();
        assert!(save.claim(&"ada".parse::<PlayerName>().unwrap().key()).is_err());
        save.save(&[]).unwrap();
        assert_eq!(fs::read_to_string(&path).unwrap(), ADA_DAMAGED);
        assert_eq!(save.saved.remove_damaged(), ["ada"]);

        fs::write(&path, r#"{"format":2}"#).unwrap();
        assert!(matches!(JsonSave::open_or_start_anew(data.path()), Err(StoreError::Newer { .. })));
        fs::write(&path, "{half").unwrap();
        assert!(JsonSave::open(data.path()).is_err());
        assert!(JsonSave::open_or_start_anew(data.path()).unwrap().saved.names().is_empty());
        assert_eq!(fs::read_to_string(data.path().join(DAMAGED_FILE)).unwrap(), "{half");
    }
}
