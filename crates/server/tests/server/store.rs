//! One suite for every back end. To run it on another, add a line at the bottom.

use std::{sync::mpsc, thread};

use farstep_server::game::store::{
    Ack, Backend, MOST_WAITING, Record, SAVE_FILE, Sqlite, Store, StoreError,
};
use farstep_shared::game::name::{NameKey, PlayerName};
use tempfile::TempDir;

use crate::{harness::MemoryDisk, save_file::zoe};

/// Each call opens the same storage afresh, as a restarted server would.
trait Open: Fn() -> Self::Backend {
    type Backend: Backend + 'static;
}

impl<B: Backend + 'static, F: Fn() -> B> Open for F {
    type Backend = B;
}

fn key(name: &str) -> NameKey {
    name.parse::<PlayerName>().unwrap().key()
}

fn character(name: &str, health: u16) -> Record {
    let mut record = Record { health, ..zoe() };
    record.account.name = name.parse().unwrap();
    record
}

/// Polls until an acknowledgement is as wanted, and returns all up to then.
fn acks_until(store: &mut Store, wanted: impl Fn(&Ack) -> bool) -> Vec<Ack> {
    let mut acks = Vec::new();
    while !acks.iter().any(&wanted) {
        thread::yield_now();
        acks.extend(store.poll());
    }
    acks
}

fn claim(store: &mut Store, name: &str) -> Result<Option<Record>, StoreError> {
    store.claim(key(name));
    let claimed = |ack| match ack {
        Ack::Claimed(_, record) => Some(record.map(|record| record.map(|it| *it))),
        _ => None,
    };
    acks_until(store, |ack| matches!(ack, Ack::Claimed(..))).into_iter().find_map(claimed).unwrap()
}

fn a_free_name_is_claimed_as_nobody(open: impl Open) {
    assert_eq!(claim(&mut Store::spawn(open()).unwrap(), "ada").unwrap(), None);
}

fn a_save_is_acknowledged_and_then_comes_back_whole(open: impl Open) {
    let mut store = Store::spawn(open()).unwrap();
    claim(&mut store, "Zoë").unwrap();
    let number = store.save(zoe());
    acks_until(&mut store, |ack| matches!(ack, Ack::Saved(_, it) if *it == number));
    store.close().unwrap();
    assert_eq!(open().names().unwrap(), [zoe().account.name]);
    assert_eq!(claim(&mut Store::spawn(open()).unwrap(), "ZOË").unwrap(), Some(zoe()));
}

fn the_newest_save_wins_and_a_release_follows_it(open: impl Open) {
    let mut store = Store::spawn(open()).unwrap();
    claim(&mut store, "ada").unwrap();
    let last = (1..=500).map(|health| store.save(character("ada", health))).max().unwrap();
    store.release(key("ada"));
    let acks = acks_until(&mut store, |ack| matches!(ack, Ack::Released(_)));
    assert!(matches!(acks[..], [.., Ack::Saved(_, number), Ack::Released(_)] if number == last));
    assert_eq!(claim(&mut store, "ada").unwrap(), Some(character("ada", 500)));
}

fn a_claim_straight_after_a_release_has_the_last_save_and_may_save(open: impl Open) {
    let mut store = Store::spawn(open()).unwrap();
    claim(&mut store, "ada").unwrap();
    for health in 1..=50 {
        store.save(character("ada", health));
        store.release(key("ada"));
        assert_eq!(claim(&mut store, "ada").unwrap(), Some(character("ada", health)));
    }
    store.close().unwrap();
}

fn closing_writes_all_that_waits(open: impl Open) {
    let mut store = Store::spawn(open()).unwrap();
    let names: Vec<_> = (0..100).map(|number| format!("player{number}")).collect();
    names.iter().for_each(|name| _ = claim(&mut store, name).unwrap());
    names.iter().for_each(|name| _ = store.save(character(name, 1)));
    store.close().unwrap();
    assert_eq!(open().names().unwrap().len(), 100);
}

macro_rules! suite {
    ($backend:ident, $open:expr) => {
        suite!($backend, $open, [
            a_free_name_is_claimed_as_nobody,
            a_save_is_acknowledged_and_then_comes_back_whole,
            the_newest_save_wins_and_a_release_follows_it,
            a_claim_straight_after_a_release_has_the_last_save_and_may_save,
            closing_writes_all_that_waits
        ]);
    };
    ($backend:ident, $open:expr, [$($test:ident),*]) => {
        mod $backend {
            use super::*;
            $(#[test]
            fn $test() {
                super::$test($open);
            })*
        }
    };
}

#[test]
fn the_queue_is_bounded_while_the_disk_fails_and_loses_nothing() {
    let disk = MemoryDisk::default();
    let mut store = Store::inline(disk.clone()).unwrap();
    let names: Vec<_> = (0..MOST_WAITING).map(|number| format!("player{number}")).collect();
    names.iter().for_each(|name| store.claim(key(name)));
    store.poll();
    disk.set_full(true);
    names.iter().for_each(|name| _ = store.save(character(name, 1)));
    assert!(matches!(claim(&mut store, "latecomer"), Err(StoreError::Backlogged)));

    disk.set_full(false);
    assert_eq!(store.poll().len(), MOST_WAITING);
    assert_eq!(claim(&mut store, "latecomer").unwrap(), None);
}

#[test]
fn a_backup_holds_up_no_save() {
    let (folder, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mut store = Store::spawn(Sqlite::open(folder.path()).unwrap()).unwrap();
    claim(&mut store, "ada").unwrap();
    // The backup cannot end until the save after it has been written.
    let (release, released) = mpsc::channel();
    store.back_up(elsewhere.path().join(SAVE_FILE), move |result| {
        result.unwrap();
        released.recv().unwrap()
    });
    store.save(character("ada", 1));
    acks_until(&mut store, |ack| matches!(ack, Ack::Saved(..)));
    release.send(()).unwrap();
    store.close().unwrap();
    assert!(elsewhere.path().join(SAVE_FILE).exists());
}

suite!(sqlite, {
    let folder = TempDir::new().unwrap();
    move || Sqlite::open(folder.path()).unwrap()
});
suite!(memory, {
    let disk = MemoryDisk::default();
    move || disk.clone()
});
