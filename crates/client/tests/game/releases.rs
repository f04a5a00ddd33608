//! What the programs of each release wrote opens whole.

use std::{fs, path::Path, process::Command};

use farstep_client::game::{
    preferences::{Lesson, Preferences, Quality, UiSize},
    session::keyring::Keyring,
};
use serde_json::Value;
use tempfile::TempDir;

use crate::{
    cluster::Cluster,
    harness::{ELDERWOOD, TIDEWATCH, point},
    programs::*,
};

/// A copy of one of the folders that the programs of a release wrote.
fn released(release: &str, name: &str, to: &Path) {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.file_type().unwrap().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
            }
        }
    }
    copy(
        &Path::new(env!("CARGO_MANIFEST_DIR")).join("../../releases").join(release).join(name),
        to,
    );
}

#[test]
fn a_released_client_folder_has_its_preferences_and_its_solo_character() {
    let folder = TempDir::new().unwrap();
    released("31c3d93", "client", folder.path());

    let expected = Preferences {
        name: Some("Zoë".parse().unwrap()),
        server: Some("127.0.0.1:5750".into()),
        quality: Some(Quality::Low),
        ui_scale: UiSize::Large,
        reduced_motion: true,
        learned: [Lesson::Spell].into(),
        ..Default::default()
    };
    assert_eq!(Preferences::load(folder.path()).0, expected);
    let status = Program::start("farstep", folder.path(), "--headless").say("status");
    assert_eq!((point(&status["position"]), &status["items"]["law_rune"]), (TIDEWATCH, &19.into()));
}

#[test]
fn a_released_player_rejoins_a_released_save_on_released_content_with_the_same_keys() {
    let folder = TempDir::new().unwrap();
    let [client, server, assets] = ["client", "server", "assets"].map(|name| {
        released("31c3d93", name, &folder.path().join(name));
        folder.path().join(name)
    });
    let arguments = format!("run --bind 127.0.0.1:0 --assets {}", assets.display());
    let mut server = Program::start("farstep-server", &server, &arguments);
    let listening = server.expect("listening");
    let pinned = Keyring::new(&client).pinned(&"127.0.0.1:5750".parse().unwrap()).unwrap();
    assert_eq!(listening["fingerprint"], pinned.unwrap().to_string());

    // Before she is back, since her Magic now gives her more health to heal towards.
    let now = server.say("status Zoë");
    let address = listening["address"].as_str().unwrap();
    let mut zoe = Program::start("farstep", &client, &format!("--headless --connect {address}"));

    assert_eq!(zoe.expect("joined")["name"], "Zoë");
    let was = fs::read(folder.path().join("server/status.json")).unwrap();
    let was: serde_json::Value = serde_json::from_slice(&was).unwrap();
    let online = server.say("status Zoë");
    for (field, value) in was.as_object().unwrap() {
        assert!(!now[field].is_null() || value.is_null(), "{field} is gone");
        let runs_on = field.ends_with("_ms") || field == "online";
        assert!(runs_on || now[field] == *value, "{field} was {value}, and is {}", now[field]);
        assert!(
            runs_on || field == "health" || online[field] == *value,
            "{field} changed at login"
        );
    }
}

/// Whether `now` has all that `was` has. It may have more.
fn includes(now: &Value, was: &Value) -> bool {
    match (now, was) {
        (Value::Object(now), Value::Object(was)) => {
            was.iter().all(|(field, was)| now.get(field).is_some_and(|now| includes(now, was)))
        }
        (Value::Array(now), Value::Array(was)) => {
            now.len() == was.len() && now.iter().zip(was).all(|(now, was)| includes(now, was))
        }
        _ => now == was,
    }
}

/// A server of today answers as the release 08200e0 did, and lets its player in under her old name and key.
fn carries_on(folder: &Path, kind: &str, arguments: &str, variables: &[(&str, &str)]) {
    let [client, data, assets] = ["client", kind, "assets"].map(|name| {
        released("08200e0", name, &folder.join(name));
        folder.join(name)
    });
    let arguments = format!("run --bind 127.0.0.1:0 --assets {} {arguments}", assets.display());
    let mut server = Program::start_with("farstep-server", &data, &arguments, variables);
    let address = server.expect("listening")["address"].as_str().unwrap().to_owned();

    let replies: Value =
        serde_json::from_slice(&fs::read(data.join("replies.json")).unwrap()).unwrap();
    for (command, was) in replies.as_object().unwrap() {
        let now = server.say(command);
        assert!(includes(&now, was), "{command} was {was}, and is {now}");
    }
    let mut zoe =
        Program::start("farstep", &client, &format!("--headless --connect {address} --name Zoe"));
    assert_eq!(zoe.expect("joined")["name"], "Zoë");
    assert_eq!(server.say("backup")["characters"], 3);
}

#[test]
fn a_save_of_schema_3_carries_on() {
    carries_on(TempDir::new().unwrap().path(), "server", "", &[]);
}

#[test]
fn a_realm_of_schema_2_carries_on() {
    let (folder, cluster) = (TempDir::new().unwrap(), Cluster::start());
    released("08200e0", "realm", &folder.path().join("realm"));
    let dump = fs::File::open(folder.path().join("realm/dump.sql")).unwrap();
    let mut load = Command::new(concat!(env!("CARGO_MANIFEST_DIR"), "/../../scripts/postgres"));
    assert!(load.arg("sql").arg(cluster.folder.path()).stdin(dump).status().unwrap().success());
    carries_on(folder.path(), "realm", "--world east", &[("FARSTEP_DATABASE_URL", cluster.url())]);
}

#[test]
fn a_client_folder_of_format_2_has_its_preferences_and_its_solo_character() {
    let folder = TempDir::new().unwrap();
    released("08200e0", "client", folder.path());

    let expected =
        Preferences { quality: Some(Quality::Low), ui_scale: UiSize::Large, ..Default::default() };
    assert_eq!(Preferences::load(folder.path()).0, expected);
    let status = Program::start("farstep", folder.path(), "--headless --name Zoe").say("status");
    assert_eq!((point(&status["position"]), &status["items"]["law_rune"]), (ELDERWOOD, &19.into()));
    assert!(status["marks"].to_string().contains("Solo"), "{status}");
}
