//! The real client with `--assets`, while a designer saves files.

use std::fs;

use farstep_shared::game::content::Source;
use tempfile::TempDir;

use crate::{
    programs::*,
    realm_site::{HILL, hill},
};

#[test]
fn a_saved_file_takes_effect_by_itself_and_a_fault_does_not_end_the_game() {
    let folder = TempDir::new().unwrap();
    let assets = folder.path().join("assets");
    Source::BuiltIn.files().unwrap().export(&assets).unwrap();
    let arguments = format!("--headless --name Ada --assets {}", assets.display());
    let mut ada = Program::start("farstep", &folder.path().join("data"), &arguments);
    ada.expect("joined");
    ada.say(&format!("op place ada {} {}", HILL.x + 10.0, HILL.y));
    let placed =
        ada.poll("status", |view| view["position"][2] == HILL.y && view["input_locked"] == false);
    let ground = placed["position"][1].as_f64().unwrap();

    let file = assets.join("places/hill.toml");
    fs::write(&file, "name = 'Hill'\nat = nowhere").unwrap();
    let fault = ada.expect("reloaded");
    assert!(
        fault["ok"] == false && fault["error"].as_str().unwrap().contains("hill.toml"),
        "{fault}"
    );

    // As an editor saves: to another file, which then takes its place.
    let draft = assets.join("places/.hill.toml.swp");
    fs::write(&draft, hill()).unwrap();
    fs::rename(draft, file).unwrap();
    while ada.expect("reloaded")["ok"] == false {}
    ada.poll("status", |view| view["position"][1].as_f64().unwrap() > ground + 3.0);
}
