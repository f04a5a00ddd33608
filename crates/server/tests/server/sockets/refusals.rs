//! Each refusal and limit of the game's own.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        net::wire,
        protocol::{Heartbeat, Login, ServerMessage, orders::Order},
        secret::Digest,
    },
    teleport::{Sequence, TeleportRequest, protocol::TeleportClientMessage},
};

use crate::{
    harness::{CONTENT, GROVE, point},
    programs::*,
    stranger::*,
};

#[test]
fn every_refusal_to_connect_comes_in_words() {
    let mut site = Site::new("--set max_players=2");
    let refused = |site: &Site, name, change: fn(&mut Login)| {
        Stranger::log_in(&site.address, name, change).told()
    };
    let ada = Stranger::join(&site.address, "ada");

    assert_says(
        refused(&site, "bob", |login| login.protocol = serde_json::from_str("1").unwrap()),
        "and you have 9.9.9",
    );
    assert_says(refused(&site, "b\no", |_| ()), "A name is 2 to 20");
    assert_says(
        refused(&site, "guess", |login| login.name = "ADA".into()),
        "belongs to someone with another key",
    );

    let bob = Stranger::join(&site.address, "bob");
    assert_says(refused(&site, "eve", |_| ()), "The server is full");
    let ada_again = Stranger::join(&site.address, "ada");
    assert_says(ada.told(), "logged in from somewhere else");
    site.server.say("kick ada");
    assert_says(ada_again.told(), "kicked");
    site.server.say("ban bob");
    assert_says(bob.told(), "banned");
    assert_says(refused(&site, "bob", |_| ()), "banned");
}

#[test]
fn every_limit_ends_the_connection_with_one_log_line() {
    let mut site = Site::new(
        "--set limits.login_time=3s --set limits.pending_per_address=1 --set limits.new_characters_per_hour=1 --set limits.exempt_loopback=false",
    );
    let ada = |site: &Site| Stranger::join(&site.address, "ada");
    let order = |order: Order| {
        move |world: &mut World| {
            _ = world.write_message(TeleportClientMessage::order(default(), &order))
        }
    };

    assert_says(ada(&site).told_while(flood), "too many messages");
    assert_says(ada(&site).told_while(|world| send_bytes(world, 3, vec![0; 3000])), "too large");
    for impossible in
        [Order::Steer(Vec2::X * 50.0), Order::Steer(Vec2::NAN), Order::Walk(vec![Vec2::INFINITY])]
    {
        assert_says(ada(&site).told_while(order(impossible)), "makes no sense");
    }
    assert_says(Stranger::log_in(&site.address, "bob", |_| ()).told(), "Too many new characters");

    let mut pinger = ada(&site);
    let session = pinger.session();
    let empty_packets = |_: &mut World| {
        // No channel has this number, and each is too large to share a packet.
        let nothing = wire::datagram(session.id, 99, None, &[0; 700]);
        (0..10).for_each(|_| _ = session.connection.send_datagram(nothing.clone()));
    };
    assert_says(pinger.told_while(empty_packets), "too many messages");

    let (first, second) = (Stranger::connect(&site.address), Stranger::connect(&site.address));
    assert_says(first.told(), "waiting to log in");
    let mut frames = 0;
    let early = second.told_while(|world| {
        frames += 1;
        if frames % 20 == 0 {
            world.write_message(TeleportClientMessage::Request(
                Sequence::default(),
                TeleportRequest::Home,
            ));
            world.write_message(Heartbeat);
        }
    });
    assert_says(early, "too long to log in");

    assert_eq!(point(&site.server.say("status ada")["position"]), GROVE);
    let log = site.server.log();
    assert_eq!(log.matches("disconnected").count(), 9, "{log}");
    assert!(!log.contains("route=\"home\""), "nothing from before a login reaches the game");
}

#[test]
fn a_login_with_other_content_is_put_off_and_asking_again_gains_no_time() {
    let mut site = Site::new("--set limits.login_time=1s");
    let other = |login: &mut Login| login.content = Digest::of(b"elsewhere");
    let (stranger, mut answers) = (Stranger::log_in(&site.address, "ada", other), 0);
    let again = stranger
        .0
        .world()
        .resource::<Messages<Login>>()
        .iter_current_update_messages()
        .next()
        .cloned();

    let told = stranger.told_while(|world| {
        for message in world.resource_mut::<Messages<ServerMessage>>().drain().collect::<Vec<_>>() {
            assert!(
                matches!(message, ServerMessage::FetchFirst(it) if it == CONTENT.edition.digest)
            );
            world.write_message(again.clone().unwrap());
            answers += 1;
        }
    });

    assert_says(told, "too long to log in");
    assert!(answers > 1);
    assert_eq!(site.server.say("players")["players"], serde_json::json!([]));
}

#[test]
fn a_banned_login_is_logged_by_name() {
    let mut site = Site::new("");
    drop(Stranger::join(&site.address, "ada"));
    site.server.expect("left");
    site.server.say("ban ada");

    assert_says(Stranger::log_in(&site.address, "ada", |_| ()).told(), "banned");

    site.server.say("stop");
    site.server.finish();
    let log = site.server.log();
    assert!(
        log.lines().any(|line| line.contains("name=ada") && line.contains("You are banned")),
        "{log}"
    );
}
