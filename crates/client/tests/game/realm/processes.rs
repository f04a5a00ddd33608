//! Real clients and real worlds, over QUIC, on PostgreSQL.

#![cfg(unix)]

use std::fs;

use super::*;
use crate::realm_site::RealmSite;

#[test]
fn a_rolling_update_brings_its_content_before_the_reveal_and_disconnects_nobody() {
    let mut site = RealmSite::new(&["east"], "");
    let mut ada = site.client("ada", "east");
    ada.expect("joined");
    fs::copy(site.path("assets/items/law_rune.toml"), site.path("assets/items/new_rune.toml"))
        .unwrap();
    site.start("west", "127.0.0.1:0".parse().unwrap(), "");
    site.await_worlds();

    site.signal("east", "TERM");
    assert_eq!(ada.expect("content")["files"], 1, "the manifest, since the item is a copy");
    assert_eq!(ada.expect("revealed")["missing_cells"], 0);
    assert_eq!((site.at("east").finish(), ada.say("status")["world"].clone()), (0, "west".into()));

    site.start_again("east");
    site.await_worlds();
    ada.poll("status", |view| view["phase"] == "idle");
    ada.say("cast elderwood");
    assert_eq!(ada.expect("teleported")["world"], "east");
    ada.expect("released");
    assert!(point(&site.at("west").say("status ada")["position"]).distance(ELDERWOOD) < 0.1);
    assert_eq!(site.at("west").log().matches(" joined name=").count(), 1);
    assert_eq!(ada.finish(), 0);
}

#[test]
fn a_client_is_sent_on_outlives_its_world_and_remembers_the_others() {
    let mut site = RealmSite::new(&["east", "west"], "--set realm.lease=2s");
    site.await_worlds();
    let mut first = site.client("ada", "east");
    first.expect("joined");
    let mut ada = site.client("ada", "west");
    ada.expect("joined");
    assert_eq!(ada.say("status")["world"], "east");
    assert!(words(first.expect("disconnected")).contains("somewhere else"));

    site.signal("east", "KILL");
    ada.expect("joined");
    assert_eq!(ada.say("status")["world"], "west");
    assert_eq!(ada.finish(), 0);

    let mut ada = site.client("ada", "east");
    ada.expect("joined");
    assert_eq!(ada.say("status")["world"], "west");
}
