//! Generated saves.

use std::path::Path;

use farstep_server::game::{
    play::happenings::{Actor, Happening},
    store::{Backend, Record, Sqlite, clock::WallClock},
};

use crate::database::veteran;

const BATCH: usize = 1000;

/// Writes a save of so many veterans into a data folder, each with so many entries of history.
pub fn write(data: &Path, characters: usize, entries_each: usize) {
    let now = WallClock::system().now();
    let record = |number| {
        let mut record = Record { saved_at: now, ..veteran(number) };
        for _ in 0..entries_each {
            let before = record.sheet.clone();
            record.sheet.give(&"law_rune".into(), 1);
            record.history.add(now, Happening::Loot, Actor::Itself, [&before, &record.sheet]);
        }
        record
    };
    let mut save = Sqlite::open(data).unwrap();
    for first in (0..characters).step_by(BATCH) {
        let records: Vec<_> = (first..characters).take(BATCH).map(record).collect();
        save.save(&records.iter().collect::<Vec<_>>()).unwrap();
    }
}
