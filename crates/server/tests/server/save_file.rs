use std::{
    fs,
    io::{Seek, SeekFrom, Write},
    path::Path,
    time::{Duration, SystemTime},
};

use bevy::prelude::*;
use farstep_server::game::{
    play::{
        account::{Account, Credential},
        admin_actions::AdminAction,
        ban::Ban,
        chat::Mute,
    },
    store::{
        Backend, Census, Export, Exported, Record, SAVE_FILE, Sqlite, StoreError,
        clock::Timestamp,
        sqlite::{CheckedCopy, FolderLock},
    },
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
        history: Default::default(),
        account: Account {
            mute_reason: None,
            last_address: None,
            name: "Zoë".parse().unwrap(),
            credential: Credential::key(Secret::from_code("zoe").digest()),
            ban: Some(Ban::default()),
        },
        stance: Arrival { position: Vec3::new(700.5, 2.25, -520.0), facing: Facing(90.0) }.into(),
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
    zoe.sheet.marks.set("'); -- \"旅\"".parse().unwrap(), spot.into());
    zoe.sheet.return_point = Some(spot.into());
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
pub fn admin_actions() -> Vec<AdminAction> {
    let name = |name: &str| name.parse::<PlayerName>().unwrap();
    let [near, far] = ["10.0.0.0/8", "2001:db8::/64"].map(|range| range.parse().unwrap());
    vec![
        AdminAction::BanAddress(near, zoe_with_a_reason().account.ban.unwrap()),
        AdminAction::UnbanAddress(far),
        AdminAction::Allow(name("Zoe")),
        AdminAction::Disallow(name("Bob")),
        AdminAction::Rename { old: name("Zoe"), new: name("Zoë") },
        AdminAction::Delete(name("Bob")),
    ]
}

/// The characters and admin actions of a save file.
pub fn contents(file: &Path) -> (Vec<Record>, Vec<AdminAction>) {
    let (mut records, mut admin_actions) = (Vec::new(), Vec::new());
    let exported = CheckedCopy::of(file).unwrap().export(default(), &mut |item| {
        match item {
            Exported::Character(record, _) => records.push(*record),
            Exported::AdminAction(action, _) => admin_actions.push(action),
            Exported::Lineage(_)
            | Exported::History(_)
            | Exported::Damaged(_)
            | Exported::Party(..) => (),
        }
        Ok(())
    });
    exported.map(|()| (records, admin_actions)).unwrap()
}

#[test]
fn the_save_knows_every_name() {
    let folder = saved();
    let save = Sqlite::open(folder.path()).unwrap();
    assert_eq!(save.archive().names().unwrap(), [zoe().account.name]);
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
        (include_str!("schema_5_save.sql"), zoe_with_a_reason()),
        (include_str!("schema_6_save.sql"), zoe_with_a_reason()),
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
fn an_upgrade_changes_no_number_and_keeps_a_damaged_character_with_its_ban() {
    let folder = TempDir::new().unwrap();
    let old = Connection::open(folder.path().join(SAVE_FILE)).unwrap();
    old.execute_batch(include_str!("schema_3_save.sql")).unwrap();
    let position = Vec3::new(1.0 / 3.0, 1e-7, -1023.9999);
    old.execute("UPDATE characters SET (x, y, z) = (?, ?, ?)", position.to_array()).unwrap();
    old.execute_batch(
        "CREATE TEMP TABLE bob AS SELECT * FROM characters;
         UPDATE bob SET name_key = 'bob', name = 'Bob', sheet = substr(sheet, 1, 30);
         INSERT INTO characters SELECT * FROM bob",
    )
    .unwrap();
    drop(old);

    let (save, mut sound) = (Sqlite::open(folder.path()).unwrap(), Vec::new());
    let damaged = Census::of(save.archive(), default()).visit(|it, _| sound.push(it)).unwrap();
    let mut zoe = zoe_with_a_reason();
    zoe.stance.position = position;
    assert_eq!((&*damaged[0].key, damaged[0].ban()), ("bob", zoe.account.ban.clone()));
    assert!(damaged[0].remains.contains("fur_cloak"));
    assert_eq!(sound, [zoe]);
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
    assert!(matches!(refusal(folder.path()), StoreError::Newer { found: 99, known: 6 }));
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

/// Too large to be checked at every start.
pub fn write_large(folder: &Path) {
    let mut zoe = Record { account: Account { ban: None, ..zoe().account }, ..zoe() };
    zoe.sheet.items.extend((0..100).map(|number| (format!("{number:0100}").into(), 1)));
    let records = (0..500).map(|number| {
        let name = format!("p{number}").parse().unwrap();
        Record { account: Account { name, ..zoe.account.clone() }, ..zoe.clone() }
    });
    Sqlite::open(folder).unwrap().save(&Vec::from_iter(&records.collect::<Vec<_>>())).unwrap();
}

/// Wipes a page in the middle, and dates the change so long after the file's last. A failing disk dates none.
pub fn wipe_a_page(folder: &Path, later: Duration) {
    let mut save = fs::File::options().write(true).open(folder.join(SAVE_FILE)).unwrap();
    let changed = save.metadata().unwrap().modified().unwrap();
    save.seek(SeekFrom::Start(600 * 4096)).unwrap();
    save.write_all(&[0xff; 4 * 4096]).unwrap();
    save.set_modified(changed + later).unwrap();
}

#[test]
fn a_large_save_that_has_been_changed_or_left_open_is_checked_before_it_opens() {
    let [changed, open, crashed] = [(); 3].map(|()| TempDir::new().unwrap());
    write_large(changed.path());
    wipe_a_page(changed.path(), Duration::from_secs(1));
    assert!(matches!(refusal(changed.path()), StoreError::Corrupt(_)));

    write_large(open.path());
    let _server = Sqlite::open(open.path()).unwrap();
    for file in fs::read_dir(open.path()).unwrap().map(Result::unwrap) {
        let copy = crashed.path().join(file.file_name());
        fs::copy(file.path(), &copy).unwrap();
        let copy = fs::File::options().write(true).open(copy).unwrap();
        copy.set_modified(file.metadata().unwrap().modified().unwrap()).unwrap();
    }
    wipe_a_page(crashed.path(), Duration::ZERO);
    assert!(matches!(Sqlite::open(crashed.path()), Err(StoreError::Corrupt(_))));
}

#[test]
fn damage_that_a_login_meets_in_a_large_save_stops_the_next_start() {
    let folder = TempDir::new().unwrap();
    write_large(folder.path());
    wipe_a_page(folder.path(), Duration::ZERO);

    let mut save = Sqlite::open(folder.path()).unwrap();
    let mut names = (0..500).map(|number| format!("p{number}").parse::<PlayerName>().unwrap());
    assert!(names.any(|name| matches!(save.claim(&name.key()), Err(StoreError::Corrupt(_)))));
    drop(save);

    assert!(matches!(Sqlite::open(folder.path()), Err(StoreError::Corrupt(_))));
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
        .execute_batch("UPDATE characters SET record = '{'")
        .unwrap();
    let read = Sqlite::open(folder.path()).unwrap().claim(&zoe().account.name.key());
    assert!(matches!(read, Err(StoreError::Damaged(_))));
}

#[test]
fn a_backup_is_a_save_and_overwrites_nothing() {
    let (folder, elsewhere) = (saved(), TempDir::new().unwrap());
    let save = Sqlite::open(folder.path()).unwrap();
    let census = Census::of(save.archive(), default());
    census.copy(&elsewhere.path().join(SAVE_FILE), None).unwrap();
    assert!(census.copy(&folder.path().join(SAVE_FILE), None).is_err());
    assert_eq!(read_zoe(elsewhere.path()), Some(zoe()));
}

#[test]
fn admin_actions_as_schema_3_holds_them_open_whole() {
    let folder = TempDir::new().unwrap();
    let dump = include_str!("schema_3_save.sql");
    Connection::open(folder.path().join(SAVE_FILE)).unwrap().execute_batch(dump).unwrap();
    let log =
        Sqlite::open(folder.path()).unwrap().archive().admin_actions(default(), default()).unwrap();
    assert_eq!(log.into_iter().map(|it| it.action).collect::<Vec<_>>(), admin_actions());
}

#[test]
fn a_backup_copied_over_a_crashed_save_is_not_undone_by_its_log() {
    let (folder, crashed) = (saved(), TempDir::new().unwrap());
    let mut save = Sqlite::open(folder.path()).unwrap();
    Census::of(save.archive(), default()).copy(&crashed.path().join(SAVE_FILE), None).unwrap();
    save.save(&[&Record { health: 1, ..zoe() }]).unwrap();
    let log = fs::read(folder.path().join("farstep.db-wal")).unwrap();
    fs::write(crashed.path().join("farstep.db-wal"), &log).unwrap();

    assert_eq!(read_zoe(crashed.path()), Some(zoe()));

    let kept = fs::read_dir(crashed.path().join("replaced")).unwrap().next().unwrap().unwrap();
    assert!(fs::read(kept.path().join("farstep.db-wal")).unwrap() == log);
}

#[test]
fn a_save_is_copied_before_it_is_upgraded() {
    let folder = TempDir::new().unwrap();
    let dump = include_str!("schema_1_save.sql");
    Connection::open(folder.path().join(SAVE_FILE)).unwrap().execute_batch(dump).unwrap();
    (0..2).for_each(|_| assert_eq!(read_zoe(folder.path()), Some(early_zoe())));

    let copies: Vec<_> = fs::read_dir(folder.path().join("backups")).unwrap().collect();
    let [Ok(copy)] = &copies[..] else { panic!("{copies:?}") };
    let schema =
        Connection::open(copy.path())
            .unwrap()
            .pragma_query_value(None, "user_version", |row| row.get(0));
    assert_eq!((schema, contents(&copy.path()).0), (Ok(1), vec![early_zoe()]));
}

#[test]
fn a_start_clears_away_what_a_killed_process_left_half_written() {
    let folder = saved();
    fs::create_dir(folder.path().join("backups")).unwrap();
    // Each with its age in seconds, and whether it stays.
    let files = [
        (".farstep.db.er6iaa", 0, false),
        ("backups/.manual-1.db.Zq81xb", 0, false),
        (".tmp9XhuqW", 60, false),
        (".tmpEjMNj9", 0, true),
        ("farstep.db.backup", 60, true),
        (".旅人旅人a", 60, true),
    ];
    for (name, age, _) in files {
        let file = fs::File::create(folder.path().join(name)).unwrap();
        file.set_modified(SystemTime::now() - Duration::from_secs(age)).unwrap();
    }
    assert_eq!(read_zoe(folder.path()), Some(zoe()));
    for (name, _, stays) in files {
        assert_eq!(folder.path().join(name).exists(), stays, "{name}");
    }
}

/// A save and its journal, as a process leaves them that is killed in the middle of a change.
fn cut_short() -> TempDir {
    let (source, folder) = (saved(), TempDir::new().unwrap());
    let save = Connection::open(source.path().join(SAVE_FILE)).unwrap();
    let change = "PRAGMA journal_mode = DELETE; BEGIN; UPDATE characters SET record = ''";
    save.execute_batch(change).and_then(|()| save.cache_flush()).unwrap();
    for file in [SAVE_FILE, "farstep.db-journal"] {
        fs::copy(source.path().join(file), folder.path().join(file)).unwrap();
    }
    folder
}

#[test]
fn a_journal_that_a_crash_has_left_stops_no_start_and_undoes_no_restore() {
    assert_eq!(read_zoe(cut_short().path()), Some(zoe()));

    let (folder, other) = (cut_short(), TempDir::new().unwrap());
    Sqlite::open(other.path()).unwrap().save(&[&zoe_with_a_reason()]).unwrap();
    let copy = CheckedCopy::of(&other.path().join(SAVE_FILE)).unwrap();
    copy.install(folder.path(), &FolderLock::take(folder.path()).unwrap()).unwrap();
    assert_eq!(read_zoe(folder.path()), Some(zoe_with_a_reason()));
}

#[cfg(unix)]
#[test]
fn files_that_are_removed_or_replaced_under_a_server_are_written_anew() {
    let mishaps: [fn(&Path); 4] = [
        |folder| fs::remove_file(folder.join("farstep.db-wal")).unwrap(),
        |folder| fs::remove_file(folder.join(SAVE_FILE)).unwrap(),
        |folder| fs::remove_dir_all(folder).unwrap(),
        |folder| {
            fs::write(folder.join("other"), "not ours").unwrap();
            fs::rename(folder.join("other"), folder.join(SAVE_FILE)).unwrap();
        },
    ];
    for (mishap, saves_again) in mishaps.into_iter().flat_map(|it| [(it, false), (it, true)]) {
        let (folder, crashed) = (TempDir::new().unwrap(), TempDir::new().unwrap());
        let mut save = Sqlite::open(folder.path()).unwrap();
        save.save(&[&zoe()]).unwrap();
        mishap(folder.path());
        let latest = if saves_again { zoe_with_a_reason() } else { zoe() };
        if saves_again { save.save(&[&latest]) } else { save.maintain() }.unwrap();

        assert!(matches!(Sqlite::open(folder.path()), Err(StoreError::InUse)));
        for file in [SAVE_FILE, "farstep.db-wal"] {
            fs::copy(folder.path().join(file), crashed.path().join(file)).unwrap();
        }
        assert_eq!(read_zoe(crashed.path()), Some(latest));
    }
}

#[test]
fn reading_a_crashed_save_leaves_its_folder_as_it_was() {
    let (folder, crashed) = (TempDir::new().unwrap(), TempDir::new().unwrap());
    let mut save = Sqlite::open(folder.path()).unwrap();
    save.save(&[&zoe()]).unwrap();
    let files = ["odd ?name#%41.db", "odd ?name#%41.db-wal"].map(|it| crashed.path().join(it));
    fs::copy(folder.path().join(SAVE_FILE), &files[0]).unwrap();
    fs::copy(folder.path().join("farstep.db-wal"), &files[1]).unwrap();
    let before = files.each_ref().map(|it| fs::read(it).unwrap());

    assert_eq!(contents(&files[0]).0, [zoe()]);

    assert!(files.map(|it| fs::read(it).unwrap()) == before);
    assert_eq!(fs::read_dir(crashed.path()).unwrap().count(), 2);
}
