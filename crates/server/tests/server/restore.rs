//! A real server through a crash, a restore and new settings.

use std::fs;

use serde_json::json;
use tempfile::TempDir;

use crate::{
    cli::run,
    programs::{Site, until},
};

/// Its save has Zoë, with no law runes.
fn site(arguments: &str) -> Site {
    let mut site = Site::new(arguments);
    site.kill();
    let old = rusqlite::Connection::open(site.folder.path().join("old.db")).unwrap();
    old.execute_batch(include_str!("schema_1_save.sql")).unwrap();
    assert_eq!(run(site.folder.path(), "restore old.db --data server").0, 0);
    site.start_again();
    site
}

fn runes(site: &mut Site) -> serde_json::Value {
    site.server.say("status zoë")["items"]["law_rune"].clone()
}

#[test]
fn a_restore_after_a_crash_brings_back_the_backup_and_keeps_what_it_replaces() {
    let mut site = site("");
    site.server.say("give zoë law_rune 1");
    let backup = site.server.say("backup")["file"].as_str().unwrap().to_owned();
    site.server.say("give zoë law_rune 6");
    site.server.say("rename zoë ZOË");
    let restore = format!("restore {backup} --data server");
    let (status, _, err) = run(site.folder.path(), &restore);
    assert!(status == 1 && err.contains("Stop it first"), "{err}");
    let (_, out, _) = run(site.folder.path(), "check --data server");
    assert!(out.contains("the item x'); DROP TABLE characters; --, in 1 character"), "{out}");
    until("the list", || site.server.log().contains("unknown to the content"));
    site.kill();

    let (status, out, _) = run(site.folder.path(), &restore);
    site.start_again();
    assert_eq!((status, runes(&mut site)), (0, json!(1)));

    site.kill();
    let kept = out.split("kept in ").nth(1).unwrap().trim().trim_end_matches('.');
    assert_eq!(run(site.folder.path(), &format!("restore {kept}/farstep.db --data server")).0, 0);
    site.start_again();
    assert_eq!(runes(&mut site), 7);
}

#[test]
fn a_bad_backup_is_named_and_changes_nothing() {
    let mut site = site("");
    let good = fs::read(site.server.say("backup")["file"].as_str().unwrap()).unwrap();
    site.kill();
    let (folder, save) = (site.folder.path(), site.data().join("farstep.db"));
    let snapshot =
        || (fs::read(&save).unwrap(), fs::read_dir(site.data().join("replaced")).unwrap().count());
    let (before, mut newer, mut garbled) = (snapshot(), good.clone(), good.clone());
    newer[63] = 99;
    garbled[4096..8192].fill(0);

    for (bytes, words) in [
        (&b""[..], "it is empty"),
        (b"a shopping list", "corrupt"),
        (&good[..good.len() / 2], "corrupt"),
        (&garbled, "corrupt"),
        (&newer, "newer version"),
    ] {
        fs::write(folder.join("bad.db"), bytes).unwrap();
        let (status, _, err) = run(folder, "restore bad.db --data server");
        assert!(status == 1 && err.contains("bad.db") && err.contains(words), "{err}");
    }
    assert!(run(folder, "restore server --data server").2.contains("not a plain file"));
    assert!(run(folder, "restore missing.db --data server").2.contains("missing.db"));
    assert!(snapshot() == before);
}

#[test]
fn reload_takes_up_what_it_can_and_names_what_needs_a_restart() {
    let folder = TempDir::new().unwrap();
    let config = folder.path().join("server.toml");
    fs::write(&config, "").unwrap();
    let mut site = site(&format!("--config {} --set home.cast=1s", config.display()));

    fs::write(&config, "allow_list = true\nmax_players = 'many'").unwrap();
    let (status, _, err) = run(site.folder.path(), "ctl --data server reload");
    assert!(status == 1 && err.contains("max_players"), "{err}");
    assert_eq!(site.server.say("allowed")["allow_list"], false);

    fs::write(&config, "allow_list = true\nhome.cast = '2s'\nlimits.pending = 99").unwrap();
    let reply = site.server.say("reload");
    assert_eq!(
        [&reply["changed"], &reply["needs_restart"]],
        [&json!(["allow_list"]), &json!(["limits.pending"])]
    );
    assert_eq!(site.server.say("allowed")["allow_list"], true);
    assert_eq!(site.server.say("reload")["needs_restart"], json!(["limits.pending"]));
}

#[test]
fn every_action_is_logged_with_its_outcome_and_no_secret() {
    let mut site = site("");
    let ban = "ctl ban zoë --replace --for 1h --reason too loud --data server";
    assert!(run(site.folder.path(), ban).1.contains("Zoë is banned for 1h. Reason: too loud"));
    run(site.folder.path(), "ctl --data server kick nobody");
    let code = site.server.say("reset-key zoë")["code"].as_str().unwrap().to_owned();
    let actions = [
        "allow ada",
        "ban-address 10.0.0.1",
        "announce hi",
        "reload",
        "backup",
        "delete zoë",
        "stop",
    ];
    site.server.say_all(&actions.map(String::from));
    site.server.finish();

    let log = site.server.log();
    for action in actions {
        assert!(log.contains(&format!("operator command=\"{action}\"")), "{action}: {log}");
    }
    assert!(log.contains("command=\"kick nobody\" refused=") && !log.contains(&code), "{log}");
}
