use std::{
    collections::BTreeMap,
    path::Path,
    sync::{Arc, Mutex},
};

use farstep_server::game::store::{Disk, Record, StoreError};
use farstep_shared::game::name::{NameKey, PlayerName};

/// A disk that outlives its server, and can be made to fail.
#[derive(Clone, Default)]
pub struct MemoryDisk(Arc<Mutex<Platter>>);

#[derive(Default)]
struct Platter {
    records: BTreeMap<NameKey, Record>,
    full: bool,
}

impl MemoryDisk {
    pub fn set_full(&self, full: bool) {
        self.0.lock().unwrap().full = full;
    }

    pub fn is_full(&self) -> bool {
        self.0.lock().unwrap().full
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

impl Disk for MemoryDisk {
    fn read(&mut self, name: &NameKey) -> Result<Option<Record>, StoreError> {
        Ok(self.0.lock().unwrap().records.get(name).cloned())
    }

    fn write(&mut self, records: &mut dyn Iterator<Item = &Record>) -> Result<(), StoreError> {
        let mut platter = self.0.lock().unwrap();
        if platter.full {
            return Err(StoreError::Failed("database or disk is full".into()));
        }
        platter.records.extend(records.map(|record| (record.account.name.key(), record.clone())));
        Ok(())
    }

    fn back_up(&mut self, _: &Path) -> Result<(), StoreError> {
        Err(StoreError::Failed("a disk in memory has no files".into()))
    }
}
