use farstep_server::game::net::peer::Listening;

use super::*;

#[test]
fn a_second_login_takes_over_drops_the_cast_and_tells_the_first() {
    let mut game = Game::new();
    let first = game.join_at("ada", TIDEWATCH);
    game.begin(first, "home");

    let second = game.join("ada");

    assert_eq!(game.told(first), "Your character has logged in from somewhere else.");
    assert_eq!(game.outcomes("home"), ["cancelled"]);
    assert!(game.journal.iter().all(|(_, event)| event["event"] != "left"));
    game.say(second, "walk 699 522");
    game.advance(seconds(2.0));
    game.assert_at(second, Vec2::new(699.0, 522.0));
}

#[test]
fn combat_keeps_an_absent_character_in_the_world_for_a_minute_at_most() {
    for (setting, stays) in [("combat.duration=6s", 6.0), ("combat.duration=5m", 60.0)] {
        let mut game = Game::with(&[setting]);
        let ada = game.join("ada");
        game.op("damage ada 1");
        let gone = game.now();

        game.disconnect(ada);
        game.advance(seconds(1.0));
        assert_eq!(game.op("status ada")["online"], false);

        game.until("ada to leave", |game| game.character(ada).is_none());
        assert_eq!(game.now() - gone, seconds(stays));
    }
}

#[test]
fn ten_seconds_of_silence_is_a_lost_connection() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.advance(seconds(30.0));
    game.weather(ada).uplink_blocked = true;
    let fell_silent = game.now();

    game.until("ada to leave", |game| game.character(ada).is_none());

    assert!((seconds(9.0)..=seconds(10.1)).contains(&(game.now() - fell_silent)));
}

#[test]
fn a_name_belongs_to_its_first_key_however_it_is_spelt() {
    let mut game = Game::new();
    let ada = game.join("Zoë");

    let stranger = game.client_with("ZOE\u{308}", "stranger", CONTENT.clone());
    assert!(
        game.turned_away(stranger, None)
            .starts_with("The name Zoë belongs to someone with another key.")
    );

    assert_eq!(game.view(ada)["connected"], true);
    let again = game.client_with("zoë", "Zoë", CONTENT.clone());
    game.connect(again, None);
    assert_eq!(game.expect(again, "joined")["name"], "Zoë");
}

#[test]
fn a_reset_key_is_replaced_through_a_code_that_works_once() {
    let mut game = Game::new();
    let old = game.join("ada");
    let code = game.op("reset-key ada")["code"].as_str().unwrap().to_uppercase();
    assert!(game.told(old).contains("--claim"));
    let [new, thief] = ["new", "thief"].map(|data| game.client_with("ada", data, CONTENT.clone()));

    assert!(game.turned_away(old, None).contains("another key"));
    assert!(game.turned_away(thief, Some("12345")).starts_with("That claim code is wrong"));
    game.connect(new, Some(&code));
    game.expect(new, "joined");
    assert!(game.turned_away(thief, Some(&code)).starts_with("That claim code is wrong"));

    game.restart();
    game.rejoin(new);
}

#[test]
fn kicks_and_bans_are_explained_and_a_ban_lasts() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.op("kick ada");
    assert_eq!(game.told(ada), "You were kicked from the server.");
    game.rejoin(ada);

    game.op("ban ada");
    assert_eq!(game.told(ada), "You are banned from this server.");
    game.restart();
    assert_eq!(game.turned_away(ada, None), "You are banned from this server.");

    game.op("unban ada");
    game.rejoin(ada);
}

#[test]
fn a_full_server_refuses_newcomers_but_not_a_takeover() {
    let mut game = Game::with(&["max_players=1"]);
    game.join("ada");
    let bob = game.client("bob");

    assert_eq!(game.turned_away(bob, None), "The server is full. Try again later.");

    assert_eq!(game.operate("status bob")["ok"], false, "a refused login claims no name");
    game.join("ada");
    assert_eq!(game.op("players")["players"], serde_json::json!(["ada"]));
}

#[test]
fn new_characters_are_limited_by_address() {
    let mut game = Game::with(&["limits.new_characters_per_hour=1"]);
    let mut admitted = |name: &str, address: &str| {
        let player = game.client(name);
        let connection = game.connect(player, None);
        // A label on an in-process link. Nothing is sent to it.
        game.server().entity_mut(connection).insert(Peer::Remote(address.parse().unwrap()));
        game.advance(seconds(1.0));
        game.view(player)["connected"] == true
    };

    assert!(
        admitted("one", "192.0.2.1:1")
            && !admitted("two", "192.0.2.1:2")
            && admitted("two", "192.0.2.2:1")
    );
    assert!(admitted("one", "192.0.2.1:3"), "an old character is not a new one");
    assert!(admitted("six", "[2001:db8::1]:1") && !admitted("seven", "[2001:db8::2]:1"));
    assert!(admitted("bot1", "127.0.0.1:1") && admitted("bot2", "127.0.0.1:2"));
}

#[test]
fn a_new_name_cannot_pose_as_a_flag_or_as_another_player() {
    let mut game = Game::new();
    game.join("Alice");
    game.restart();
    for (name, cause) in [
        ("--help", "begin with -"),
        ("\u{410}lice", "too much like"),
        ("AIice", "too much like"),
        ("x\u{301}\u{302}\u{303}\u{304}\u{306}", "too many accents on one letter"),
    ] {
        let impostor = game.client(name);
        assert!(game.turned_away(impostor, None).contains(cause), "{name}");
    }

    let twins = ["Bob", "B0b"].map(|name| game.client(name));
    twins.iter().for_each(|&player| _ = game.connect(player, None));
    game.advance(seconds(1.0));
    assert_eq!(game.op("players")["players"].as_array().unwrap().len(), 1);
}

#[test]
fn an_old_character_with_such_a_name_logs_in_and_every_command_can_name_it() {
    let mut game = Game::new();
    let ada = game.join("ada");
    for name in ["--help", "--", "-h", "\u{430}da"] {
        game.restart();
        game.disk.copy("ada", name);
        let code = game.op(&format!("reset-key {name}"))["code"].as_str().unwrap().to_owned();
        let old = game.client(name);
        game.connect(old, Some(&code));
        game.expect(old, "joined");
        for command in [
            "status {}",
            "place {} -140 90",
            "place {} 17 30 --space inn",
            "network obelisk {}",
            "teleblock {} 5s",
            "teleblock -- {} 1m 5s",
            "mute {} 1h",
            "mute {} 5s --replace",
            "mute -- {} 1s --replace",
            "mute -- {} --replace 2s --reason too loud",
            "history -- {} --since 1h 5m",
            "kick {}",
        ] {
            game.op(&command.replace("{}", name));
        }
        assert_eq!(game.op(&format!("status -- {name}"))["name"], name);
    }
    game.rejoin(ada);
}

#[test]
fn every_claim_is_released_when_its_character_has_gone() {
    let mut game = Game::new();
    let ada = game.join("ada");
    assert_eq!(game.operate("status nobody")["ok"], false);
    game.advance(2 * STEP);
    assert_eq!(game.disk.claims(), 1);
    game.log_out(ada);
    game.advance(ticks(1));
    assert_eq!(game.disk.claims(), 0);
}

#[test]
fn loopback_is_exempt_from_that_limit_only_on_a_server_that_is_bound_to_it() {
    for (bound_to, admitted) in
        [("127.0.0.1:1", 2), ("[::1]:1", 2), ("0.0.0.0:1", 1), ("[::]:1", 1)]
    {
        let mut game = Game::with(&["limits.new_characters_per_hour=1"]);
        // Labels on a server with no socket.
        let address = bound_to.parse().unwrap();
        game.server().insert_resource(Listening { address, fingerprint: default() });
        for name in ["one", "two"] {
            let player = game.client(name);
            let connection = game.connect(player, None);
            game.server()
                .entity_mut(connection)
                .insert(Peer::Remote("127.0.0.1:2".parse().unwrap()));
            game.advance(seconds(1.0));
        }
        assert_eq!(game.op("players")["players"].as_array().unwrap().len(), admitted, "{bound_to}");
    }
}

#[test]
fn those_who_log_in_on_one_spot_stand_apart_as_at_any_arrival() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.assert_at(ada, GROVE);
    game.log_out(ada);
    game.advance(seconds(1.0));

    let mut players = vec![game.join("bob"), ada];
    players.extend(["cy", "dee", "eve"].map(|name| game.client(name)));
    players[1..].iter().for_each(|&player| _ = game.connect(player, None));
    game.advance(seconds(1.0));

    game.assert_at(players[0], GROVE);
    let spots: Vec<_> = players.iter().map(|&player| game.place_of(player)).collect();
    for (index, spot) in spots.iter().enumerate() {
        assert!(spot.distance(GROVE) <= 3.0, "{spots:?}");
        assert!(spots[..index].iter().all(|other| other.distance(*spot) >= 0.6), "{spots:?}");
    }
    let takeover = game.join("cy");
    game.assert_at(takeover, spots[2]);
}
