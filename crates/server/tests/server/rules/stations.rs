use super::*;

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
        ("Central Haven", true),
        ("Elderwood", true),
        ("Emberfall", false),
        ("Frostpeak", false),
        ("Tidewatch", true),
    ];
    assert_eq!(rows, expected);
}

#[test]
fn a_request_sent_after_being_moved_away_is_out_of_range() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.place(ada, SHRINE);
    assert_eq!(game.refusal(ada, "travel tidewatch_tree elderwood")["reason"], "out_of_range");
}

#[test]
fn a_stations_own_destination_is_already_there_but_an_operator_can_send_there() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    let refusal = game.refusal(ada, "travel elderwood_tree elderwood");
    assert_eq!(
        (&refusal["reason"], &refusal["message"]),
        (&"already_there".into(), &"You are already at Elderwood.".into())
    );
    assert_eq!(game.refusal(ada, "travel haven_tree haven_grove")["reason"], "out_of_range");
    game.op("send ada elderwood");
    assert_eq!(game.expect(ada, "teleported")["route"], "station");
}
