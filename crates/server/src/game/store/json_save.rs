//! A browser's save: every character's document, in one JSON text.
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
    record::{Record, StoreError},
};
use crate::game::play::admin_actions::{ActionNumber, AdminAction, LoggedAction};

const FILE: &str = "save.json";
const DAMAGED_FILE: &str = "save.damaged.json";
const FORMAT: usize = 1;

/// All that a [`JsonSave`] holds. A character's document is carried as it is, even if it cannot be read.
#[derive(Clone, Serialize, Deserialize)]
pub struct SavedCharacters {
    format: usize,
    characters: BTreeMap<String, Box<RawValue>>,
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
    /// The text that was last read or written here.
    text: Option<String>,
    saved: SavedCharacters,
}

impl JsonSave {
    pub fn open(data: &Path) -> Result<Self, StoreError> {
        let path = data.join(FILE);
        let text = read(&path)?;
        let empty = SavedCharacters { format: FORMAT, characters: BTreeMap::new() };
        let saved = text.as_deref().map_or(Ok(empty), str::parse)?;
        Ok(Self { path, text, saved })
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
        // A save that has been cleared away has nobody's play in it, and is written anew.
        if read(&self.path)?.is_some_and(|text| Some(text) != self.text) {
            return Err(StoreError::InUse);
        }
        let mut saved = self.saved.clone();
        saved.characters.extend(other.characters);
        let text = serde_json::to_string(&saved).map_err(StoreError::failed)?;
        storage::write(&self.path, &text).map_err(StoreError::failed)?;
        (self.text, self.saved) = (Some(text), saved);
        Ok(())
    }
}

fn read(path: &Path) -> Result<Option<String>, StoreError> {
    match storage::read_to_string(path) {
        Err(why) if why.kind() == ErrorKind::NotFound => Ok(None),
        text => text.map(Some).map_err(StoreError::failed),
    }
}

impl Backend for JsonSave {
    fn names(&mut self) -> Result<Vec<PlayerName>, StoreError> {
        Ok(self.saved.names())
    }

    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        self.saved.characters.get(name.as_str()).map(|it| Record::decode(it.get())).transpose()
    }

    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError> {
        let entry = |record: &&Record| {
            Ok((record.account.name.key().as_str().to_owned(), to_raw_value(record)?))
        };
        let characters = records.iter().map(entry).collect::<Result<_, serde_json::Error>>();
        let characters = characters.map_err(StoreError::failed)?;
        self.merge(SavedCharacters { format: FORMAT, characters })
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
        let Some(text) = read(&self.path)? else { return Ok(()) };
        for (key, document) in text.parse::<SavedCharacters>()?.characters {
            let saved_at = Record::decode(document.get()).map_or(now, |it| it.saved_at);
            visit(Exported::of_row(key, document.get().into(), saved_at, now.since(saved_at)))?;
        }
        Ok(())
    }
}

/// A page has no operator, so its save has no admin actions and takes none.
impl Archive for JsonSave {
    fn admin_actions(
        &self,
        _: ActionNumber,
        _: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        Ok(Vec::new())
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
