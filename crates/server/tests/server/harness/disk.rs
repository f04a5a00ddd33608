use std::{
    collections::{BTreeMap, BTreeSet},
    sync::{Arc, Mutex},
};

use farstep_server::game::store::{Backend, Copier, Record, StoreError};
use farstep_shared::game::name::{NameKey, PlayerName};

/// A disk that outlives its server, and can be made to fail.
#[derive(Clone, Default)]
pub struct MemoryDisk(Arc<Mutex<Platter>>);

#[derive(Default)]
struct Platter {
    records: BTreeMap<NameKey, Record>,
    claims: BTreeSet<NameKey>,
    full: bool,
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
        if platter.full {
            return Err(StoreError::failed("database or disk is full"));
        }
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

    fn copier(&self) -> Copier {
        Arc::new(|_, _| Err(StoreError::failed("a disk in memory has no files")))
    }
}
