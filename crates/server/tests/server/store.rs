//! One suite for every back end. To run it on another, add a line at the bottom.

use std::{
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use farstep_server::game::{
    play::{
        account::Proof,
        admin_actions::{ActionNumber, AdminAction},
        claim::{ClaimReason, Unavailable},
        gifts::Transfer,
        parties::{Party, PartyId, Revision},
    },
    realm::{Member, database::Database, joining, postgres::Postgres},
    store::{
        Ack, ActionError, Deletion, Export, Exported, JsonSave, MOST_WAITING, Record, SAVE_FILE,
        Sqlite, Store, WriteQueue, clock::Timestamp, sqlite::CheckedCopy,
    },
};
use farstep_shared::game::{
    gift::Gift,
    name::{NameKey, PlayerName},
    secret::Secret,
};
use tempfile::TempDir;

use crate::{
    cluster::Cluster,
    harness::{MemoryDisk, model, wiring::Wiring},
    save_file::{admin_actions, zoe},
};

/// Each call opens the same storage afresh, as a restarted server would.
trait Open: Fn() -> Store {}

impl<F: Fn() -> Store> Open for F {}

fn join(mut database: impl Database + 'static) -> Store {
    let entry = model::entry("east", fastrand::i64(1..), 1000, Duration::from_secs(10));
    let custody = joining::join(&mut database, entry, |_| unreachable!()).unwrap();
    Member::spawn(custody, Box::new(database)).1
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

/// As an operator, or else as a new player.
fn claim(store: &mut Store, name: &str) -> Result<Option<Record>, Unavailable> {
    let login = ClaimReason::Login(Proof::of(&Secret::from_code("")));
    let answer = [ClaimReason::Editing, login].into_iter().find_map(|reason| {
        store.claim(name.parse().unwrap(), reason);
        let acks = acks_until(store, |ack| matches!(ack, Ack::Claimed(..) | Ack::Read(..)));
        acks.into_iter().find_map(|ack| match ack {
            Ack::Claimed(_, fetched) => Some(fetched.map(|it| it.map(|it| it.record))),
            _ => None,
        })
    });
    answer.unwrap()
}

fn a_free_name_is_claimed_as_nobody(open: impl Open) {
    assert_eq!(claim(&mut open(), "ada").unwrap(), None);
}

fn a_save_is_acknowledged_and_then_comes_back_whole(open: impl Open) {
    let mut store = open();
    claim(&mut store, "Zoë").unwrap();
    let number = store.save(zoe());
    acks_until(&mut store, |ack| matches!(ack, Ack::Saved(_, it) if *it == number));
    store.close().unwrap();
    assert_eq!(claim(&mut open(), "ZOË").unwrap(), Some(zoe()));
}

fn the_newest_save_wins_and_a_release_follows_it(open: impl Open) {
    let mut store = open();
    claim(&mut store, "ada").unwrap();
    let last = (1..=500).map(|health| store.save(character("ada", health))).max().unwrap();
    store.release(key("ada"));
    let acks = acks_until(&mut store, |ack| matches!(ack, Ack::Released(_)));
    assert!(matches!(acks[..], [.., Ack::Saved(_, number), Ack::Released(_)] if number == last));
    assert_eq!(claim(&mut store, "ada").unwrap(), Some(character("ada", 500)));
}

fn a_claim_straight_after_a_release_has_the_last_save_and_may_save(open: impl Open) {
    let mut store = open();
    claim(&mut store, "ada").unwrap();
    for health in 1..=50 {
        store.save(character("ada", health));
        store.release(key("ada"));
        assert_eq!(claim(&mut store, "ada").unwrap(), Some(character("ada", health)));
    }
    store.close().unwrap();
}

fn closing_writes_all_that_waits(open: impl Open) {
    let mut store = open();
    let names: Vec<_> = (100..200).map(|number| format!("player{number}")).collect();
    names.iter().for_each(|name| _ = claim(&mut store, name).unwrap());
    names.iter().for_each(|name| _ = store.save(character(name, 1)));
    store.close().unwrap();
    let mut store = open();
    names
        .iter()
        .for_each(|name| assert_eq!(claim(&mut store, name).unwrap(), Some(character(name, 1))));
}

fn an_admin_action_is_logged_with_what_it_does_or_not_at_all(open: impl Open) {
    let mut store = open();
    for name in ["Zoe", "Bob", "Cy"] {
        claim(&mut store, name).unwrap();
        store.save(character(name, 1));
        store.release(key(name));
        acks_until(&mut store, |ack| matches!(ack, Ack::Released(_)));
    }
    let (archive, now) = (store.archive(), Timestamp::default());
    let made = &admin_actions()[..5];
    made.iter().for_each(|action| archive.record_action(action, now).unwrap());
    let clash = AdminAction::Rename { old: "Cy".parse().unwrap(), new: "ZOË".parse().unwrap() };
    assert!(matches!(archive.record_action(&clash, now), Err(ActionError::NameTaken)));
    store.close().unwrap();

    let mut store = open();
    let log = store.archive().admin_actions(ActionNumber::default(), now).unwrap();
    assert_eq!(log.iter().map(|it| it.action.clone()).collect::<Vec<_>>(), made);
    let deletion = Deletion::plan(&"Bob".parse().unwrap(), None, &log);
    store.archive().delete(&deletion, now).unwrap();
    let later = store.archive().admin_actions(log[2].number, now).unwrap();
    let later: Vec<_> = later.into_iter().map(|it| it.action).collect();
    assert_eq!(later, [AdminAction::Erased, made[4].clone(), deletion.admin_actions[0].clone()]);
    let mut names = Vec::new();
    store.census(now).visit(|record, _| names.push(record.account.name.to_string())).unwrap();
    names.sort();
    assert_eq!(names, ["Cy", "Zoë"]);
    let mut zoe = character("Zoë", 1);
    assert!(zoe.sheet.ignored.remove(&key("Bob")));
    assert_eq!(claim(&mut store, "zoë").unwrap(), Some(zoe));
    assert_eq!(claim(&mut store, "bob").unwrap(), None);
}

fn party(members: &[&str]) -> Option<Party> {
    Some(Party {
        members: members.iter().map(|name| name.parse().unwrap()).collect(),
        ..Party::default()
    })
}

fn parties_are_written_only_over_the_latest_revision_and_come_back_whole(open: impl Open) {
    let mut store = open();
    claim(&mut store, "ada").unwrap();
    store.save(character("ada", 1));
    acks_until(&mut store, |ack| matches!(ack, Ack::Saved(..)));
    let (archive, [one, other]) = (store.archive(), [1, 1 << 52].map(PartyId));
    let first = [(one, party(&["ada", "Zoë"])), (other, party(&["旅人", "cy"]))];
    assert!(archive.write_parties(Revision(0), &first).unwrap());
    assert!(!archive.write_parties(Revision(0), &[(other, None)]).unwrap());
    assert!(archive.write_parties(Revision(1), &[(one, None)]).unwrap());
    store.save(character("ada", 2));
    store.close().unwrap();

    let store = open();
    let since = |revision| {
        let rows = store.archive().parties(Revision(revision)).unwrap().into_iter();
        let mut rows: Vec<_> = rows.map(|row| (row.id, row.revision.0, row.party)).collect();
        rows.sort_by_key(|row| row.0);
        rows
    };
    assert_eq!(since(0), [(one, 2, None), (other, 1, first[1].1.clone())]);
    assert_eq!((since(1), since(2)), (vec![(one, 2, None)], vec![]));

    let folder = TempDir::new().unwrap();
    store.census(Timestamp::default()).copy(&folder.path().join("backup.db"), None).unwrap();
    let mut copied = Vec::new();
    let backup = CheckedCopy::of(&folder.path().join("backup.db")).unwrap();
    let note = &mut |item| {
        if let Exported::Party(id, party) = item {
            copied.push((id, Some(party)));
        }
        Ok(())
    };
    backup.export(Timestamp::default(), note).unwrap();
    assert_eq!(copied, first[1..]);
}

fn a_gifts_two_saves_are_acknowledged_together(open: impl Open) {
    let mut store = open();
    let records = ["ada", "bob"].map(|name| character(name, 7));
    ["ada", "bob"].iter().for_each(|name| _ = claim(&mut store, name).unwrap());
    let [from, to] = records.clone().map(|record| record.account.name);
    let transfer = Transfer { from, to, gift: Gift { item: "law_rune".into(), count: 1 } };
    let first = store.save_transfer(&transfer, records.clone());
    let acks = acks_until(&mut store, |ack| matches!(ack, Ack::Saved(..)));
    assert!(
        matches!(acks[..], [Ack::Saved(_, one), Ack::Saved(_, other)] if one == first && other > first)
    );
    store.close().unwrap();
    let mut store = open();
    assert_eq!(["ada", "bob"].map(|name| claim(&mut store, name).unwrap()), records.map(Some));
}

fn the_rows_of_parties_that_ended_long_ago_are_pruned(open: impl Open) {
    let store = open();
    let (archive, [lasting, old, recent, busy]) = (store.archive(), [1, 2, 3, 4].map(PartyId));
    let mut writes =
        vec![vec![(busy, party(&["cy", "dee"]))]; 2 * Revision::REMEMBERED as usize + 1];
    writes[0] = vec![(lasting, party(&["ada", "bob"])), (old, None)];
    writes[Revision::REMEMBERED as usize] = vec![(recent, None)];
    for (seen, write) in (0..).zip(&writes) {
        assert!(archive.write_parties(Revision(seen), write).unwrap());
    }
    let mut kept: Vec<_> = archive.parties(Revision(0)).unwrap().iter().map(|it| it.id).collect();
    kept.sort();
    assert_eq!(kept, [lasting, recent, busy]);
}

macro_rules! suite {
    ($backend:ident, $open:expr) => {
        suite!($backend, $open, [
            a_free_name_is_claimed_as_nobody,
            a_save_is_acknowledged_and_then_comes_back_whole,
            the_newest_save_wins_and_a_release_follows_it,
            a_claim_straight_after_a_release_has_the_last_save_and_may_save,
            closing_writes_all_that_waits,
            an_admin_action_is_logged_with_what_it_does_or_not_at_all,
            parties_are_written_only_over_the_latest_revision_and_come_back_whole,
            the_rows_of_parties_that_ended_long_ago_are_pruned,
            a_gifts_two_saves_are_acknowledged_together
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
    let mut store = Store::inline(disk.clone());
    let names: Vec<_> = (0..MOST_WAITING).map(|number| format!("player{number}")).collect();
    names.iter().for_each(|name| store.claim(name.parse().unwrap(), ClaimReason::Editing));
    store.poll();
    disk.set_full(true);
    names.iter().for_each(|name| _ = store.save(character(name, 1)));
    let refusal = claim(&mut store, "latecomer").unwrap_err().to_string();
    assert_eq!(refusal, "too many saves are waiting to be written");

    disk.set_full(false);
    assert_eq!(store.poll().len(), MOST_WAITING);
    assert_eq!(claim(&mut store, "latecomer").unwrap(), None);
}

#[test]
fn the_lag_is_the_age_of_the_oldest_change_that_no_write_has_had() {
    let (mut queue, at) = (WriteQueue::default(), Duration::from_secs);
    let first = queue.save(at(1), character("ada", 1).into());
    queue.batch();
    let last = [2, 3].map(|time| queue.save(at(time), character("ada", 2).into()))[1];
    assert_eq!(queue.lag(at(10)), at(9));
    queue.finish_save(&key("ada"), first);
    assert_eq!(queue.lag(at(10)), at(8));
    queue.finish_save(&key("ada"), last);
    assert_eq!(queue.lag(at(10)), at(0));
}

#[test]
fn a_backup_holds_up_no_save() {
    let (folder, elsewhere) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mut store = Store::spawn(Sqlite::open(folder.path()).unwrap());
    claim(&mut store, "ada").unwrap();
    // The backup cannot end until the save after it has been written.
    let (release, released) = mpsc::channel();
    let (census, path) = (store.census(Default::default()), elsewhere.path().join(SAVE_FILE));
    store.job(move || census.copy(&path, None).map(|_| released.recv()), |_, _| ());
    store.save(character("ada", 1));
    acks_until(&mut store, |ack| matches!(ack, Ack::Saved(..)));
    release.send(()).unwrap();
    store.close().unwrap();
    assert!(elsewhere.path().join(SAVE_FILE).exists());
}

suite!(sqlite, {
    let folder = TempDir::new().unwrap();
    move || Store::spawn(Sqlite::open(folder.path()).unwrap())
});
suite!(memory, {
    let disk = MemoryDisk::default();
    move || Store::spawn(disk.open())
});
suite!(postgres, {
    let cluster = Cluster::start();
    move || join(Postgres::open(cluster.url().parse().unwrap()).unwrap())
});
suite!(modelled_database, {
    let wiring = Wiring::new(Arc::default(), 0);
    move || join(wiring.clone())
});

// A page has no operator, so its save takes no admin actions.
suite!(
    json,
    {
        let folder = TempDir::new().unwrap();
        move || Store::spawn(JsonSave::open(folder.path()).unwrap())
    },
    [
        a_save_is_acknowledged_and_then_comes_back_whole,
        parties_are_written_only_over_the_latest_revision_and_come_back_whole,
        a_gifts_two_saves_are_acknowledged_together
    ]
);
