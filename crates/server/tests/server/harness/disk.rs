use std::{
    collections::{BTreeMap, BTreeSet},
    path::Path,
    sync::{Arc, Mutex},
    time::Duration,
};

use farstep_server::game::{
    play::rulings::{LoggedRuling, Ruling, RulingNumber},
    store::{Archive, Backend, Overruled, Record, Save, StoreError, clock::Timestamp, sqlite},
};
use farstep_shared::game::name::{NameKey, PlayerName};

use super::rulings::RulingLog;

/// A disk that outlives its server, and can be made to fail.
#[derive(Clone, Default)]
pub struct MemoryDisk(Arc<Mutex<Platter>>);

#[derive(Default)]
struct Platter {
    records: BTreeMap<NameKey, Record>,
    claims: BTreeSet<NameKey>,
    rulings: RulingLog,
    full: bool,
}

impl Platter {
    fn check_room(&self) -> Result<(), StoreError> {
        if self.full { Err(StoreError::failed("database or disk is full")) } else { Ok(()) }
    }
}

impl MemoryDisk {
    pub fn set_full(&self, full: bool) {
        self.0.lock().unwrap().full = full;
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
    fn names(&mut self) -> Result<Vec<PlayerName>, StoreError> {
        Ok(self.0.lock().unwrap().records.values().map(|it| it.account.name.clone()).collect())
    }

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
            platter.records.insert(name, record.clone());
        }
        Ok(())
    }

    fn release(&mut self, names: &[&NameKey]) -> Result<(), StoreError> {
        self.0.lock().unwrap().claims.retain(|name| !names.contains(&name));
        Ok(())
    }

    fn archive(&self) -> Arc<dyn Archive> {
        Arc::new(self.clone())
    }
}

impl Archive for MemoryDisk {
    fn copy(&self, path: &Path, newer: &[&Record]) -> Result<(), StoreError> {
        let platter = self.0.lock().unwrap();
        platter.check_room()?;
        let records = platter.records.values().chain(newer.iter().copied()).cloned().collect();
        let rulings = platter.rulings.0.iter().map(|(ruling, _)| ruling.clone()).collect();
        sqlite::write_new(path, &Save { records, rulings })
    }

    fn scan(
        &self,
        now: Timestamp,
        visit: &mut dyn FnMut(Record, Duration),
    ) -> Result<(), StoreError> {
        for record in self.0.lock().unwrap().records.values() {
            visit(record.clone(), now.0.saturating_sub(record.saved_at.0));
        }
        Ok(())
    }

    fn rulings(
        &self,
        after: RulingNumber,
        now: Timestamp,
    ) -> Result<Vec<LoggedRuling>, StoreError> {
        Ok(self.0.lock().unwrap().rulings.since(after, now.0))
    }

    fn rule(&self, ruling: &Ruling, now: Timestamp) -> Result<(), Overruled> {
        let mut platter = self.0.lock().unwrap();
        platter.check_room()?;
        if let Some(name) = ruling.character().map(PlayerName::key) {
            assert!(!platter.claims.contains(&name), "{name:?} was ruled on while claimed");
            if matches!(ruling, Ruling::Rename { new, .. } if new.key() != name && platter.records.contains_key(&new.key()))
            {
                return Err(Overruled::NameTaken);
            }
            if let (Some(mut record), Ruling::Rename { new, .. }) =
                (platter.records.remove(&name), ruling)
            {
                record.account.name = new.clone();
                platter.records.insert(new.key(), record);
            }
        }
        platter.rulings.0.push((ruling.clone(), now.0));
        Ok(())
    }
}
