use farstep_client::game::session::Remote;
use farstep_shared::{
    game::{character::Afflictions, secret::Digest},
    teleport::{Registry, link::Standby, protocol::Report},
};

use super::*;

pub(super) fn standbys(game: &mut Game, player: Player) -> Vec<String> {
    let world = game.world(player);
    world
        .query_filtered::<&Remote, With<Standby>>()
        .iter(world)
        .map(|it| it.address.to_string())
        .collect()
}

#[test]
fn changing_worlds_is_a_teleport_to_the_same_spot() {
    let mut game = two_worlds(&[]);
    let [ada, bob, cy] =
        [("east", "ada"), ("east", "bob"), ("west", "cy")].map(|(at, it)| join(&mut game, at, it));
    game.place(cy, GROVE + 6.0);
    game.at("east").place(bob, GROVE - 6.0);
    game.place(ada, GROVE);

    game.begin(ada, "world west");
    let started = game.now();
    game.advance(2 * STEP);
    assert_eq!(standbys(&mut game, ada), ["west.test:5750"], "it dials as the cast begins");
    let (time, moved) = game.expect_at(ada, "teleported");
    assert_eq!([&moved["route"], &moved["world"]], ["world", "west"]);
    assert!((seconds(3.0)..=seconds(3.3)).contains(&(time - started)), "{:?}", time - started);
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);
    assert_eq!(Vec::from_iter(game.view(ada)["nearby"].as_object().unwrap().keys()), ["cy"]);

    assert_in(&mut game, ada, "west", GROVE);
    assert_eq!(game.events(ada), ["released"], "it has neither been disconnected nor joined");
    assert_eq!((standbys(&mut game, ada).len(), game.database().reservations().count()), (0, 0));
    assert!(game.view(bob)["nearby"]["ada"].is_null() && !game.view(cy)["nearby"]["ada"].is_null());
    assert_eq!(game.get::<Sheet>(ada).return_point, None);
    assert_eq!(game.refusal(ada, "world east")["reason"], "cooldown");
    game.advance(seconds(10.0));
    assert_eq!(game.refusal(ada, "world west")["reason"], "already_there");
    assert_eq!(game.refusal(ada, "world nowhere")["reason"], "unknown");

    game.say(ada, "worlds");
    let worlds = game.expect(ada, "worlds")["worlds"].clone();
    let rows = [0, 1].map(|row| {
        format!("{} {} {}", worlds[row]["name"], worlds[row]["players"], worlds[row]["state"])
    });
    assert_eq!(rows, [r#""east" 1 "up""#, r#""west" 2 "up""#]);
}

#[test]
fn a_lone_server_has_no_worlds_and_ignores_a_destinations() {
    let mut game = Game::new();
    Registry::install(game.server(), REALM_CONTENT.atlas.clone());
    let ada = game.join("ada");
    assert_eq!(game.refusal(ada, "world west")["reason"], "unknown");
    game.travel(ada, "cast tidewatch");
    game.assert_at(ada, TIDEWATCH);
    assert!(game.view(ada)["world"].is_null() && game.op("status ada")["world"].is_null());
    assert!(words(game.operate("drain")).contains("no realm"));
}

#[test]
fn every_route_to_a_destination_in_another_world_crosses() {
    type Start = fn(&mut Game, Player);
    let routes: [(Start, Vec2); 4] = [
        (|game, ada| game.say(ada, "cast tidewatch"), TIDEWATCH),
        (|game, _| _ = game.op("send ada tidewatch"), TIDEWATCH),
        (
            |game, ada| {
                game.place(ada, GROVE);
                game.say(ada, "travel haven_tree tidewatch")
            },
            TIDEWATCH,
        ),
        (
            |game, ada| {
                game.place(ada, Vec2::new(17.8, 20.1));
                game.say(ada, "enter haven_gate")
            },
            arrival_of("aurora_ridge"),
        ),
    ];
    for (start, place) in routes {
        let mut game = two_worlds(&[]);
        let ada = join(&mut game, "east", "ada");
        start(&mut game, ada);
        assert_eq!(game.expect(ada, "teleported")["world"], "west");
        assert_in(&mut game, ada, "west", place);
    }
}

#[test]
fn a_station_leads_to_its_own_town_in_another_world() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.place(ada, TIDEWATCH);
    game.travel(ada, "travel tidewatch_tree tidewatch");
    assert_in(&mut game, ada, "west", TIDEWATCH);
    assert_eq!(game.refusal(ada, "travel tidewatch_tree tidewatch")["reason"], "already_there");
}

#[test]
fn a_crossing_carries_health_combat_the_companion_and_protection() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.say(ada, "equip wolf_pup");
    game.op("damage ada 7");
    game.set_cell_time(ada, seconds(1.0));
    set_out(&mut game, ada);
    game.until("the arrival", |game| game.phase(ada) == Some(Phase::Arriving));

    assert!(game.get::<Afflictions>(ada).in_combat());
    assert_eq!(game.at("west").op("damage ada 5")["protected"], true);
    game.expect(ada, "revealed");
    let view = game.view(ada);
    assert_eq!(view["health"], 23);
    assert!(point(&view["companions"]["ada"]).distance(TIDEWATCH) < 2.0, "{view}");
    let arrival = game.journal.iter().find(|(_, line)| line["outcome"] == "arrived").unwrap();
    assert_eq!((&arrival.1["at"], &arrival.1["paid"]["law_rune"]), (&"west".into(), &1.into()));
}

#[test]
fn the_wait_for_a_finished_world_and_its_protection_are_longer_by_a_crossings_time() {
    let mut game = two_worlds(&["transition.max_wait=1s"]);
    let ada = join(&mut game, "east", "ada");
    game.set_cell_time(ada, seconds(60.0));
    game.begin(ada, "cast tidewatch");
    game.advance(seconds(5.8));
    assert_eq!(
        (game.view(ada)["cover"].as_f64(), game.phase(ada)),
        (Some(1.0), Some(Phase::Arriving))
    );
    game.advance(seconds(0.6));
    assert!(game.events(ada).contains(&"revealed"));
}

#[test]
fn a_late_report_from_the_origin_does_not_lift_the_cover_from_the_swap() {
    let mut game = two_worlds(&["transition.fade_in=0s"]);
    let ada = game.join_at("ada", GROVE);
    game.weather(ada).delay = 2 * STEP;
    game.say(ada, "world west");
    game.expect(ada, "teleport_started");
    let reports = game.world(ada).resource::<Messages<Report>>();
    let first = reports.get_cursor().read(reports).last().unwrap().clone();
    game.until("the claim", |game| game.world_of(ada) == Some("west"));
    game.world(ada).write_message(first);
    game.until("the cut", |game| {
        assert_eq!(game.view(ada)["cover"], 1.0);
        game.events(ada).contains(&"teleported")
    });
}

#[test]
fn a_crossing_that_fails_arrives_in_the_origin_and_says_why() {
    type Fault = fn(&mut Game);
    let faults: [(Fault, &str, f32); 4] = [
        (|game| game.host("west").is_walled_off = true, "could not get through", 5.35),
        (|game| game.kill_world("west", true), "it is not running", 5.35),
        (|game| game.host("west").wiring.faults().is_cut = true, "database is out of reach", 0.6),
        (|game| game.host("east").wiring.faults().is_cut = true, "database is out of reach", 0.2),
    ];
    for (fault, reason, longest) in faults {
        let mut game = two_worlds(&[]);
        let ada = join(&mut game, "east", "ada");
        let runes = game.count(ada, "law_rune");
        // So that the fault comes before the client has dialled.
        game.place(ada, SHRINE);
        game.weather(ada).delay = STEP;
        game.begin(ada, "cast tidewatch");
        fault(&mut game);
        game.until("the move", |game| game.character(ada).is_none());
        let moved = game.now();
        let (told, notice) = game.expect_at(ada, "notice");
        assert!(
            words(notice.clone()).contains(reason) && told - moved <= seconds(longest),
            "{notice} {:?}",
            told - moved
        );

        assert_eq!(game.expect(ada, "teleported")["world"], "east");
        assert_in(&mut game, ada, "east", TIDEWATCH);
        assert_eq!(
            (game.count(ada, "law_rune"), game.events(ada)),
            (runes - 1, vec!["revealed", "released"])
        );
        game.say(ada, "walk 701 524");
        game.advance(seconds(2.0));
        game.assert_at(ada, Vec2::new(701.0, 524.0));
    }
}

#[test]
fn a_request_made_between_worlds_gets_its_one_answer() {
    for is_walled_off in [false, true] {
        let mut game = two_worlds(&[]);
        let ada = join(&mut game, "east", "ada");
        game.place(ada, SHRINE);
        game.host("west").is_walled_off = is_walled_off;
        game.weather(ada).delay = seconds(0.1);
        set_out(&mut game, ada);
        game.advance(seconds(if is_walled_off { 3.0 } else { 0.0 }));
        game.say(ada, "home");
        game.advance(seconds(12.0));
        let lines = game.forget_events(ada);
        let refusals: Vec<_> =
            lines.iter().filter(|it| it["event"] == "teleport_refused").collect();
        assert!(refusals.len() == 1 && refusals[0]["reason"] == "busy", "{lines:?}");
        assert!(lines.iter().all(|it| it["event"] != "teleport_abandoned"), "{lines:?}");
    }
}

#[test]
fn a_cast_longer_than_a_login_may_wait_still_crosses() {
    let mut game = two_worlds(&["world.cast=10s"]);
    let ada = game.join_at("ada", GROVE);
    game.travel(ada, "world west");
    assert_in(&mut game, ada, "west", GROVE);
}

#[test]
fn a_cast_that_is_stopped_gives_up_its_seat_and_its_second_connection() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "world west");
    assert_eq!(game.database().reservations().count(), 1);
    game.say(ada, "stop");
    game.settle(ada);
    game.advance(2 * STEP);
    assert_eq!((standbys(&mut game, ada).len(), game.database().reservations().count()), (0, 0));
}

#[test]
fn a_world_with_another_protocol_is_refused_and_one_that_dies_in_the_cast_costs_nothing() {
    let mut game = Game::realm(&["east", "north", "west"], &[], 1);
    game.host("north").build = Digest::of(b"another protocol");
    game.start_world("north");
    let ada = game.join_at("ada", GROVE);
    assert!(words(game.refusal(ada, "world north")).contains("another version"));
    let worlds = game.op("worlds")["worlds"].clone();
    assert_eq!([0, 1, 2].map(|row| worlds[row]["compatible"] == true), [true, false, true]);

    game.begin(ada, "world west");
    game.kill_world("west", true);
    game.expect(ada, "teleport_cancelled");
    assert_in(&mut game, ada, "east", GROVE);
    assert!(words(game.refusal(ada, "world west")).contains("not running"), "and no cooldown runs");
}
