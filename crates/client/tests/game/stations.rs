use bevy::prelude::*;
use farstep_shared::teleport::Phase;

use crate::harness::*;

#[test]
fn no_move_before_full_black_and_no_reveal_before_the_least_black_time() {
    let mut game = Game::new();
    let ada = game.join("ada");

    game.begin(ada, "travel haven_tree elderwood");
    game.until("the move", |game| game.place_of(ada) == ELDERWOOD);
    let moved = game.now();

    let (black, _) = game.expect_at(ada, "covered");
    assert!(black < moved);
    let (revealed, _) = game.expect_at(ada, "revealed");
    assert_eq!(revealed - black, seconds(2.0));
    assert_eq!(game.view(ada)["input_locked"], true);
    assert_eq!(game.expect_at(ada, "released").0 - revealed, seconds(0.4));
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn the_move_waits_for_slow_cells() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(4.0));

    game.begin(ada, "travel haven_tree elderwood");
    game.advance(seconds(4.0));
    assert_eq!(game.place_of(ada), GROVE);

    game.step();
    assert_eq!(game.place_of(ada), ELDERWOOD);
    assert_eq!(game.expect(ada, "revealed")["missing_cells"], 0);
}

#[test]
fn the_server_moves_after_ten_seconds_if_ready_never_comes() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(80.0));

    game.begin(ada, "travel haven_tree elderwood");
    game.advance(seconds(10.0) - STEP);
    assert_eq!(game.phase(ada), Some(Phase::Departing));
    game.step();
    assert_eq!(game.place_of(ada), ELDERWOOD);

    game.advance(seconds(0.6));
    assert_eq!(game.view(ada)["cover"], 0.0);
}

#[test]
fn the_black_ends_if_the_finish_never_comes() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.begin(ada, "travel haven_tree elderwood");
    let started = game.now();
    game.weather(ada).downlink_blocked = true;

    assert_eq!(game.expect_at(ada, "teleport_abandoned").0 - started, seconds(15.0) + STEP);

    game.advance(seconds(0.4));
    assert!(is_calm(&game.view(ada)));
}

#[test]
fn the_server_refuses_what_the_menu_would_have_blocked() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let refused = |game: &mut Game, line: &str, reason: &str, message: &str| {
        let refusal = game.refusal(ada, line);
        assert_eq!(
            (&refusal["reason"], &refusal["message"]),
            (&reason.into(), &message.into()),
            "{line}"
        );
    };
    let needs = |what: &str| format!("To teleport there you need: {what}.");

    refused(&mut game, "travel haven_tree emberfall", "requirements", &needs("Magic level 40"));
    game.op("give ada fur_cloak 1");
    refused(
        &mut game,
        "travel haven_tree frostpeak",
        "requirements",
        &needs("Warm clothing equipped"),
    );
    for line in
        ["travel haven_tree sunscar", "travel haven_tree atlantis", "travel shrub tidewatch"]
    {
        refused(&mut game, line, "unknown", "You know of no such teleport.");
    }
    refused(
        &mut game,
        "travel elderwood_tree emberfall",
        "out_of_range",
        "You are too far from the Spirit Tree.",
    );

    game.place(ada, Vec2::new(-30.0, -24.0));
    refused(&mut game, "travel haven_obelisk sunscar", "requirements", &needs("Sun sigil"));
    refused(
        &mut game,
        "travel haven_obelisk hollow_gate",
        "requirements",
        &needs("The Keeper's Errand completed"),
    );
    game.op("give ada sun_sigil 1");
    game.op("damage ada 1");
    refused(
        &mut game,
        "travel haven_obelisk sunscar",
        "in_combat",
        "You can't teleport while in combat.",
    );

    assert!(game.outcomes("station").iter().all(|&outcome| outcome == "refused"));
}

#[test]
fn a_station_reaches_four_metres() {
    let mut game = Game::new();
    let ada = game.join_at("ada", Vec2::new(19.9, 18.0));
    assert_eq!(game.refusal(ada, "travel haven_tree tidewatch")["reason"], "out_of_range");

    game.place(ada, Vec2::new(20.1, 18.0));
    game.begin(ada, "travel haven_tree tidewatch");
    assert_eq!(game.phase(ada), Some(Phase::Departing));
}

#[test]
fn every_station_is_in_reach_of_its_arrival_and_leads_on() {
    let mut game = Game::with(&["transition.min_black=0s"]);
    let ada = game.join("ada");
    for line in [
        "give ada fur_cloak 1",
        "give ada sun_sigil 1",
        "quest ada keepers_errand",
        "skill ada magic 40",
    ] {
        game.op(line);
    }
    game.say(ada, "equip fur_cloak");
    let tour = |game: &mut Game, legs: &[(&str, &str)]| {
        for (station, destination) in legs {
            let station =
                CONTENT.atlas.stations.iter().find(|known| known.id.as_str() == *station).unwrap();
            assert!(station.position.xz().distance(game.place_of(ada)) <= 3.0);
            game.begin(ada, &format!("travel {} {destination}", station.id));
            game.settle(ada);
            let arrival = CONTENT.atlas.destinations[*destination].arrival;
            game.assert_at(ada, arrival.position.xz());
            assert!(
                game.get::<Transform>(ada).rotation.abs_diff_eq(arrival.facing.rotation(), 1e-5)
            );
        }
    };

    #[rustfmt::skip]
    tour(&mut game, &[
        ("haven_tree", "tidewatch"), ("tidewatch_tree", "elderwood"), ("elderwood_tree", "frostpeak"),
        ("frostpeak_tree", "emberfall"), ("emberfall_tree", "haven_grove"),
    ]);
    game.place(ada, Vec2::new(-30.0, -24.0));
    tour(
        &mut game,
        &[
            ("haven_obelisk", "sunscar"),
            ("sunscar_obelisk", "hollow_gate"),
            ("hollow_obelisk", "haven_obelisk"),
        ],
    );
}

#[test]
fn once_departing_only_death_a_teleblock_or_an_operator_stops_it() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.set_cell_time(ada, seconds(2.0));
    game.op("skill ada magic 40");
    game.begin(ada, "travel haven_tree emberfall");
    game.op("skill ada magic 1");
    game.op("damage ada 1");
    game.settle(ada);
    game.assert_at(ada, Vec2::new(680.0, -560.0));

    game.advance(seconds(6.0));
    game.begin(ada, "travel emberfall_tree tidewatch");
    game.expect(ada, "covered");
    game.op("teleblock ada 1s");
    game.settle(ada);
    assert_eq!(game.outcomes("station"), ["arrived", "cancelled"]);
}

#[test]
fn send_checks_requirements_but_not_range() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);

    let refused = game.operate("send ada emberfall");
    assert_eq!(
        refused["error"],
        "refused (requirements): To teleport there you need: Magic level 40."
    );
    assert_eq!(
        game.operate("send ada tidewach")["error"],
        "unknown destination \"tidewach\"; did you mean tidewatch?"
    );

    game.op("send ada tidewatch");
    assert_eq!(game.expect(ada, "teleported")["route"], "station");
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn network_lists_destinations_by_name_met_or_unmet() {
    let mut game = Game::new();
    game.join("ada");

    let listed = game.op("network spirit_tree ada");

    let rows = listed["destinations"].as_array().unwrap().iter();
    let rows: Vec<_> =
        rows.map(|row| (row["name"].as_str().unwrap(), row["met"] == true)).collect();
    let expected = [
        ("Elderwood", true),
        ("Emberfall", false),
        ("Frostpeak", false),
        ("Haven Grove", true),
        ("Tidewatch", true),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn here_prints_a_line_for_a_destination_file() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.say(ada, "here");
    assert_eq!(game.expect(ada, "here")["line"], "arrival = { x = 22, z = 16, facing = 170 }");

    game.place(ada, Vec2::new(730.0, 516.0));
    game.say(ada, "here");
    assert_eq!(
        game.expect(ada, "here")["line"],
        "arrival = { x = 730, y = 2.3, z = 516, facing = 170 }"
    );
}
