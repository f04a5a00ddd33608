use std::{sync::atomic::Ordering, time::Duration};

use serde_json::json;

use super::*;

const HOUR: Duration = Duration::from_secs(3600);

fn connect_from(game: &mut Game, player: Player, address: &str) {
    game.forget_events(player);
    let connection = game.connect(player, None);
    game.server().entity_mut(connection).insert(Peer::Remote(address.parse().unwrap()));
}

/// As though the server were off for so long.
fn restart_after(game: &mut Game, time: Duration) {
    game.advance(seconds(1.0));
    game.clock.fetch_add(time.as_millis() as u64, Ordering::Relaxed);
    game.crash();
}

#[test]
fn a_banned_player_is_told_why_and_for_how_long_and_gets_in_when_it_ends() {
    let mut game = Game::new();
    let ada = game.join("Ada");
    game.op("ban ada --reason Selling runes for money --for 2d 12h");
    assert_eq!(
        game.told(ada),
        "You are banned from this server for 2d 12h. Reason: Selling runes for money"
    );

    restart_after(&mut game, 59 * HOUR);
    game.op("give ada law_rune 1");
    assert!(game.turned_away(ada, None).contains("for 59m 59s. Reason: Selling"));
    let listed = &game.op("bans")["bans"][0];
    assert_eq!([&listed["name"], &listed["reason"]], ["Ada", "Selling runes for money"]);
    assert!((3_590_000..3_600_000).contains(&listed["remaining_ms"].as_u64().unwrap()));

    restart_after(&mut game, HOUR);
    assert_eq!(game.op("bans")["bans"], json!([]));
    game.rejoin(ada);
}

#[test]
fn a_ban_on_a_range_turns_out_those_in_it_and_outlasts_a_restart() {
    let mut game = Game::new();
    let [ada, bob, cy] = ["Ada", "Bob", "Cy"].map(|name| game.client(name));
    for (player, address) in [(ada, "[::ffff:203.0.113.7]:1"), (bob, "203.0.114.7:1")] {
        connect_from(&mut game, player, address);
        game.expect(player, "joined");
    }
    assert_eq!(
        game.op("ban-address 203.0.113.99/24 --for 3h --reason bots")["address"],
        "203.0.113.0/24"
    );
    assert_eq!(game.told(ada), "Your address is banned from this server for 3h. Reason: bots");
    assert_eq!(game.op("players")["players"], json!(["Bob"]));

    restart_after(&mut game, HOUR);
    connect_from(&mut game, cy, "203.0.113.8:1");
    assert!(game.told(cy).contains("for 2h."));
    assert_eq!(game.op("characters")["count"], 2, "a refused login makes no character");
    assert!(game.op_error("unban-address 203.0.113.8").contains("within 203.0.113.0/24"));
    game.op("unban-address 203.0.113.0/24");
    connect_from(&mut game, cy, "203.0.113.8:1");
    game.expect(cy, "joined");

    game.op("ban-address 2001:db8::1 --for 5s");
    connect_from(&mut game, ada, "[2001:db8::2]:1");
    assert!(game.told(ada).contains("banned"));
    game.advance(seconds(5.0));
    connect_from(&mut game, ada, "[2001:db8::2]:1");
    game.expect(ada, "joined");
}

#[test]
fn with_an_allow_list_only_its_names_get_in_or_stay() {
    let mut game = Game::with(&["allow_list=true"]);
    let ada = game.client("Ada");
    assert!(game.turned_away(ada, None).contains("Ada is not on it"));
    let code = game.op("allow ADA")["code"].as_str().unwrap().to_owned();
    game.restart();
    let stranger = game.client_with("Ada", "another machine", CONTENT.clone());
    assert!(game.turned_away(stranger, None).contains("start once with --claim"));
    assert!(game.turned_away(stranger, Some("12345")).contains("code"));
    game.connect(ada, Some(&code));
    game.expect(ada, "joined");
    assert!(game.turned_away(stranger, Some(&code)).contains("code"));
    assert!(game.op("allow ada")["code"].is_null());

    game.op("disallow ada");
    assert!(game.told(ada).contains("is not on it"));
    assert_eq!(game.op_error("disallow ada"), "ada is not on the allow-list");
    assert!(Game::new().op("allow ada")["warning"].as_str().unwrap().contains("allow_list = true"));
}

#[test]
fn the_greeting_comes_at_each_login() {
    let mut game = Game::with(&["greeting=Welcome to <b>our</b> island."]);
    let ada = game.client("Ada");
    for _ in 0..2 {
        game.connect(ada, None);
        assert_eq!(game.expect(ada, "notice")["message"], "Welcome to <b>our</b> island.");
        game.op("kick ada");
        game.told(ada);
    }
}

#[test]
fn bad_terms_name_their_fault_and_change_nothing() {
    let mut game = Game::new();
    let ada = game.join("Ada");
    let long = format!("ban ada --reason {}", "x".repeat(241));
    for (line, words) in [
        ("ban ada --for soon", "\"soon\" is not a duration"),
        ("ban ada --for 7", "\"7\" is not a duration"),
        ("ban ada --for 1M", "ambiguous"),
        ("ban-address 10.0.0.1 --for 1M", "ambiguous"),
        ("mute ada 1M", "ambiguous"),
        ("teleblock ada 1M", "ambiguous"),
        ("ban ada --reason caf\u{fffd}", "not UTF-8"),
        ("ban ada --for 0s", "leave out --for"),
        ("ban ada --for 400d", "longer than a year"),
        ("ban ada --for", "usage: ban NAME [--for DURATION] [--reason TEXT] [--replace]"),
        ("ban ada spamming", "unexpected argument 'spamming'"),
        (&long, "holds 240 characters"),
        ("ban --for", "there is no character --for"),
        ("ban-address example.org", "not an IP address"),
        ("ban-address 10.0.0.1:5750", "with no port"),
        ("ban-address 10.0.0.0/33", "up to 32"),
        ("ban-address 10.0.0.1 --for 1,5h", "has a comma"),
        ("unban-address 10.0.0.1", "has no ban"),
        ("allow a", "2 to 20"),
    ] {
        let error = game.op_error(line);
        assert!(error.contains(words), "{line}: {error}");
    }
    game.disk.set_full(true);
    assert!(game.op_error("ban-address 10.0.0.1").contains("disk is full"));
    assert_eq!(game.op("bans")["bans"], json!([]));
    assert!(!game.events(ada).contains(&"disconnected"));
}

#[test]
fn a_sanction_is_shortened_only_on_purpose() {
    let mut game = Game::new();
    game.join("Ada");
    let ban_left = |game: &mut Game, kind: &str| {
        let bans = game.op("bans")["bans"].as_array().unwrap().clone();
        bans.iter().find(|it| !it[kind].is_null()).map(|it| it["remaining_ms"].as_u64())
    };
    for (ban, kind) in [("ban ada", "name"), ("ban-address 203.0.113.7", "address")] {
        game.op(&format!("{ban} --for 1h --reason spam"));
        assert!(
            game.op_error(&format!("{ban} --for 30m")).contains("left. To do so, add --replace")
        );
        assert_eq!(game.op(&format!("{ban} --for 1h"))["reason"], "spam");
        game.op(ban);
        game.restart();
        assert!(game.op_error(&format!("{ban} --for 2s")).contains("has no end"));
        game.advance(seconds(3.0));
        assert_eq!(ban_left(&mut game, kind), Some(None));

        game.op(&format!("{ban} --for 2s --replace"));
        restart_after(&mut game, seconds(2.0));
        assert_eq!(ban_left(&mut game, kind), None);
        game.op(&format!("{ban} --for 1s"));
        restart_after(&mut game, seconds(2.0));
    }

    game.join("Ada");
    for mute in ["mute ada 1h", "mute ada 2h", "mute ada"] {
        game.op(mute);
        for shorter in ["mute ada 2s", "mute ada 0s"] {
            assert!(game.op_error(shorter).contains("would shorten a mute"));
        }
    }
    game.op("mute --replace ada 1m 5s");
    game.op("mute ada 2s --replace");
    game.advance(seconds(2.0));
    assert_eq!(game.op("status ada")["muted"], false);
}

#[test]
fn a_reason_is_kept_whole() {
    let mut game = Game::new();
    let ada = game.join("Ada");
    let reason = "sold Bo's and Cy's runes in #trade";

    game.op(&format!("ban ada --reason {reason} --for 1h"));

    assert_eq!(game.told(ada), format!("You are banned from this server for 1h. Reason: {reason}"));
}
