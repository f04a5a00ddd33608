use std::{
    collections::{BTreeMap, BTreeSet},
    net::IpAddr,
    ops::Range,
    sync::{Arc, Mutex},
};

use farstep_server::game::{
    play::{
        admin_actions::{ActionNumber, AdminAction, LoggedAction},
        parties::{PartyRow, PartyWrite, Revision},
    },
    store::{
        ActionError, Archive, Backend, Deletion, Export, Exported, PartyTable, Record, StoreError,
        Visitor,
        clock::Timestamp,
        history::{Entry, EntryNumber},
    },
};
use farstep_shared::game::name::{NameKey, PlayerName};

use super::admin_actions::{ActionLog, clear_ignore_list};
use crate::harness::history::HistoryTable;

/// A disk that outlives its server, and can be made to fail.
#[derive(Clone, Default)]
pub struct MemoryDisk(Arc<Mutex<Platter>>);

#[derive(Default)]
struct Platter {
    records: BTreeMap<NameKey, Record>,
    claims: BTreeSet<NameKey>,
    admin_actions: ActionLog,
    parties: PartyTable,
    history: HistoryTable,
    full: bool,
    /// Whether reading all of it meets a bad page, and a stop can leave no file on it.
    damaged: bool,
    /// What a server that stopped on the full disk has left for the next.
    unsaved: Vec<Record>,
}

impl Platter {
    fn check_room(&self) -> Result<(), StoreError> {
        if self.full { Err(StoreError::failed("database or disk is full")) } else { Ok(()) }
    }
}

impl MemoryDisk {
    /// For a server that starts, which takes up what the last one left unsaved.
    pub fn open(&self) -> Self {
        let platter = &mut *self.0.lock().unwrap();
        platter.unsaved.iter().for_each(|it| platter.history.write(it));
        platter
            .records
            .extend(platter.unsaved.drain(..).map(|it| (it.account.name.key(), it.as_stored())));
        self.clone()
    }

    pub fn set_full(&self, full: bool) {
        self.0.lock().unwrap().full = full;
    }

    pub fn set_damaged(&self, damaged: bool) {
        self.0.lock().unwrap().damaged = damaged;
    }

    pub fn is_full(&self) -> bool {
        self.0.lock().unwrap().full
    }

    pub fn claims(&self) -> usize {
        self.0.lock().unwrap().claims.len()
    }

    /// Saves a character under a new name too, as though that had played before.
    pub fn copy(&self, name: &str, new_name: &str) {
        let mut record = self.edit(name, |record| record.clone());
        record.account.name = new_name.parse().unwrap();
        self.0.lock().unwrap().records.insert(record.account.name.key(), record);
    }

    pub fn edit<T>(&self, name: &str, change: impl FnOnce(&mut Record) -> T) -> T {
        change(
            self.0
                .lock()
                .unwrap()
                .records
                .get_mut(&name.parse::<PlayerName>().unwrap().key())
                .unwrap(),
        )
    }
}

impl Backend for MemoryDisk {
    fn claim(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        let mut platter = self.0.lock().unwrap();
        platter.claims.insert(name.clone());
        Ok(platter.records.get(name).cloned())
    }

    fn save(&mut self, records: &[&Record]) -> Result<(), StoreError> {
        let mut platter = self.0.lock().unwrap();
        platter.check_room()?;
        for &record in records {
            let name = record.account.name.key();
            assert!(platter.claims.contains(&name), "{name:?} was saved without a claim");
            platter.history.write(record);
            platter.records.insert(name, record.as_stored());
        }
        Ok(())
    }

    fn release(&mut self, names: &[&NameKey]) -> Result<(), StoreError> {
        self.0.lock().unwrap().claims.retain(|name| !names.contains(&name));
        Ok(())
    }

    fn leave_unsaved(&mut self, records: &[&Record]) -> bool {
        let platter = &mut *self.0.lock().unwrap();
        let kept = records.iter().copied().filter(|_| !platter.damaged);
        platter.unsaved = kept.cloned().collect();
        !platter.damaged
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(self.clone())
    }
}

impl Export for MemoryDisk {
    fn export(&self, now: Timestamp, visit: Visitor) -> Result<(), StoreError> {
        let platter = self.0.lock().unwrap();
        if platter.damaged {
            return Err(StoreError::corrupt("a page is malformed"));
        }
        platter.admin_actions.export(visit)?;
        platter.parties.export(visit)?;
        let mut records = platter.records.values();
        records.try_for_each(|it| {
            visit(Exported::Character(it.clone().into(), now.since(it.saved_at)))
        })
    }
}

impl Archive for MemoryDisk {
    fn names(&self) -> Result<Vec<PlayerName>, StoreError> {
        Ok(self.0.lock().unwrap().records.values().map(|it| it.account.name.clone()).collect())
    }

    fn delete(&self, deletion: &Deletion, now: Timestamp) -> Result<(), ActionError> {
        let mut platter = self.0.lock().unwrap();
        platter.check_room()?;
        assert!(!platter.claims.contains(&deletion.name), "{deletion:?} came while claimed");
        platter.records.remove(&deletion.name);
        platter.admin_actions.note_deletion(deletion, now.0);
        drop(platter);
        Ok(self.scrub(deletion)?)
    }

    fn scrub(&self, deletion: &Deletion) -> Result<(), StoreError> {
        self.0.lock().unwrap().history.erase(deletion);
        self.0.lock().unwrap().records.values_mut().for_each(|it| clear_ignore_list(it, deletion));
        Ok(())
    }

    fn admin_actions(
        &self,
        after: ActionNumber,
        now: Timestamp,
    ) -> Result<Vec<LoggedAction>, StoreError> {
        Ok(self.0.lock().unwrap().admin_actions.since(after, now.0))
    }

    fn history(
        &self,
        name: &NameKey,
        numbers: Range<EntryNumber>,
        most: usize,
    ) -> Result<Vec<Entry>, StoreError> {
        Ok(self.0.lock().unwrap().history.latest(name, numbers, most))
    }

    fn logged_in_from(
        &self,
        address: IpAddr,
        since: EntryNumber,
        most: usize,
    ) -> Result<Vec<PlayerName>, StoreError> {
        let platter = self.0.lock().unwrap();
        let names = platter.history.logged_in_from(address, since).take(most);
        Ok(names.map(|name| platter.records[name].account.name.clone()).collect())
    }

    fn parties(&self, after: Revision) -> Result<Vec<PartyRow>, StoreError> {
        Ok(self.0.lock().unwrap().parties.since(after))
    }

    fn write_parties(&self, seen: Revision, writes: &[PartyWrite]) -> Result<bool, StoreError> {
        let mut platter = self.0.lock().unwrap();
        platter.check_room()?;
        Ok(platter.parties.write(seen, writes))
    }

    fn record_action(&self, action: &AdminAction, now: Timestamp) -> Result<(), ActionError> {
        let mut platter = self.0.lock().unwrap();
        platter.check_room()?;
        if let Some(name) = action.character().map(PlayerName::key) {
            assert!(!platter.claims.contains(&name), "{name:?} was ruled on while claimed");
            if matches!(action, AdminAction::Rename { new, .. } if new.key() != name && platter.records.contains_key(&new.key()))
            {
                return Err(ActionError::NameTaken);
            }
            if let (Some(mut record), AdminAction::Rename { new, .. }) =
                (platter.records.remove(&name), action)
            {
                record.account.name = new.clone();
                platter.history.rename(&name, new.key());
                platter.records.insert(new.key(), record);
            }
        }
        platter.admin_actions.0.push((action.clone(), now.0));
        Ok(())
    }
}
