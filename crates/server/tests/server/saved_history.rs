//! History in a real SQLite save and a real PostgreSQL.

use std::time::Duration;

use farstep_server::game::{
    play::happenings::{Actor, Happening},
    realm::postgres::{self, DatabaseUrl, RealmArchive},
    store::{
        Archive, Backend, Record, SAVE_FILE, Sqlite,
        clock::Timestamp,
        history::{EntryNumber, MOST_ENTRIES},
        sqlite::CheckedCopy,
    },
};
use farstep_shared::game::name::PlayerName;
use rusqlite::Connection;
use serde_json::json;
use tempfile::TempDir;

use crate::{cluster::Cluster, programs::Program, save_file::zoe};

#[test]
fn history_roles_and_reports_as_schema_6_holds_them_open_whole() {
    let folder = TempDir::new().unwrap();
    Connection::open(folder.path().join(SAVE_FILE))
        .unwrap()
        .execute_batch(include_str!("schema_6_save.sql"))
        .unwrap();
    let mut server = Program::start(
        "farstep-server",
        folder.path(),
        "run --bind 127.0.0.1:0 --set history.keep=365d",
    );
    assert_eq!(server.say("status ada")["role"], "moderator");
    assert_eq!(server.say("reports")["reports"][0]["about"], "Zoë");
    drop(server);

    let save = Sqlite::open(folder.path()).unwrap();
    let archive = save.archive();
    let entries =
        archive.history(&"ada".parse::<PlayerName>().unwrap().key(), EntryNumber::ALL, 9).unwrap();
    assert_eq!(entries[0].by, Actor::Player("Cy".parse().unwrap()));
    assert_eq!(json!(entries[0].items), json!({ "fur_cloak": { "delta": 1, "balance": 1 } }));
    assert_eq!(entries[1].happening, Happening::Login { address: "203.0.113.7".parse().ok() });
}

/// A save in which Zoë has an entry for each second, and 100 more than are kept.
fn overfull() -> TempDir {
    let (folder, mut record) = (TempDir::new().unwrap(), zoe());
    let mut save = Sqlite::open(folder.path()).unwrap();
    for second in 1..=MOST_ENTRIES as u64 + 100 {
        record.history.add(at(second), Happening::Created, Actor::Itself, [&record.sheet; 2]);
        if second % 100 == 0 {
            save.save(&[&record]).unwrap();
            record = Record::as_stored(&record);
        }
    }
    folder
}

fn at(second: u64) -> Timestamp {
    Timestamp(Duration::from_secs(second))
}

fn assert_prunes(archive: &dyn Archive) {
    let oldest = || {
        archive
            .history(&zoe().account.name.key(), EntryNumber::ALL, 2 * MOST_ENTRIES)
            .unwrap()
            .pop()
            .unwrap()
            .at
    };
    let prune = |after, second| {
        archive.prune_history(after, 10, EntryNumber::at(at(second), Duration::ZERO)).unwrap()
    };
    assert_eq!(oldest(), at(1));
    assert_eq!((prune("", 0), oldest()), (Some("zoë".into()), at(101)));
    assert_eq!((prune("zoë", 500), oldest()), (None, at(101)));
    assert_eq!((prune("", 500), oldest()), (Some("zoë".into()), at(500)));
}

#[test]
fn each_store_drops_what_is_too_old_or_too_much() {
    let (folder, cluster) = (overfull(), Cluster::start());
    let url: DatabaseUrl = cluster.url().parse().unwrap();
    postgres::import(&url, &CheckedCopy::of(&folder.path().join(SAVE_FILE)).unwrap()).unwrap();
    assert_prunes(&RealmArchive::new(url));
    let save = Sqlite::open(folder.path()).unwrap();
    assert_prunes(&*save.archive());
}
