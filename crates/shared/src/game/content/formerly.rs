//! The key `formerly`, by which any document takes over the ids that it used to have.

use std::collections::BTreeMap;

use toml::de::{DeTable, DeValue};

use super::{fields::Table, files::Files, folders::Folder};
use crate::game::{catalogue::Renames, former::FormerIds, text};

const KEY: &str = "formerly";

/// Each document's path, by its id.
type Documents<'f> = BTreeMap<&'f str, &'f str>;

/// For each folder, today's id by former id.
pub(super) struct Successors<'f>(BTreeMap<Folder, BTreeMap<String, &'f str>>);

impl<'f> Successors<'f> {
    /// It comes before any document is read, since one may name another by a former id. What is wrong
    /// with the key is left for [`check`](Self::check).
    pub(super) fn gather(files: &Files, documents: &BTreeMap<Folder, Documents<'f>>) -> Self {
        let in_folder = |documents: &Documents<'f>| {
            let mut successors = BTreeMap::new();
            for (&id, &path) in documents {
                let claimed = files.0[path].bytes().ok().and_then(claims).unwrap_or_default();
                for old in claimed.into_iter().filter(|old| !documents.contains_key(old.as_str())) {
                    successors.entry(old).or_insert(id);
                }
            }
            successors
        };
        Self(documents.iter().map(|(&folder, documents)| (folder, in_folder(documents))).collect())
    }

    pub(super) fn of(&self, folder: Folder, old: &str) -> Option<&'f str> {
        self.0.get(&folder)?.get(old).copied()
    }

    pub(super) fn check(&self, folder: Folder, id: &str, table: &Table, documents: &Documents) {
        for value in table.one_or_more(KEY) {
            let Some(old) = value.string() else { continue };
            if old == id {
                let help = || Some("rename the file: its name is its id".into());
                value.fault_with(format!("`{old}` is this file's own id"), help);
            } else if let Some(path) = documents.get(old) {
                let help = || Some(format!("delete {path}, if this file takes its place"));
                value.fault_with(format!("the {} `{old}` is still there", folder.noun), help);
            } else if let Some(rival) = self.of(folder, old).filter(|&rival| rival != id) {
                value.fault(format!("`{old}` has become `{rival}` already"));
            } else if old.is_empty() || old.to_lowercase().ends_with(".toml") || old.contains('/') {
                let help = || Some("write the old file's name, without its folder or .toml".into());
                value.fault_with(format!("`{old}` is no id"), help);
            }
        }
    }

    pub(super) fn renames(&self) -> Renames {
        Renames {
            items: self.all(Folder::ITEMS),
            skills: self.all(Folder::SKILLS),
            quests: self.all(Folder::QUESTS),
            hearths: self.all(Folder::HEARTHS),
            destinations: self.all(Folder::DESTINATIONS),
        }
    }

    pub(super) fn all<Id: Ord + for<'a> From<&'a str>>(&self, folder: Folder) -> FormerIds<Id> {
        let pairs = self.0.get(&folder).into_iter().flatten();
        pairs.map(|(old, &new)| (old.as_str().into(), new.into())).collect()
    }
}

fn claims(bytes: &[u8]) -> Option<Vec<String>> {
    // A fault elsewhere in the file must not be repeated by every file that uses its former id.
    let text = text::decode(bytes).unwrap_or_else(|_| String::from_utf8_lossy(bytes).into_owned());
    let (table, _) = text.contains(KEY).then(|| DeTable::parse_recoverable(&text))?;
    let word = |value: &DeValue| value.as_str().map(String::from);
    Some(match table.get_ref().get(KEY)?.get_ref() {
        DeValue::Array(list) => list.iter().filter_map(|it| word(it.get_ref())).collect(),
        one => vec![word(one)?],
    })
}
