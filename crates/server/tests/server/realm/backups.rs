//! Backups and deletions in a realm, with real worlds and a real PostgreSQL.

#![cfg(unix)]

use std::{fs, path::Path};

use farstep_server::game::store::{Backend, SAVE_FILE, Sqlite};
use serde_json::json;

use super::operators::run;
use crate::{
    backups::{citizen, mentions},
    programs::{binary, until},
    realm_site::RealmSite,
    save_file::contents,
    travellers::Travellers,
};

/// Its database has Ada, Bob, Mallory and 2,500 others, which is several of an import's batches.
fn site(worlds: &[&'static str], arguments: &str) -> RealmSite {
    let mut site = RealmSite::new(&[], "");
    let names = ["Ada", "Bob", "Mallory"].map(String::from).into_iter();
    let names = names.chain((0..2500).map(|number| format!("extra{number}")));
    let records: Vec<_> = names.map(|name| citizen(&name)).collect();
    Sqlite::open(&site.path("lone")).unwrap().save(&records.iter().collect::<Vec<_>>()).unwrap();
    assert!(import(&site, &site.path("lone").join(SAVE_FILE)).contains("imported: 2503"));
    worlds.iter().for_each(|name| site.start(name, "127.0.0.1:0".parse().unwrap(), arguments));
    site
}

fn import(site: &RealmSite, file: &Path) -> String {
    run(&["import", file.to_str().unwrap(), "--database", site.cluster.url()]).1
}

#[test]
fn one_world_makes_each_scheduled_backup() {
    let mut site = site(&["east", "west"], "");
    let made = |site: &mut RealmSite| {
        ["east", "west"].map(|it| site.at(it).log().matches("backed up").count())
    };
    until("a backup", || made(&mut site) != [0, 0]);
    site.start_again("west");
    // A stop waits for any backup that the world has begun.
    for name in ["east", "west"] {
        site.at(name).say("characters");
        site.at(name).say("stop");
        site.at(name).finish();
    }
    let files = ["east/backups", "west/backups"].map(|it| fs::read_dir(site.path(it)).unwrap());
    let mut files: Vec<_> = files.into_iter().flatten().map(|it| it.unwrap().path()).collect();
    files.retain(|it| it.extension().unwrap() == "db");
    assert_eq!(files.iter().map(|it| contents(it).0.len()).collect::<Vec<_>>(), [2503]);
}

#[test]
fn a_damaged_row_stops_no_backup_and_a_deletion_leaves_nothing_readable() {
    let mut site = site(&["east", "west"], "--set backup.every=0s");
    site.at("east").say("ban bob");
    let is_released =
        "SELECT name_key FROM farstep.characters WHERE name_key = 'bob' AND owner IS NULL";
    until("the ban's save", || site.cluster.sql(is_released).is_some());
    site.cluster
        .sql("UPDATE farstep.characters SET record = left(record, -9) WHERE name_key = 'bob'");
    let (before, after) = (site.path("before.db"), site.path("after.db"));
    let reply = site.at("east").say(&format!("backup {}", before.display()));
    assert_eq!((&reply["damaged"], &reply["characters"]), (&json!(["bob"]), &json!(2502)));

    site.at("east")
        .say_all(&["allow mallory", "rename mallory Trudy", "delete trudy"].map(String::from));
    assert_eq!(site.at("west").say("delete bob")["banned"], true);

    assert_eq!(site.at("west").say("allowed")["allowed"], json!([]));
    assert_eq!(site.at("west").say(&format!("backup {}", after.display()))["characters"], 2501);
    assert!(
        mentions(&before, "mallory") && !mentions(&after, "mallory") && !mentions(&after, "trudy")
    );
}

#[test]
fn a_realm_that_is_restored_keeps_what_its_latest_backup_knows_of_moderation() {
    let mut site = site(&["east"], "--set backup.every=0s");
    let backup = site.at("east").say("backup")["file"].as_str().unwrap().to_owned();
    let later = ["ban mallory", "reset-key ada", "delete bob", "ban-address 192.0.2.1", "backup"];
    site.at("east").say_all(&later.map(String::from));

    for (flags, bans, characters) in [(&[][..], 2, 2502), (&["--exactly"], 0, 2503)] {
        site.at("east").say("stop");
        site.at("east").finish();
        site.cluster.sql("DROP SCHEMA farstep CASCADE");
        let said = run(&[&["import", &backup, "--database", site.cluster.url()], flags].concat()).1;
        assert_eq!(said.contains("Ada's key from the backup is void"), flags.is_empty(), "{said}");
        site.start_again("east");
        assert_eq!(site.at("east").say("bans")["bans"].as_array().unwrap().len(), bans);
        assert_eq!(site.at("east").say("characters")["count"], characters);
    }
}

#[test]
fn a_backup_rescues_the_play_that_waits_for_a_database_and_import_takes_it_up() {
    let mut site = RealmSite::new(&["east"], "--set backup.every=0s");
    let mut travellers = Travellers::new(&mut site, "east", 1, ["tidewatch", "elderwood"]);
    site.cluster.kill();
    travellers.until("ill health", |_| site.get("east", "/health").contains(" 503 "));
    site.at("east").say("give bot1000 sun_sigil 7");
    let file = site.path("rescued.db");
    assert_eq!(site.at("east").say(&format!("backup {}", file.display()))["partial"], true);

    // The world's machine is lost, and the database comes back.
    site.signal("east", "KILL");
    site.cluster.start_again();
    assert!(import(&site, &file).contains("imported: 0"), "the realm takes the world to have it");
    site.start_again("east");
    assert!(import(&site, &file).contains("imported: 1"));
    assert_eq!(site.at("east").say("status bot1000")["items"]["sun_sigil"], 7);
    site.at("east").say("give bot1000 sun_sigil 1");
    until("the save", || import(&site, &file).contains("imported: 0"));
    assert_eq!(site.at("east").say("status bot1000")["items"]["sun_sigil"], 8);
    site.at("east").say("delete bot1000");
    assert!(import(&site, &file).contains("imported: 0"), "a deleted character came back");
}

#[test]
fn check_takes_the_database_from_the_environment() {
    let site = site(&[], "");
    let mut check = std::process::Command::new(binary("farstep-server"));
    let output =
        check.arg("check").env("FARSTEP_DATABASE_URL", site.cluster.url()).output().unwrap();
    assert!(String::from_utf8_lossy(&output.stdout).contains("in 2503 characters"));
}
