use std::{fs, path::Path, time::Duration};

use bevy::prelude::*;
use farstep_server::game::{
    play::{
        account::{Account, Credential},
        ban::Ban,
        chat::Mute,
        rulings::Ruling,
    },
    store::{Backend, Record, SAVE_FILE, Sqlite, StoreError, clock::Timestamp},
};
use farstep_shared::{
    game::{
        name::PlayerName,
        secret::Secret,
        sheet::{QuestStage, Sheet},
        skills::Experience,
    },
    teleport::{Arrival, Cooldowns, Facing, RouteId, Routes},
};
use rusqlite::Connection;
use tempfile::TempDir;

/// As schema 1 could hold her.
fn early_zoe() -> Record {
    let mut cooldowns = Cooldowns::default();
    cooldowns.start(Routes::default().get(&RouteId::HOME).unwrap());
    Record {
        account: Account {
            name: "Zoë".parse().unwrap(),
            credential: Credential::Key(Secret::from_code("zoe").digest()),
            ban: Some(Ban::default()),
        },
        stance: Arrival { position: Vec3::new(700.5, 2.25, -520.0), facing: Facing(90.0) },
        health: 17,
        sheet: Sheet {
            items: [("fur_cloak".into(), 1), ("x'); DROP TABLE characters; --".into(), 2)].into(),
            equipped: ["fur_cloak".into()].into(),
            skills: [("magic".into(), Experience(9041))].into(),
            quests: [("keepers_errand".into(), QuestStage::Done)].into(),
            home: Some("tidewatch".into()),
            ..default()
        }
        .into(),
        mute: Mute::Off,
        teleblock: Duration::from_millis(41_500),
        cooldowns,
        saved_at: Timestamp(Duration::from_millis(1_800_000_000_123)),
    }
}

/// As schema 2 could, and PostgreSQL's schema 1.
pub fn zoe() -> Record {
    let mut zoe = Record { mute: Mute::For(Duration::from_secs(90)), ..early_zoe() };
    let spot = Arrival { position: Vec3::new(1.5, 9.0, -2.0), facing: Facing(45.0) };
    zoe.sheet.marks.set("'); -- \"旅\"".parse().unwrap(), spot);
    zoe.sheet.return_point = Some(spot);
    zoe.sheet.discovered.insert("lark_stone".into());
    zoe.sheet.ignored.insert("Bob".parse::<PlayerName>().unwrap().key());
    zoe
}

pub fn zoe_with_a_reason() -> Record {
    let mut zoe = zoe();
    let reason = "'); -- \"spam\"".parse().ok();
    zoe.account.ban = Some(Ban { reason, left: Some(Duration::from_secs(3600)) });
    zoe
}

/// One of each kind, as schema 3 holds them, and PostgreSQL's schema 2.
pub fn rulings() -> Vec<Ruling> {
    let name = |name: &str| name.parse::<PlayerName>().unwrap();
    let [near, far] = ["10.0.0.0/8", "2001:db8::/64"].map(|range| range.parse().unwrap());
    vec![
        Ruling::BanAddress(near, zoe_with_a_reason().account.ban.unwrap()),
        Ruling::UnbanAddress(far),
        Ruling::Allow(name("Zoe")),
        Ruling::Disallow(name("Bob")),
        Ruling::Rename { old: name("Zoe"), new: name("Zoë") },
        Ruling::Delete(name("Bob")),
    ]
}

#[test]
fn the_save_knows_every_name() {
    assert_eq!(Sqlite::open(saved().path()).unwrap().names().unwrap(), [zoe().account.name]);
}

fn saved() -> TempDir {
    let folder = TempDir::new().unwrap();
    Sqlite::open(folder.path()).unwrap().save(&[&zoe()]).unwrap();
    folder
}

fn read_zoe(folder: &Path) -> Option<Record> {
    Sqlite::open(folder).unwrap().claim(&zoe().account.name.key()).unwrap()
}

/// Opens a save that must be refused, and checks that it is left as it was.
fn refusal(folder: &Path) -> StoreError {
    let before = fs::read(folder.join(SAVE_FILE)).unwrap();
    let error = Sqlite::open(folder).err().expect("the save is refused");
    assert!(fs::read(folder.join(SAVE_FILE)).unwrap() == before, "the save was written to");
    error
}

#[test]
fn a_record_comes_back_whole() {
    assert_eq!(read_zoe(saved().path()), Some(zoe()));
}

/// Every released schema keeps a dump here, which every later version must open whole.
#[test]
fn a_save_of_each_schema_opens_whole_and_takes_all_that_is_new() {
    let dumps = [
        (include_str!("schema_1_save.sql"), early_zoe()),
        (include_str!("schema_2_save.sql"), zoe()),
        (include_str!("schema_3_save.sql"), zoe_with_a_reason()),
    ];
    for (dump, held) in dumps {
        let folder = TempDir::new().unwrap();
        Connection::open(folder.path().join(SAVE_FILE)).unwrap().execute_batch(dump).unwrap();
        assert_eq!(read_zoe(folder.path()), Some(held));

        let muted = Record { mute: Mute::UntilLifted, ..zoe_with_a_reason() };
        Sqlite::open(folder.path()).unwrap().save(&[&muted]).unwrap();
        assert_eq!(read_zoe(folder.path()), Some(muted));
    }
}

#[test]
fn a_save_that_is_open_elsewhere_is_refused() {
    let folder = saved();
    let _first = Sqlite::open(folder.path()).unwrap();
    assert!(matches!(refusal(folder.path()), StoreError::InUse));
}

#[test]
fn a_newer_save_is_refused() {
    let folder = saved();
    Connection::open(folder.path().join(SAVE_FILE))
        .unwrap()
        .pragma_update(None, "user_version", 99)
        .unwrap();
    assert!(matches!(refusal(folder.path()), StoreError::Newer { found: 99, known: 3 }));
}

#[test]
fn a_corrupt_save_is_refused() {
    let damages: [fn(&mut Vec<u8>); 3] = [
        |bytes| *bytes = b"these are not the bytes of a database".to_vec(),
        |bytes| bytes.truncate(6000),
        |bytes| bytes[4096..4200].fill(0xff),
    ];
    for damage in damages {
        let folder = saved();
        let path = folder.path().join(SAVE_FILE);
        let mut bytes = fs::read(&path).unwrap();
        damage(&mut bytes);
        fs::write(&path, bytes).unwrap();

        assert!(matches!(refusal(folder.path()), StoreError::Corrupt(_)));
    }
}

#[test]
fn another_programs_database_is_refused() {
    let folder = TempDir::new().unwrap();
    Connection::open(folder.path().join(SAVE_FILE))
        .unwrap()
        .execute_batch("CREATE TABLE recipes (name)")
        .unwrap();
    assert_eq!(refusal(folder.path()).to_string(), "it is not a Farstep save");
}

#[test]
fn one_damaged_character_is_an_error_and_not_a_blank_slate() {
    let folder = saved();
    Connection::open(folder.path().join(SAVE_FILE))
        .unwrap()
        .execute_batch("UPDATE characters SET sheet = '{'")
        .unwrap();
    let read = Sqlite::open(folder.path()).unwrap().claim(&zoe().account.name.key());
    assert!(matches!(read, Err(StoreError::Corrupt(_))));
}

#[test]
fn a_backup_is_a_save_and_overwrites_nothing() {
    let (folder, elsewhere) = (saved(), TempDir::new().unwrap());
    let save = Sqlite::open(folder.path()).unwrap();
    save.archive().copy(&elsewhere.path().join(SAVE_FILE), &[]).unwrap();
    assert!(save.archive().copy(&folder.path().join(SAVE_FILE), &[]).is_err());
    assert_eq!(read_zoe(elsewhere.path()), Some(zoe()));
}

#[test]
fn rulings_as_schema_3_holds_them_open_whole() {
    let folder = TempDir::new().unwrap();
    let dump = include_str!("schema_3_save.sql");
    Connection::open(folder.path().join(SAVE_FILE)).unwrap().execute_batch(dump).unwrap();
    let log = Sqlite::open(folder.path()).unwrap().archive().rulings(default(), default()).unwrap();
    assert_eq!(log.into_iter().map(|it| it.ruling).collect::<Vec<_>>(), rulings());
}

#[test]
fn a_backup_copied_over_a_crashed_save_is_not_undone_by_its_log() {
    let (folder, crashed) = (saved(), TempDir::new().unwrap());
    let mut save = Sqlite::open(folder.path()).unwrap();
    save.archive().copy(&crashed.path().join(SAVE_FILE), &[]).unwrap();
    save.save(&[&Record { health: 1, ..zoe() }]).unwrap();
    let log = fs::read(folder.path().join("farstep.db-wal")).unwrap();
    fs::write(crashed.path().join("farstep.db-wal"), &log).unwrap();

    assert_eq!(read_zoe(crashed.path()), Some(zoe()));

    let kept = fs::read_dir(crashed.path().join("replaced")).unwrap().next().unwrap().unwrap();
    assert!(fs::read(kept.path().join("farstep.db-wal")).unwrap() == log);
}
