//! What the client keeps between runs, and what it makes of a folder that is shared or damaged.

use std::{fs, sync::Barrier, thread};

use farstep_client::game::session::keyring::{KeyScope, Keyring};
use farstep_shared::game::content::Source;
use tempfile::TempDir;

use crate::programs::*;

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
