//! Real worlds whose real database is late, silent, away or rewound.

#![cfg(unix)]

use std::{
    fs,
    io::Write,
    os::unix::fs::PermissionsExt,
    path::PathBuf,
    process::Command,
    time::{Duration, Instant},
};

use farstep_server::game::realm::{
    database::{Database, Entry, Request, RunId, Serial},
    leftovers::LEFTOVERS_FILE,
    postgres::Postgres,
};
use serde_json::Value;
use tempfile::TempDir;

use super::{operators::run, relay::Relay};
use crate::{
    cluster::Cluster,
    harness::model,
    programs::{Program, until},
    realm_site::RealmSite,
    save_file::contents,
    travellers::Travellers,
};

const SPELLS: [&str; 2] = ["tidewatch", "elderwood"];

fn status(site: &RealmSite, world: &str, page: &str) -> u16 {
    site.get(world, page).split(' ').nth(1).unwrap().parse().unwrap()
}

/// For a command whose reply may be a failure, or never come.
fn type_in(program: &Program, command: &str) {
    writeln!(program.child.stdin.as_ref().unwrap(), "{command}").unwrap();
}

#[track_caller]
fn exit_of(site: &mut RealmSite, world: &str) -> i32 {
    until("the exit", || site.at(world).child.try_wait().unwrap().is_some());
    site.at(world).finish()
}

fn sigils(site: &mut RealmSite, world: &str, name: &str) -> Value {
    site.at(world).say(&format!("status {name}"))["items"]["sun_sigil"].clone()
}

#[test]
fn a_world_that_starts_before_its_database_waits_for_it() {
    let site = RealmSite::new(&[], "");
    site.cluster.stop();
    let mut east = site.launch("east", "--bind 127.0.0.1:0 --world east");
    until("the wait", || east.log().contains("waiting for the database"));
    assert!(east.log().contains("refused") && !east.log().contains(&site.cluster.password()));
    site.cluster.start_again();
    east.expect("listening");
}

#[test]
fn a_world_is_live_without_its_database_and_ready_only_while_it_takes_logins() {
    let mut site = RealmSite::new(&["east"], "--set max_players=1 --set combat.duration=1m");
    let probes =
        |site: &RealmSite| ["/live", "/ready", "/health"].map(|it| status(site, "east", it));
    assert_eq!(probes(&site), [200; 3]);
    site.cluster.kill();
    until("the outage", || probes(&site) == [200, 503, 503]);
    site.cluster.start_again();
    until("its end", || probes(&site) == [200; 3]);

    let mut travellers = Travellers::new(&mut site, "east", 1, SPELLS);
    assert_eq!(probes(&site), [200, 503, 200]);
    assert!(site.get("east", "/ready").contains("full"));
    site.start("west", "127.0.0.1:0".parse().unwrap(), "");
    site.await_worlds();
    site.at("east").say("damage bot1000 1");
    site.signal("east", "TERM");
    travellers.until("the drain", |_| site.get("east", "/ready").contains("draining"));
    assert_eq!(probes(&site), [200, 503, 200]);
}

#[test]
fn a_stop_without_the_database_is_prompt_and_loses_only_what_is_claimed_elsewhere() {
    let mut site = RealmSite::new(&[], "");
    let relay = Relay::to(&site.cluster);
    site.url = relay.url(&site.cluster);
    site.start("east", "127.0.0.1:0".parse().unwrap(), "");
    let mut travellers = Travellers::new(&mut site, "east", 2, SPELLS);
    relay.silence(true);
    travellers.until("the outage", |_| status(&site, "east", "/ready") == 503);
    site.at("east").say_all(&["bot1000", "bot1001"].map(|it| format!("give {it} sun_sigil 7")));

    let began = Instant::now();
    site.signal("east", "TERM");
    assert_eq!(exit_of(&mut site, "east"), 0);
    assert!(began.elapsed() < Duration::from_secs(10), "a container would have been killed");
    assert!(site.at("east").log().contains("Your latest play is kept on this world"));
    let file = site.path("east").join(LEFTOVERS_FILE);
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);

    // What a login at another world does to the row.
    site.cluster.sql(
        "UPDATE farstep.characters SET owner = NULL, epoch = epoch + 9 WHERE name_key = 'bot1001'",
    );
    relay.silence(false);
    let saves = fs::read(&file).unwrap();
    fs::write(&file, &saves[..saves.len() / 2]).unwrap();
    let mut refused = site.launch("east", "--bind 127.0.0.1:0 --world east");
    assert!(refused.finish() == 1 && refused.log().contains(LEFTOVERS_FILE), "{}", refused.log());

    // The second time is as after a crash before the file was removed.
    for _ in 0..2 {
        fs::write(&file, &saves).unwrap();
        site.start_again("east");
        let log = site.at("east").log();
        assert!(
            log.contains("is applied name=bot1000") && log.contains("claimed since name=bot1001"),
            "{log}"
        );
        assert!(!file.exists());
    }
    assert_eq!(
        ["bot1000", "bot1001"].map(|it| sigils(&mut site, "east", it)),
        [7.into(), Value::Null]
    );
}

#[test]
fn a_backup_whose_connection_falls_silent_holds_up_neither_the_console_nor_the_stop() {
    let mut site = RealmSite::new(&[], "");
    let relay = Relay::to(&site.cluster);
    site.url = relay.url(&site.cluster);
    site.start("east", "127.0.0.1:0".parse().unwrap(), "");
    relay.stall_backups();
    let backup = format!("backup {}", site.path("copy.db").display());
    [backup.as_str(), "stop"].iter().for_each(|command| type_in(site.at("east"), command));
    assert_eq!(exit_of(&mut site, "east"), 0);
    assert!(site.at("east").log().contains("does not answer"), "{}", site.at("east").log());
}

/// A synchronous standby of this database.
fn standby_of(primary: &Cluster) -> Cluster {
    let folder = TempDir::new().unwrap();
    primary.stop();
    let mut copy = Command::new("cp");
    copy.args(["-a", "data", "password"]).arg(folder.path()).current_dir(&primary.folder);
    assert!(copy.status().unwrap().success());
    primary.start_again();
    fs::write(folder.path().join("data/standby.signal"), "").unwrap();
    let standby = Cluster::start_in(folder, &[&format!("-c primary_conninfo={}", primary.url())]);
    primary.sql("ALTER SYSTEM SET synchronous_standby_names = '*'");
    primary.sql("SELECT pg_reload_conf()::text");
    let state = || primary.sql("SELECT sync_state FROM pg_stat_replication");
    until("replication", || state().as_deref() == Some("sync"));
    standby
}

#[test]
fn a_realm_goes_on_with_a_promoted_standby_and_its_worlds_still_hear_each_other() {
    let mut site = RealmSite::new(&[], "");
    let standby = standby_of(&site.cluster);
    site.url = site.url.replace('@', &format!("@127.0.0.1:{},", standby.port()));
    ["east", "west"].into_iter().for_each(|it| site.start(it, "127.0.0.1:0".parse().unwrap(), ""));
    let mut travellers = Travellers::new(&mut site, "east", 1, SPELLS);
    let are_ready = |site: &RealmSite| ["east", "west"].map(|it| status(site, it, "/ready") == 200);

    site.cluster.kill();
    travellers.until("the outage", |_| are_ready(&site) == [false; 2]);
    site.at("east").say("give bot1000 sun_sigil 7");
    standby.sql("SELECT pg_promote()::text");
    travellers.until("its end", |_| are_ready(&site) == [true; 2]);

    site.await_worlds();
    assert_eq!(sigils(&mut site, "west", "bot1000"), 7);
    assert!(standby.sql("SELECT record FROM farstep.characters").unwrap().contains("sun_sigil"));
}

#[test]
fn worlds_whose_database_is_rewound_say_so_and_exit_1() {
    let mut site = RealmSite::new(&["east"], "");
    let mut travellers = Travellers::new(&mut site, "east", 1, SPELLS);
    let shell = |site: &RealmSite, line: &str| {
        site.cluster.stop();
        let mut shell = Command::new("sh");
        assert!(
            shell.args(["-c", line]).current_dir(&site.cluster.folder).status().unwrap().success()
        );
        site.cluster.start_again();
    };
    shell(&site, "cp -a data backup");
    // One world is in the backup, and the other has joined since.
    site.start("west", "127.0.0.1:0".parse().unwrap(), "");
    site.at("west").say("ban-address 192.0.2.0/24");
    site.at("east").say("give bot1000 sun_sigil 7");
    travellers.until("the save", |_| {
        site.cluster.sql("SELECT record FROM farstep.characters").unwrap().contains("sun_sigil")
    });

    shell(&site, "rm -r data && mv backup data");
    for world in ["east", "west"] {
        assert_eq!(exit_of(&mut site, world), 1);
        assert!(site.at(world).log().contains("has been rewound"), "{}", site.at(world).log());
    }
    site.start_again("east");
    assert_eq!(sigils(&mut site, "east", "bot1000"), Value::Null);

    let file = rewound_file(&site);
    let said = run(&["import", file.to_str().unwrap(), "--database", site.cluster.url()]).1;
    assert_eq!(sigils(&mut site, "east", "bot1000"), 7, "{said}");
}

#[track_caller]
fn rewound_file(site: &RealmSite) -> PathBuf {
    let mut files = fs::read_dir(site.path("east")).unwrap().map(Result::unwrap);
    files.find(|it| it.file_name().to_string_lossy().starts_with("rewound-")).unwrap().path()
}

#[test]
fn the_loss_of_a_single_admin_action_or_save_is_noticed_too() {
    for loss in
        ["DELETE FROM farstep.rulings", "UPDATE farstep.worlds SET latest_save = latest_save - 1"]
    {
        let mut site = RealmSite::new(&["east"], "");
        let mut travellers = Travellers::new(&mut site, "east", 1, SPELLS);
        site.at("east").say("ban-address 192.0.2.0/24");
        travellers.play(Duration::from_secs(1));
        site.cluster.sql(loss);
        travellers.until("the farewell", |it| it.losses > 0);
        assert_eq!(exit_of(&mut site, "east"), 1, "{loss}");
        assert_eq!(contents(&rewound_file(&site)).0.len(), 1);
    }
}

#[test]
fn running_worlds_are_listed_first_and_the_retired_expire() {
    let mut site = RealmSite::new(&["west"], "");
    let mut database = Postgres::open(site.url.parse().unwrap()).unwrap();
    let key = site.cluster.sql("SELECT fingerprint FROM farstep.realm").unwrap().parse().unwrap();
    for run in 1..=300 {
        let entry = model::entry(&format!("old{run}"), run, 1, Duration::from_secs(10));
        database.call(&Request::Join(Entry { key, ..entry })).unwrap();
        database.call(&Request::Mourn { run: RunId(run), heartbeat: Serial(0) }).unwrap();
    }
    let count = |reply: &Value| reply["worlds"].as_array().unwrap().len();
    assert_eq!(site.at("west").poll("worlds", |it| count(it) == 301)["worlds"][0]["name"], "west");

    let age = |site: &RealmSite, by: &str| {
        site.cluster.sql(&format!("UPDATE farstep.worlds SET seen_at = seen_at - interval '{by}'"))
    };
    age(&site, "1 hour");
    site.at("west").poll("worlds", |it| count(it) == 1);
    site.cluster.sql(
        "INSERT INTO farstep.characters (name_key, likenesses, owner) VALUES ('ada', '{}', 7)",
    );
    age(&site, "30 days");
    site.start_again("west");
    let names = site.cluster.sql("SELECT string_agg(name, ' ' ORDER BY name) FROM farstep.worlds");
    assert_eq!(names.as_deref(), Some("old7 west"), "one that owns a character is kept");
}
