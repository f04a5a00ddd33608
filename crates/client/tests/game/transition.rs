//! What the player sees. The harness itself checks at every step that the cut is hidden.

use bevy::prelude::*;
use farstep_client::game::play::streaming::Cells;
use farstep_shared::{
    game::character::{Health, Identity},
    teleport::{Phase, Space, WarmPoint},
};

use crate::{client::is_calm, harness::*};

fn warm_points(game: &mut Game, player: Player) -> Vec<Vec2> {
    let world = game.world(player);
    world.query::<&WarmPoint>().iter(world).map(|point| point.position.xz()).collect()
}

#[test]
fn a_forced_move_holds_the_old_view_fades_and_then_jumps() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);

    game.op("place ada -660 560");
    assert_eq!(game.place_of(ada), ELDERWOOD);
    game.advance(seconds(0.2));
    assert_eq!(point(&game.view(ada)["position"]), TIDEWATCH);

    game.settle(ada);
    assert_eq!(
        game.events(ada),
        ["teleport_started", "covered", "teleported", "revealed", "released"]
    );
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn a_forced_move_replaces_a_flight_but_not_a_respawn() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");
    game.place(ada, FROSTPEAK);
    game.advance(ticks(3));
    game.assert_at(ada, FROSTPEAK);
    assert_eq!(game.outcomes("spell"), ["cancelled"]);

    game.op("kill ada");
    for line in
        ["place ada 0 0", "send ada tidewatch", "cancel ada", "kill ada", "teleblock ada 9s"]
    {
        assert_eq!(game.operate(line)["ok"], false, "{line}");
    }
    game.settle(ada);
    game.assert_at(ada, SHRINE);
}

#[test]
fn a_client_that_froze_through_the_move_still_fades_first() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");

    game.weather(ada).frozen = true;
    game.advance(seconds(8.0));
    game.weather(ada).frozen = false;

    game.settle(ada);
    assert_eq!(
        game.events(ada),
        ["teleport_started", "covered", "teleported", "revealed", "released"]
    );
}

#[test]
fn every_route_is_right_at_three_frames_a_second() {
    let mut game = Game::with(&["home.cast=2s"]);
    let ada = game.join("ada");
    let routes: [(fn(&mut Game, Player), Vec2); 4] = [
        (|game, ada| game.say(ada, "travel haven_tree elderwood"), ELDERWOOD),
        (|game, ada| game.say(ada, "cast tidewatch"), TIDEWATCH),
        (|game, ada| game.say(ada, "home"), HOME),
        (|game, _| _ = game.submit("kill ada"), SHRINE),
    ];
    for (start, destination) in routes {
        game.forget_events(ada);
        start(&mut game, ada);
        for step in 0..200 {
            game.weather(ada).frozen = step % 7 != 0;
            game.step();
        }
        let events: Vec<_> =
            game.events(ada).into_iter().filter(|&event| event != "notice").collect();
        assert_eq!(events, ["teleport_started", "covered", "teleported", "revealed", "released"]);
        game.assert_at(ada, destination);
    }
}

#[test]
fn a_cancellation_during_the_fade_brings_the_view_straight_back() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");
    game.advance(seconds(1.65));
    let cover = game.view(ada)["cover"].as_f64().unwrap();
    assert!(cover > 0.5);

    game.op("cancel ada");

    assert!(game.view(ada)["cover"].as_f64().unwrap() < cover);
    assert_eq!(game.view(ada)["input_locked"], false);
    game.advance(seconds(0.3));
    assert_eq!(game.view(ada)["cover"], 0.0);
}

#[test]
fn the_black_ends_ten_seconds_after_departing_however_slow_the_cells() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.set_cell_time(ada, seconds(60.0));
    game.begin(ada, "cast tidewatch");
    let departed = game.now();

    let (at, revealed) = game.expect_at(ada, "revealed");

    assert_eq!(at - departed, seconds(10.0));
    assert!(revealed["missing_cells"].as_u64() > Some(0));
}

#[test]
fn the_view_and_input_come_back_when_the_servers_word_does_not() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");
    let deadline = game.now() + ticks(3);
    game.weather(ada).downlink_blocked = true;

    let (at, event) = game.expect_at(ada, "teleport_abandoned");
    assert_eq!(at, deadline + seconds(5.0) + STEP);
    assert_eq!(event["message"], "The server has not answered about your teleport.");
    game.advance(seconds(0.4));
    assert!(is_calm(&game.view(ada)));

    game.weather(ada).downlink_blocked = false;
    game.expect(ada, "teleported");
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_request_that_is_never_answered_takes_its_portal_away() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.weather(ada).uplink_blocked = true;
    game.say(ada, "home");

    game.expect(ada, "teleport_abandoned");

    assert_eq!(game.view(ada)["portals"], 0);
}

#[test]
fn a_dropped_connection_lifts_the_cover_and_says_so() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(5.0));
    game.begin(ada, "travel haven_tree tidewatch");
    game.expect(ada, "covered");

    game.disconnect(ada);

    assert_eq!(
        game.expect(ada, "disconnected")["message"],
        "The connection to the server was lost."
    );
    game.advance(seconds(0.5));
    let view = game.view(ada);
    assert!(is_calm(&view) && view["warm_points"] == 1, "{view}");
}

#[test]
fn teleport_and_respawn_both_warm_their_destination_also_back_to_back() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.set_cell_time(ada, seconds(1.0));

    game.begin(ada, "cast tidewatch");
    assert!(warm_points(&mut game, ada).contains(&TIDEWATCH));
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);

    game.op("kill ada");
    let points = warm_points(&mut game, ada);
    assert!(points.contains(&SHRINE) && points.len() == 3, "both are live at once: {points:?}");
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);

    game.expect(ada, "released");
    game.begin(ada, "cast elderwood");
    assert!(warm_points(&mut game, ada).contains(&ELDERWOOD));
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);
    game.settle(ada);
    assert_eq!(warm_points(&mut game, ada), [ELDERWOOD]);
    let position = game.get::<Transform>(ada).translation;
    assert_eq!(game.world(ada).resource::<Cells>().missing_around(&Space::MAIN, position), 0);
}

#[test]
fn those_at_the_destination_are_there_at_the_reveal() {
    let mut game = Game::new();
    let (ada, _) = (game.join_at("ada", TIDEWATCH), game.join_at("bob", ELDERWOOD));
    game.weather(ada).delay = seconds(0.1);

    game.op("place ada -662 563");
    game.expect(ada, "revealed");

    assert_eq!(point(&game.view(ada)["nearby"]["bob"]), ELDERWOOD);
    let world = game.world(ada);
    let wolf = |identity: &&Identity| matches!(identity, Identity::Monster(kind, _) if kind.as_str() == "timber_wolf");
    assert!(world.query::<&Identity>().iter(world).filter(wolf).count() > 0);
}

#[test]
fn an_arrival_is_protected_until_the_reveal_an_order_or_the_limit() {
    let wounded = |game: &mut Game, ada| {
        let before = game.get::<Health>(ada).current;
        game.op("damage ada 2");
        game.get::<Health>(ada).current < before
    };
    let mut game = Game::new();
    let ada = game.join("ada");

    game.begin(ada, "travel haven_tree tidewatch");
    game.expect(ada, "teleported");
    assert!(!wounded(&mut game, ada));
    game.expect(ada, "revealed");
    game.step();
    assert!(wounded(&mut game, ada));

    game.set_cell_time(ada, seconds(60.0));
    game.op("place ada -660 560");
    game.expect(ada, "teleported");
    assert!(!wounded(&mut game, ada));
    game.force_walk(ada, ELDERWOOD + 1.0);
    game.step();
    assert!(wounded(&mut game, ada));

    game.op("place ada 0 0");
    assert_eq!(game.phase(ada), Some(Phase::Arriving));
    game.op("kill ada");
    assert!(game.get::<Health>(ada).is_dead(), "an operator's kill pierces the protection");
}

#[test]
fn ending_a_teleport_never_releases_anothers_lock() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.begin(ada, "cast tidewatch");
    let text_field = game.world(ada).spawn(farstep_client::teleport::InputLock).id();

    game.expect(ada, "released");
    assert_eq!(game.view(ada)["input_locked"], true);

    game.world(ada).despawn(text_field);
    assert_eq!(game.view(ada)["input_locked"], false);
}

#[test]
fn control_comes_back_within_a_round_trip_and_three_steps_of_the_authored_time() {
    for round_trip in crate::latency::ROUND_TRIPS {
        let overheads = crate::latency::overheads(round_trip);
        let allowed = crate::latency::allowance(round_trip);
        assert!(
            overheads.iter().all(|&(_, overhead)| overhead <= allowed),
            "{round_trip:?}: {overheads:?}"
        );
    }
}

#[test]
fn another_space_or_a_fresh_copy_adds_at_most_a_step() {
    for round_trip in crate::latency::ROUND_TRIPS {
        let cost = crate::latency::cost_of_a_space(round_trip);
        println!("{round_trip:?}: {cost:?}");
        assert!(cost <= STEP, "{:?}", crate::latency::into_spaces(round_trip));
    }
}
