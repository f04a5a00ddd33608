//! What the client keeps between runs, and what it makes of a folder that is shared, damaged or old.

use std::{fs, path::Path, sync::Barrier, thread};

use farstep_client::game::{
    preferences::{Lesson, Preferences, Quality, UiSize},
    session::keyring::{KeyScope, Keyring},
};
use farstep_shared::game::content::Source;
use tempfile::TempDir;

use crate::{
    harness::{TIDEWATCH, point},
    programs::*,
};

#[test]
fn first_logins_at_once_all_use_the_key_that_is_kept() {
    let (folder, start) = (TempDir::new().unwrap(), Barrier::new(8));
    for name in (0..20).map(|number| format!("ada{number}").parse().unwrap()) {
        let key = || Keyring::new(folder.path()).key(KeyScope::Local, &name).unwrap();
        let keys = thread::scope(|scope| {
            let racers = [(); 8].map(|()| scope.spawn(|| (start.wait(), key()).1));
            racers.map(|racer| racer.join().unwrap())
        });
        assert_eq!(keys, [(); 8].map(|()| key()));
    }
}

#[test]
fn damaged_preferences_are_set_aside_and_the_game_starts() {
    let folder = TempDir::new().unwrap();
    for (number, damage) in [(1, &b"ui_scale = \"hu"[..]), (2, b"\0\0\xff")] {
        fs::write(folder.path().join("preferences.toml"), damage).unwrap();

        let mut ada = Program::start("farstep", folder.path(), "--headless");

        assert_eq!(ada.expect("joined")["name"], "Wanderer");
        assert_eq!(ada.finish(), 0);
        let kept = format!("preferences.damaged-{number}.toml");
        assert!(ada.log().contains(&kept), "{}", ada.log());
        assert_eq!(fs::read(folder.path().join(kept)).unwrap(), damage);
    }
}

#[test]
fn the_client_passes_on_the_validators_warnings() {
    let folder = TempDir::new().unwrap();
    let assets = folder.path().join("assets");
    let mut files = Source::BuiltIn.files().unwrap();
    files.insert("destinations/north/peak.toml", "name = \"Peak\"");
    files.export(&assets).unwrap();

    let arguments = format!("--headless --assets {}", assets.display());
    let mut ada = Program::start("farstep", &folder.path().join("data"), &arguments);

    ada.expect("joined");
    assert_eq!(ada.finish(), 0);
    assert!(ada.log().contains("destinations/north/peak.toml"), "{}", ada.log());
}

/// A copy of one of the folders that the programs of a release wrote.
fn released(name: &str, to: &Path) {
    fn copy(from: &Path, to: &Path) {
        fs::create_dir_all(to).unwrap();
        for entry in fs::read_dir(from).unwrap().map(Result::unwrap) {
            match entry.file_type().unwrap().is_dir() {
                true => copy(&entry.path(), &to.join(entry.file_name())),
                false => _ = fs::copy(entry.path(), to.join(entry.file_name())).unwrap(),
            }
        }
    }
    copy(&Path::new(env!("CARGO_MANIFEST_DIR")).join("../../releases/31c3d93").join(name), to);
}

#[test]
fn a_released_client_folder_has_its_preferences_and_its_solo_character() {
    let folder = TempDir::new().unwrap();
    released("client", folder.path());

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
        released(name, &folder.path().join(name));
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
