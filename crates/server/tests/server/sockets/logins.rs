//! What a login is bound to, and what follows from where it comes.

use std::net::UdpSocket;

use bevy::prelude::*;
use bevy_replicon::postcard;
use farstep_shared::game::{
    net::{Terms, dial, quic},
    protocol::{LOGIN_CHANNEL, Login, snapshot::Changes},
    secret::{Digest, Secret},
};
use quinn::Endpoint;
use tempfile::TempDir;

use crate::{programs::*, stranger::*};

fn await_welcome(stranger: &mut Stranger) {
    stranger.until(|world| !world.resource::<Messages<Changes>>().is_empty());
}

#[test]
fn a_login_opens_its_character_on_its_own_connection_alone() {
    let site = Site::new("");
    let mut recorded = None;
    let mut ada = Stranger::log_in(&site.address, "ada", |login| recorded = Some(login.clone()));
    await_welcome(&mut ada);

    let again = Stranger::log_in(&site.address, "ada", |login| *login = recorded.unwrap());

    assert_says(again.told(), "belongs to someone with another key");
    Stranger::join(&site.address, "ada");
    assert_says(ada.told(), "logged in from somewhere else");
}

#[test]
fn a_login_of_the_last_release_is_told_to_update() {
    let site = Site::new("");
    let mut old = Stranger::connect(&site.address);
    let (protocol, nothing) = (1_u64, None::<Secret>);
    let login =
        (protocol, "0.1.1", Digest::of(b""), "ada", Secret::from_code("ada"), &nothing, &nothing);
    let bytes = postcard::to_extend(&login, Vec::new()).unwrap();
    assert_eq!(postcard::from_bytes::<Login>(&bytes).unwrap().name, "ada");

    send_bytes(old.0.world_mut(), LOGIN_CHANNEL, bytes);

    assert_says(old.told(), "Update your game");
}

/// Connected from a socket that the test can swap for another.
fn call_from(site: &Site, address: &str) -> (Stranger, Endpoint) {
    let mut stranger = Stranger::connect(&site.address);
    let endpoint = quic::endpoint(UdpSocket::bind((address, 0)).unwrap(), None).unwrap();
    let world = stranger.0.world_mut();
    let terms = Terms::client(world.resource());
    let line = world.spawn(dial::dial_from(endpoint.clone(), site.address.parse().unwrap(), terms));
    let line = line.id();
    stranger.play_on(line);
    (stranger, endpoint)
}

fn migrate(endpoint: &Endpoint, address: &str) {
    let _inside = quic::runtime().enter();
    endpoint.rebind(UdpSocket::bind((address, 0)).unwrap()).unwrap();
}

#[test]
#[cfg(target_os = "linux")]
fn an_address_ban_catches_a_connection_that_has_migrated() {
    let mut site = Site::new("--set limits.login_time=1m");
    let join_from = |site: &Site, address| {
        let (mut ada, endpoint) = call_from(site, address);
        ada.send_login("ada", |_| ());
        await_welcome(&mut ada);
        (ada, endpoint)
    };
    let await_migration = |site: &Site, ada: &mut Stranger, to: &str| {
        ada.until(|_| site.server.log().contains(&format!("to={to}:")));
    };

    for (from, to, banned) in [("127.0.0.2", "127.0.0.3", 1), ("127.0.0.4", "127.0.0.5", 0)] {
        let (mut ada, endpoint) = join_from(&site, from);
        migrate(&endpoint, to);
        await_migration(&site, &mut ada, to);
        site.server.say(&format!("ban-address {}", [from, to][banned]));
        assert_says(ada.told(), "Your address is banned");
    }

    let (ada, endpoint) = join_from(&site, "127.0.0.6");
    migrate(&endpoint, "127.0.0.3");
    assert_says(ada.told(), "Your address is banned");

    let (mut ada, endpoint) = call_from(&site, "127.0.0.7");
    let joins = site.server.log().matches("joined").count();
    migrate(&endpoint, "127.0.0.4");
    await_migration(&site, &mut ada, "127.0.0.4");
    ada.send_login("ada", |_| ());
    assert_says(ada.told(), "Your address is banned");
    assert_eq!(site.server.log().matches("joined").count(), joins);
}

#[test]
fn the_listening_line_gives_a_command_that_checks_the_key() {
    let data = TempDir::new().unwrap();
    let mut server = Program::start("farstep-server", data.path(), "run --bind 127.0.0.1:0");

    let listening = server.expect("listening");

    let [address, key] = ["address", "fingerprint"].map(|it| listening[it].as_str().unwrap());
    let join = format!("farstep --connect {address} --trust {key}");
    assert_eq!(listening["join"], join);
    server.say("stop");
    server.finish();
    assert!(server.log().lines().any(|it| it.contains("listening") && it.contains(&join)));
}
