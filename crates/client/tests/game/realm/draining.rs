use farstep_shared::game::{character::Afflictions, secret::Digest};

use super::*;

fn has_stopped(world: &'static str) -> impl FnMut(&mut Game) -> bool {
    move |game| game.host(world).app.is_none()
}

#[test]
fn a_drain_carries_everyone_whatever_their_teleblock_zone_or_cooldown() {
    let mut game = Game::realm(&["east", "north", "west"], &[], 1);
    let cooled = game.at("west").join_at("ada", GROVE);
    game.travel(cooled, "world east");
    let [blocked, zoned] =
        [("bob", HOME), ("cy", HOLLOW)].map(|(name, place)| game.at("east").join_at(name, place));
    game.op("teleblock bob 5m");
    game.op("mute bob");
    game.forget_events(cooled);
    assert_eq!(game.op("drain")["players"], 3);

    for (player, place) in [(cooled, GROVE), (blocked, HOME), (zoned, HOLLOW)] {
        assert_eq!(game.expect(player, "teleported")["route"], "world");
        game.expect(player, "released");
        assert!(game.place_of(player).distance(place) < 0.7 && game.events(player).is_empty());
    }
    game.until("the exit", has_stopped("east"));
    assert!(game.get::<Afflictions>(blocked).teleblock > seconds(295.0));
    assert_eq!(game.notice(blocked, "say hello"), "You are muted.");
    let worlds = [cooled, blocked, zoned].map(|player| game.world_of(player).unwrap());
    assert!(worlds.contains(&"north") && worlds.contains(&"west"), "they are spread: {worlds:?}");
}

#[test]
fn a_drain_waits_for_a_flight_and_a_fight_but_a_minute_at_most() {
    let mut game = two_worlds(&["combat.duration=10m"]);
    let [flier, fighter] = ["ada", "bob"].map(|name| join(&mut game, "east", name));
    game.op("damage bob 1");
    game.begin(flier, "cast elderwood");
    game.op("drain");
    let began = game.now();
    assert_eq!(
        [(); 2].map(|()| game.expect(flier, "teleported")["route"].clone()),
        ["spell", "world"]
    );
    assert_in(&mut game, flier, "west", ELDERWOOD);

    assert!(words(game.refusal(flier, "cast elderwood")).contains("it is closing"));
    let cy = game.join("cy");
    assert_eq!(game.world_of(cy), Some("west"), "a login is sent on");
    let (moved, _) = game.expect_at(fighter, "teleported");
    assert!((seconds(60.0)..seconds(61.5)).contains(&(moved - began)), "{:?}", moved - began);
    game.until("the exit", has_stopped("east"));
}

#[test]
fn with_no_room_for_all_drain_refuses_and_sigterm_saves_and_tells_the_rest() {
    let mut game = two_worlds(&["max_players=2"]);
    game.at("west").join("cy");
    let players = ["ada", "bob"].map(|name| game.at("east").join(name));
    game.advance(seconds(3.0));
    let refusal = game.op_error("drain");
    assert!(refusal.contains("1 of this world's 2 players: west has room for 1"), "{refusal}");
    game.advance(seconds(3.0));
    assert_eq!(players.map(|player| game.world_of(player)), [Some("east"); 2]);

    game.terminate_world("east");
    game.until("the exit", has_stopped("east"));
    game.advance(seconds(1.0));
    assert_eq!(players.map(|player| game.world_of(player)), [Some("west"), None]);
    assert!(words(game.expect(players[1], "disconnected")).contains("Your character is saved"));
    assert_eq!(game.database().owner_of("bob"), None);
}

#[test]
fn worlds_are_restarted_one_by_one_and_nobody_is_disconnected() {
    let mut game = two_worlds(&[]);
    let players = [("east", "ada", GROVE), ("west", "bob", HOME)]
        .map(|(at, name, place)| game.at(at).join_at(name, place));
    for world in ["east", "west"] {
        game.at(world).op("drain");
        game.until("the exit", has_stopped(world));
        game.start_world(world);
        game.advance(seconds(2.0));
    }
    for (player, place) in players.into_iter().zip([GROVE, HOME]) {
        assert_in(&mut game, player, "east", place);
        assert!(
            game.events(player).iter().all(|event| !["disconnected", "joined"].contains(event))
        );
    }
}

#[test]
fn drain_says_why_each_other_world_takes_nobody() {
    let mut game = Game::realm(&["east", "north", "west"], &["max_players=1"], 1);
    game.host("north").build = Digest::of(b"another protocol");
    game.start_world("north");
    game.at("west").join("bob");
    game.at("east").join("ada");
    game.advance(seconds(3.0));
    let refusal = game.op_error("drain");
    assert!(refusal.contains("north takes nobody, since it runs another version"), "{refusal}");
    assert!(refusal.contains("west takes nobody, since it is full"), "{refusal}");
}

#[test]
fn drain_is_refused_while_another_worlds_allow_list_would_keep_anyone_out() {
    let mut game = two_worlds(&[]);
    game.host("west").settings.admission.allow_list = true;
    game.start_world("west");
    let players = ["ada", "bob"].map(|name| game.at("east").join(name));
    game.op("allow bob");
    game.advance(seconds(3.0));
    let refusal = game.op_error("drain");
    let reason = "1 of this world's 2 players: west takes only those on the allow-list";
    assert!(refusal.contains(reason), "{refusal}");

    game.op("allow ada");
    game.advance(seconds(2.0));
    game.op("drain");
    game.until("the exit", has_stopped("east"));
    assert_eq!(players.map(|player| game.world_of(player)), [Some("west"); 2]);
}

#[test]
fn drain_counts_on_no_world_that_has_hung() {
    let mut game = two_worlds(&[]);
    game.at("east").join("ada");
    game.advance(seconds(3.0));
    game.host("west").is_paused = true;
    let refusal = game.op_error("drain");
    assert!(refusal.contains("disconnect 1 of this world's 1 players"), "{refusal}");
}

#[test]
fn a_drain_keeps_a_worlds_last_place_for_one_who_can_go_nowhere_else() {
    for allowed in ["amy", "zed"] {
        let mut game = Game::realm(&["east", "north", "west"], &[], 1);
        game.host("north").settings.limits.players = 1;
        game.host("west").settings.admission.allow_list = true;
        ["north", "west"].iter().for_each(|world| _ = game.start_world(world));
        let players = ["amy", "zed"].map(|name| (name, game.at("east").join(name)));
        game.op(&format!("allow {allowed}"));
        game.advance(seconds(3.0));
        game.op("drain");
        game.until("the exit", has_stopped("east"));
        for (name, player) in players {
            assert_eq!(game.world_of(player), Some(if name == allowed { "west" } else { "north" }));
        }
    }
}
