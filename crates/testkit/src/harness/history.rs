//! A store's history in memory.

use std::{collections::BTreeMap, net::IpAddr, ops::Range};

use farstep_server::game::{
    play::happenings::{Actor, Happening},
    store::{
        Deletion, Record,
        history::{Entry, EntryNumber},
    },
};
use farstep_shared::game::name::NameKey;

#[derive(Clone, Default)]
pub struct HistoryTable(pub BTreeMap<NameKey, BTreeMap<EntryNumber, Entry>>);

impl HistoryTable {
    pub fn write(&mut self, record: &Record) {
        for entry in record.history.unwritten.iter() {
            let entries = self.0.entry(record.account.name.key()).or_default();
            entries.entry(entry.number).or_insert_with(|| entry.clone());
        }
    }

    pub fn latest(&self, name: &NameKey, numbers: Range<EntryNumber>, most: usize) -> Vec<Entry> {
        let entries = self.0.get(name).into_iter().flat_map(BTreeMap::values).rev();
        entries.filter(|it| numbers.contains(&it.number)).take(most).cloned().collect()
    }

    pub fn logged_in_from(
        &self,
        address: IpAddr,
        since: EntryNumber,
    ) -> impl Iterator<Item = &NameKey> {
        let login = Happening::Login { address: Some(address) };
        let named = self
            .0
            .iter()
            .filter(move |(_, all)| all.range(since..).any(|(_, it)| it.happening == login));
        named.map(|(name, _)| name)
    }

    pub fn rename(&mut self, old: &NameKey, new: NameKey) {
        let entries = self.0.remove(old).unwrap_or_default();
        self.0.insert(new, entries);
    }

    pub fn erase(&mut self, deletion: &Deletion) {
        self.0.remove(&deletion.name);
        for entry in self.0.values_mut().flat_map(BTreeMap::values_mut) {
            if entry.by.player().is_some_and(|name| deletion.names.contains(&name.key())) {
                entry.by = Actor::Deleted;
            }
        }
    }
}
