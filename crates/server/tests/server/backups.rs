//! A real server's backups, over a bad year.

#![cfg(unix)]

use std::{
    fs,
    os::unix::fs::{FileExt, PermissionsExt},
    path::{Path, PathBuf},
    process::Command,
    time::Duration,
};

use farstep_server::game::{
    play::{
        account::Credential,
        chat::Mute,
        devices::{Devices, PendingLink},
    },
    store::{Backend, Record, SAVE_FILE, Sqlite, clock::WallClock},
};
use farstep_shared::game::{name::PlayerName, secret::Digest};
use rusqlite::Connection;
use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{
    cli::run,
    programs::{Program, binary, get, until},
    save_file::{contents, wipe_a_page, write_large, zoe},
};

/// A character in good standing, with a mark named after it. It ignores Mallory.
pub fn citizen(name: &str) -> Record {
    let mut record = Record { mute: Mute::Off, saved_at: WallClock::system().now(), ..zoe() };
    (record.account.name, record.account.ban) = (name.parse().unwrap(), None);
    record.sheet.marks.set(format!("{name}s lair").parse().unwrap(), record.stance.clone());
    record.sheet.ignored = ["Mallory".parse::<PlayerName>().unwrap().key()].into();
    record
}

/// Whether these bytes have the word, in any case.
pub fn mentions(file: &Path, word: &str) -> bool {
    let bytes = fs::read(file).unwrap_or_default().to_ascii_lowercase();
    bytes.windows(word.len()).any(|it| it == word.as_bytes())
}

/// Its folder `data` has a save with Ada, Bob, Mallory and `more` others.
struct Machine(TempDir);

impl Machine {
    fn new(more: usize) -> Self {
        let machine = Self(TempDir::new().unwrap());
        let names = ["Ada", "Bob", "Mallory"].map(String::from).into_iter();
        let names = names.chain((0..more).map(|number| format!("extra{number}")));
        let records: Vec<_> = names.map(|name| citizen(&name)).collect();
        let mut save = Sqlite::open(&machine.path("data")).unwrap();
        save.save(&records.iter().collect::<Vec<_>>()).unwrap();
        machine
    }

    fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    /// With its fingerprint.
    fn start(&self, folder: &str, arguments: &str) -> (Program, Value) {
        let arguments = format!("run --bind 127.0.0.1:0 {arguments}");
        let mut server = Program::start("farstep-server", &self.path(folder), &arguments);
        let fingerprint = server.expect("listening")["fingerprint"].clone();
        (server, fingerprint)
    }

    fn scheduled(&self) -> Vec<PathBuf> {
        let files = fs::read_dir(self.path("data/backups")).into_iter().flatten();
        let mut paths: Vec<_> = files.map(|it| it.unwrap().path()).collect();
        paths.retain(|it| it.file_name().unwrap().to_str().unwrap().starts_with("farstep-"));
        paths.sort();
        paths
    }

    /// All that it prints.
    #[track_caller]
    fn restore(&self, arguments: &str) -> String {
        let (status, out, err) = run(self.0.path(), &format!("restore {arguments}"));
        assert_eq!(status, 0, "{err}");
        out + &err
    }

    fn sql(&self, statement: &str) {
        Connection::open(self.path("data").join(SAVE_FILE))
            .unwrap()
            .execute_batch(statement)
            .unwrap();
    }
}

fn stop(mut server: Program) {
    server.say("stop");
    assert_eq!(server.finish(), 0);
}

fn back_up(server: &mut Program) -> String {
    server.say("backup")["file"].as_str().unwrap().into()
}

#[test]
fn with_no_settings_the_folder_of_backups_alone_brings_a_server_back() {
    let machine = Machine::new(0);
    let (server, fingerprint) = machine.start("data", "");
    until("a backup", || !machine.scheduled().is_empty());
    stop(server);
    let name = machine.scheduled()[0].file_name().unwrap().to_str().unwrap().to_owned();
    fs::rename(machine.path("data/backups"), machine.path("copied")).unwrap();
    for file in fs::read_dir(machine.path("copied")).unwrap() {
        assert_eq!(file.unwrap().metadata().unwrap().permissions().mode() & 0o777, 0o600);
    }
    assert!(!mentions(&machine.path("copied").join(&name), "private key"));

    // The second folder has been started by mistake, and has a key of its own.
    stop(machine.start("used", "").0);
    for folder in ["new", "used"] {
        assert!(
            machine.restore(&format!("copied/{name} --data {folder}")).contains("its key back")
        );
        let (mut server, key) = machine.start(folder, "");
        assert_eq!((key, &server.say("characters")["count"]), (fingerprint.clone(), &json!(3)));
    }

    fs::remove_file(machine.path("copied/server.key")).unwrap();
    let (status, _, err) = run(machine.0.path(), &format!("restore copied/{name} --data keyless"));
    assert!(status == 1 && err.contains("--new-key") && !machine.path("keyless").exists(), "{err}");
    machine.restore(&format!("copied/{name} --data keyless --new-key"));
    assert_ne!(machine.start("keyless", "").1, fingerprint);
}

#[test]
fn a_key_that_was_changed_on_purpose_stays_and_the_old_one_is_kept() {
    let machine = Machine::new(0);
    let (mut server, old) = machine.start("data", "");
    let backup = back_up(&mut server);
    stop(server);
    for file in ["data/server.key", "data/fingerprint"] {
        fs::remove_file(machine.path(file)).unwrap();
    }
    let (mut server, new) = machine.start("data", "");
    back_up(&mut server);
    stop(server);

    for (folder, key) in [("data", new), ("elsewhere", old)] {
        machine.restore(&format!("{backup} --data {folder}"));
        assert_eq!(machine.start(folder, "").1, key);
    }
}

#[test]
fn damage_to_the_live_save_is_reported_and_costs_no_backup() {
    let machine = Machine::new(200);
    let settings = "--metrics 127.0.0.1:0 --set backup.every=1s --set backup.keep=2";
    let (mut server, _) = machine.start("data", settings);
    let metrics = server.expect("metrics")["address"].as_str().unwrap().parse().unwrap();
    until("two backups", || machine.scheduled().len() == 2);

    let save = fs::File::options().write(true).open(machine.path("data").join(SAVE_FILE)).unwrap();
    save.write_all_at(&[0; 4096], 4096 * 20).unwrap();

    until("three failures", || server.log().matches("a scheduled backup failed").count() >= 3);
    let health = get(metrics, "/health");
    assert!(health.contains(" 503 ") && health.contains("the save is damaged"), "{health}");
    let kept: Vec<_> = machine.scheduled().iter().map(|it| contents(it).0.len()).collect();
    assert_eq!(kept, [203, 203]);
}

#[test]
fn damage_from_the_disk_to_a_large_save_is_found_beside_play_and_stops_the_next_start() {
    let machine = Machine::new(0);
    write_large(&machine.path("data"));
    wipe_a_page(&machine.path("data"), Duration::ZERO);

    let (mut server, _) = machine.start("data", "--metrics 127.0.0.1:0 --set backup.every=0s");
    let metrics = server.expect("metrics")["address"].as_str().unwrap().parse().unwrap();
    until("the alarm", || get(metrics, "/health").contains("the save is damaged"));
    stop(server);

    let (status, _, err) = run(machine.0.path(), "run --bind 127.0.0.1:0 --data data");
    assert!(status == 1 && err.contains("it is corrupt"), "{err}");
}

#[test]
fn a_name_like_a_saved_one_is_refused_from_the_first_step() {
    let machine = Machine::new(0);
    write_large(&machine.path("data"));
    let (mut server, _) = machine.start("data", "");
    let reply = server.ask("rename Bob \u{440}499");
    assert!(reply["error"].as_str().unwrap().contains("looks like it"), "{reply}");
}

#[test]
fn a_damaged_character_is_set_aside_and_its_last_good_backup_is_kept() {
    let machine = Machine::new(0);
    let settings = "--set backup.every=1s --set backup.keep=1";
    let (mut server, _) = machine.start("data", settings);
    server.say("ban bob --reason spam");
    until("a backup", || !machine.scheduled().is_empty());
    stop(server);
    let good = machine.scheduled().pop().unwrap();
    machine.sql("UPDATE characters SET record = substr(record, 1, 400) WHERE name_key = 'bob'");

    let (mut server, _) = machine.start("data", settings);
    until("three backups", || server.log().matches("backed up").count() >= 3);
    let reply = server.say("backup");
    assert_eq!((&reply["damaged"], &reply["characters"]), (&json!(["bob"]), &json!(2)));
    assert!(good.exists() && server.log().contains("name=\"bob\""), "{}", server.log());
    stop(server);
    assert_eq!(machine.scheduled().len(), 2);

    let said = machine.restore(&format!("{} --data new", reply["file"].as_str().unwrap()));
    assert!(said.contains("restored: 2") && said.contains("\"bob\""), "{said}");
    for folder in ["data", "new"] {
        let (mut server, _) = machine.start(folder, "");
        assert_eq!(server.say("delete bob")["banned"], true);
        assert_eq!(server.say("backup")["damaged"], json!([]));
    }
}

#[test]
fn a_restore_keeps_later_sanctions_voided_keys_and_deletions_unless_it_is_exact() {
    let machine = Machine::new(3);
    let (mut server, _) = machine.start("data", "");
    server.say_all(&["allow extra1", "ban extra2"].map(String::from));
    let backup = back_up(&mut server);
    let later = [
        "give ada sun_sigil 1",
        "rename mallory Mal",
        "ban mal --for 7d --reason cheating",
        "reset-key ada",
        "mute bob",
        "rename extra0 Gone",
        "delete gone",
        "disallow extra1",
        "unban extra2",
        "ban-address 192.0.2.0/24",
    ];
    server.say_all(&later.map(String::from));
    back_up(&mut server);
    stop(server);
    let credential = |file: &Path| {
        contents(file)
            .0
            .into_iter()
            .find(|it| it.account.name.as_str() == "Ada")
            .unwrap()
            .account
            .credential
    };
    let voided = credential(backup.as_ref());

    // In a new folder, and over a save that is beyond reading, the latest backup is what knows.
    fs::create_dir(machine.path("ruined")).unwrap();
    fs::write(machine.path("ruined").join(SAVE_FILE), "ruined").unwrap();
    for folder in ["data", "new", "ruined"] {
        let said = machine.restore(&format!("{backup} --data {folder}"));
        for words in [
            "Mallory is banned for ",
            "Ada's key from the backup is void",
            "Bob is muted",
            "extra0 is deleted",
            "extra1 is off the allow-list",
            "extra2 is no longer banned",
            "192.0.2.0/24 is banned",
        ] {
            assert_eq!(said.matches(words).count(), 1, "{words}: {said}");
        }
        let save = machine.path(folder).join(SAVE_FILE);
        assert!(credential(&save) != voided && !mentions(&save, "extra0"));
        let (mut server, _) = machine.start(folder, "");
        assert_eq!(server.say("status mallory")["ban"]["reason"], "cheating");
        assert_eq!(server.say("status bob")["muted"], true);
        assert!(server.say("status ada")["items"]["sun_sigil"].is_null());
        assert_eq!(server.say("bans")["bans"].as_array().unwrap().len(), 2);
        assert_eq!(server.say("characters")["count"], 5);
        stop(server);
    }

    assert!(!machine.restore(&format!("{backup} --data data --exactly")).contains("Kept"));
    assert_eq!(contents(&machine.path("data").join(SAVE_FILE)), contents(backup.as_ref()));
}

#[test]
fn a_restore_keeps_later_devices_and_brings_back_no_unlinked_one_and_no_code() {
    let machine = Machine::new(0);
    let [one, two, three] = [b"1", b"2", b"3"].map(|it| Digest::of(it));
    let link = Some(PendingLink { code: Digest::of(b"code"), left: Duration::from_secs(600) });
    let devices = |latest, earlier: &[Digest], link| {
        Credential::Keys(Devices { latest, earlier: earlier.into(), link })
    };
    let save = |credentials: &[Credential; 3]| {
        let mut records = ["Ada", "Bob", "Mallory"].map(citizen);
        for (record, credential) in records.iter_mut().zip(credentials) {
            record.account.credential = credential.clone();
        }
        Sqlite::open(&machine.path("data")).unwrap().save(&records.each_ref()).unwrap();
    };
    let saved = || -> Vec<_> {
        let mut records = contents(&machine.path("data").join(SAVE_FILE)).0;
        records.sort_by_key(|it| it.account.name.key());
        records.into_iter().map(|it| it.account.credential).collect()
    };
    let before = [devices(one, &[], link), devices(one, &[two], None), devices(one, &[two], link)];
    save(&before);
    let (mut server, _) = machine.start("data", "--set backup.every=0s");
    let backup = back_up(&mut server);
    stop(server);
    let after =
        [devices(two, &[one], None), devices(three, &[one], None), devices(two, &[one], None)];
    save(&after);

    let said = machine.restore(&format!("{backup} --data data"));

    assert!(said.contains("Ada keeps the devices that were linked since"), "{said}");
    assert!(
        said.contains("Bob's key from the backup is void") && !said.contains("Mallory"),
        "{said}"
    );
    assert_eq!(saved(), after);
    machine.restore(&format!("{backup} --data data --exactly"));
    assert_eq!(saved(), before);
}

#[test]
fn nothing_readable_of_a_deleted_character_stays_in_the_save_or_a_later_backup() {
    let machine = Machine::new(50);
    let (mut server, _) = machine.start("data", "--set backup.every=0s");
    server.say_all(
        &["allow mallory", "rename mallory Trudy", "give trudy law_rune 1"].map(String::from),
    );
    let save = ["data/farstep.db", "data/farstep.db-wal"].map(|it| machine.path(it));
    assert!(mentions(&save[0], "mallorys lair") && mentions(&save[1], "trudy"));

    assert!(server.say("delete trudy")["warning"].is_null());

    let backup = PathBuf::from(back_up(&mut server));
    for file in save.iter().chain([&backup]) {
        assert!(!mentions(file, "mallory") && !mentions(file, "trudy"), "{file:?}");
    }
    assert_eq!(contents(&backup).0.len(), 52);
}

#[test]
fn a_name_that_an_earlier_release_left_readable_is_erased_by_deleting_it_again() {
    let machine = Machine(TempDir::new().unwrap());
    fs::create_dir(machine.path("data")).unwrap();
    machine.sql(include_str!("schema_3_save.sql"));
    let (mut server, _) = machine.start("data", "");
    assert!(mentions(back_up(&mut server).as_ref(), "bob"));

    server.say("delete bob");

    assert!(!mentions(back_up(&mut server).as_ref(), "bob"));
    assert!(run(machine.0.path(), "ctl --data data delete bob").2.contains("no character bob"));
}

#[test]
fn a_data_folder_that_is_removed_under_a_server_comes_back() {
    let machine = Machine::new(0);
    let (server, fingerprint) = machine.start("data", "");
    until("a backup", || server.log().contains("backed up"));

    fs::rename(machine.path("data"), machine.path("gone")).unwrap();
    fs::remove_dir_all(machine.path("gone")).unwrap();

    until("the files", || server.log().contains("written anew") && !machine.scheduled().is_empty());
    drop(server);
    let (mut server, key) = machine.start("data", "");
    assert_eq!((key, &server.say("characters")["count"]), (fingerprint, &json!(3)));
}

#[cfg(target_os = "linux")]
#[test]
fn a_job_keeps_its_copies_in_files_that_have_no_name() {
    let machine = Machine::new(20_000);
    let scratch = machine.path("tmp");
    fs::create_dir(&scratch).unwrap();
    let mut check = Command::new(binary("farstep-server"));
    check.args(["check", "--data", "data"]).current_dir(&machine.0).env("TMPDIR", &scratch);
    let mut check = check.stdout(std::process::Stdio::null()).spawn().unwrap();
    let is_copying = |process: u32, folder: &Path| {
        let files = fs::read_dir(format!("/proc/{process}/fd")).unwrap().flatten();
        files
            .flat_map(|it| fs::read_link(it.path()))
            .any(|it| it.starts_with(folder) && it.to_string_lossy().ends_with("(deleted)"))
    };
    until("the check's copy", || is_copying(check.id(), &scratch));
    check.kill().and_then(|()| check.wait()).unwrap();
    assert_eq!(fs::read_dir(scratch).unwrap().count(), 0);

    let (server, _) = machine.start("data", "");
    until("the backup", || is_copying(server.child.id(), &machine.path("data/backups")));
    drop(server);
    let files = fs::read_dir(machine.path("data/backups")).unwrap();
    assert_eq!(files.map(|it| it.unwrap().file_name()).collect::<Vec<_>>(), ["server.key"]);
}
