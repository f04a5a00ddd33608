//! A team's jobs with the real programs, on SQLite and on PostgreSQL.

#![cfg(unix)]

use std::{fs, net::UdpSocket, path::Path, process::Command};

use serde_json::{Value, json};
use tempfile::TempDir;

use crate::{programs::*, realm_site::RealmSite};

fn kinds(server: &mut Program, name: &str) -> Vec<Value> {
    server.say(&format!("history {name}"))["entries"]
        .as_array()
        .unwrap()
        .iter()
        .map(|it| it["kind"].clone())
        .collect()
}

fn run(arguments: &[&str], variables: &[(&str, &str)]) -> (bool, String) {
    let output = Command::new(binary("farstep-server"))
        .args(arguments)
        .envs(variables.iter().copied())
        .output()
        .unwrap();
    (output.status.success(), String::from_utf8([output.stdout, output.stderr].concat()).unwrap())
}

/// Returns a backup from before Mod, a moderator, lost the runes that she then gets back.
fn lose_and_roll_back(
    server: &mut Program,
    [moderator, bo]: &mut [Program; 2],
    folder: &Path,
) -> String {
    let backup = folder.join("nine.db").display().to_string();
    server.say("role mod moderator");
    moderator.poll("status", |view| view["input_locked"] == false);
    server.say(&format!("backup {backup}"));
    server.say("take mod law_rune 20");
    bo.say("report mod has no runes");
    assert_eq!(server.expect("report")["text"], "has no runes");
    moderator.say("op kick bo --reason telling tales");
    assert!(bo.expect("disconnected")["message"].as_str().unwrap().ends_with("telling tales"));

    server.say(&format!("rollback mod {backup}"));
    moderator.poll("status", |view| view["items"]["law_rune"] == 20);
    assert_eq!(kinds(server, "mod")[2..], ["command", "command", "trip", "rollback"]);
    server.poll("status mod", |status| status["same_address"] == json!(["Bo"]));
    server.say("rename bo Bodo");
    assert_eq!(kinds(server, "bodo")[..3], ["created", "login", "sanction"]);
    server.say("kick mod");
    until("Mod to leave", || server.ask("delete mod")["ok"] == true);
    server.say("rename bodo Mod");
    let namesake = server.ask(&format!("rollback mod {backup}"));
    assert!(namesake["error"].as_str().unwrap().contains("deleted since"), "{namesake}");
    server.say("rename mod Bodo");
    let history = server.say("history bodo");
    assert_eq!(history["entries"][2]["by"], "(deleted)");
    backup
}

#[test]
fn history_and_roles_live_in_the_save_and_travel_with_its_backups() {
    let mut site = Site::new("");
    let mut players = ["Mod", "Bo"].map(|name| site.join(name));
    let backup = lose_and_roll_back(&mut site.server, &mut players, site.folder.path());
    let own =
        site.server.ask(&format!("rollback bodo {}", site.data().join("farstep.db").display()));
    assert!(own["error"].as_str().unwrap().contains("a running server"), "{own}");
    let mut other = Site::new("");
    let _namesake = other.join("Bo");
    let foreign = other.server.ask(&format!("rollback bo {backup}"));
    assert!(foreign["error"].as_str().unwrap().contains("another server's"), "{foreign}");
    site.kill();
    site.start_again();
    assert_eq!(kinds(&mut site.server, "bodo")[..3], ["created", "login", "sanction"]);
    site.kill();

    assert!(run(&["restore", &backup, "--data", site.data().to_str().unwrap()], &[]).0);
    site.start_again();
    assert_eq!(site.server.say("reports")["reports"], json!([]), "one about a deleted character");
    site.server.say("role bo admin");
    let mut cy = site.join("Cy");
    cy.say("report bo is unfair");
    site.server.expect("report");
    site.kill();
    assert!(run(&["restore", &backup, "--data", site.data().to_str().unwrap()], &[]).0);
    site.start_again();
    assert_eq!(site.server.say("reports")["reports"][0]["text"], "is unfair");
    assert_eq!(site.server.say("status bo")["role"], "admin");
    site.kill();

    assert!(
        run(&["restore", &backup, "--exactly", "--data", site.data().to_str().unwrap()], &[]).0
    );
    site.start_again();
    assert_eq!(kinds(&mut site.server, "mod"), ["created", "login", "command"]);

    let mut realm = RealmSite::new(&[], "");
    assert!(run(&["import", &backup, "--database", realm.cluster.url()], &[]).0);
    realm.start_all(&["east"], "");
    assert_eq!(kinds(realm.at("east"), "mod"), ["created", "login", "command"]);
    assert_eq!(realm.at("east").say("status mod")["role"], "moderator");
}

#[test]
fn a_realm_does_the_same_from_any_world() {
    let mut site = RealmSite::new(&["east", "west"], "");
    site.await_worlds();
    let mut players = [site.client("Mod", "west"), site.client("Bo", "east")];
    players.iter_mut().for_each(|it| _ = it.expect("joined"));
    let who = site.at("east").say("who");
    assert_eq!([&who["players"][0]["world"], &who["players"][1]["world"]], ["east", "west"]);
    let folder = site.path("");
    lose_and_roll_back(site.at("east"), &mut players, &folder);
    let traces =
        "SELECT entry FROM farstep.history WHERE name_key = 'mod' OR entry LIKE '%\"Mod\"%'";
    assert_eq!(site.cluster.sql(traces), None);
}

#[test]
fn an_orchestrator_sets_it_up_reads_its_logs_and_counts_it_down() {
    let folder = TempDir::new().unwrap();
    let data = folder.path().join("a-long-name-for-a-volume".repeat(6));
    let variables = [
        ("FARSTEP_BIND", "127.0.0.1:0"),
        ("FARSTEP_LOG_FORMAT", "json"),
        ("FARSTEP_GREETING", "Say \"hello\""),
        ("FARSTEP_STOP__COUNTDOWN", "2s"),
        ("FARSTEP_METRICS", ""),
        ("FARSTEP_HOME_CAST", "1s"),
    ];
    let mut server = Program::start_with("farstep-server", &data, "run", &variables);
    let address = server.expect("listening")["address"].take();
    let arguments = format!("--headless --name Ada --connect {}", address.as_str().unwrap());
    let mut ada = Program::start("farstep", &folder.path().join("ada"), &arguments);
    assert_eq!(ada.expect("notice")["message"], "Say \"hello\"");
    assert!(
        run(&["ctl", "who"], &[("FARSTEP_DATA", data.to_str().unwrap())]).1.contains("1 online")
    );

    assert!(Command::new("kill").arg(server.child.id().to_string()).status().unwrap().success());
    while ada.expect("notice")["message"] != "The server stops in 2s. Your character will be saved."
    {
    }
    assert_eq!(server.finish(), 0);
    let log: Vec<Value> =
        server.log().lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    let unknown = log.iter().find(|it| it["variable"] == "FARSTEP_HOME_CAST").unwrap();
    assert_eq!([&unknown["level"], &unknown["nearest"]], ["WARN", "FARSTEP_HOME__CAST"]);

    let (is_ok, error) =
        run(&["run"], &[("FARSTEP_HOME__CAST", "soon"), ("FARSTEP_DATA", data.to_str().unwrap())]);
    assert!(!is_ok && error.contains("FARSTEP_HOME__CAST") && error.contains("soon"), "{error}");
    assert!(fs::exists(data.join("farstep.db")).unwrap());
}

#[test]
fn one_bind_takes_ipv6_and_ipv4() {
    if let Err(why) = UdpSocket::bind("[::1]:0") {
        return eprintln!("skipped, since this machine has no IPv6: {why}");
    }
    let folder = TempDir::new().unwrap();
    let mut server =
        Program::start("farstep-server", &folder.path().join("server"), "run --bind [::]:0");
    let address = server.expect("listening")["address"].take();
    let port = address.as_str().unwrap().rsplit_once(':').unwrap().1;
    for (name, host, seen) in [("Four", "127.0.0.1", "127.0.0.1"), ("Six", "[::1]", "::1")] {
        let mut client = Program::start(
            "farstep",
            &folder.path().join(name),
            &format!("--headless --name {name} --connect {host}:{port}"),
        );
        client.expect("joined");
        assert_eq!(server.say(&format!("status {name}"))["last_address"], seen);
    }
}
