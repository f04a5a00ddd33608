//! Discovery, fares, scatter, and a destination on two networks.

use farstep_shared::{
    game::world::is_enclosed,
    teleport::{Journey, Space},
};

use super::*;

#[test]
fn a_stone_answers_once_it_has_been_walked_to_and_charges_by_distance() {
    let mut game = Game::new();
    let (haven, rime) = (arrival_of("haven_stone"), arrival_of("rime_stone"));
    let ada = game.join_at("ada", haven);
    assert_eq!(game.refusal(ada, "travel haven_stone rime_stone")["reason"], "requirements");

    game.place(ada, rime + Vec2::Y * 15.0);
    assert_eq!(game.op("status ada")["discovered"], serde_json::json!([]));
    assert_eq!(
        game.notice(ada, &format!("walk {} {}", rime.x, rime.y)),
        "You have discovered Rime Stone."
    );
    assert!((11.0..=12.0).contains(&game.place_of(ada).distance(rime)));
    game.settle(ada);
    assert!(!game.events(ada).contains(&"notice"));

    game.restart();
    game.rejoin(ada);
    game.travel(ada, "travel rime_stone haven_stone");
    game.travel(ada, "travel haven_stone rime_stone");
    game.assert_at(ada, rime);
    // It is 0.73 km, so each way costs 2 and 2.2, rounded up.
    assert_eq!(game.count(ada, "air_rune"), 60 - 2 * 5);
    game.op("send ada haven_stone");
    game.settle(ada);
    assert_eq!(game.count(ada, "air_rune"), 50);
}

#[test]
fn discovery_is_no_lock_on_a_bare_point() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join_at("bob", arrival_of("lark_stone")));
    game.offer(ada, "visit", bob);
    game.say(bob, "accept ada");
    assert_eq!(game.expect(ada, "notice")["message"], "You have discovered Lark Stone.");
}

#[test]
fn anywhere_is_somewhere_new_and_fit_each_time() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let (catalogue, atlas, mut spots) = (&CONTENT.catalogue, &CONTENT.atlas, Vec::new());
    for _ in 0..40 {
        game.op("send ada anywhere");
        let spot = game.get::<Journey>(ada).arrival().position;
        game.op("cancel ada");
        let hunters =
            catalogue.monsters.values().filter(|it| it.aggressive).flat_map(|it| &it.camps);
        let locked =
            ["frostpeak", "emberfall", "sunscar", "hollow_gate"].map(|id| &atlas.destinations[id]);
        assert!(spot.xz().distance(arrival_of("anywhere")) <= 600.0 && !spots.contains(&spot));
        assert!(
            spot.y > 0.0
                && CONTENT.grounds.island().footing(spot) == Ok(spot)
                && !is_enclosed(CONTENT.grounds.island(), spot)
        );
        assert!(hunters.into_iter().all(|camp| camp.centre.xz().distance(spot.xz()) >= 20.0));
        assert!(locked.iter().all(|it| it.arrival.position.xz().distance(spot.xz()) > 60.0));
        assert!(catalogue.zone_at(&Space::MAIN, spot).is_none());
        spots.push(spot);
    }
}

#[test]
fn a_cast_that_scatters_keeps_its_spot_and_one_with_no_good_spot_ends_at_the_arrival() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join("ada");
    let item = |to| {
        format!(
            "name = '{to}'\nicon = 'icons/magic.png'\nteleport = {{ destination = '{to}', cast = '1s' }}"
        )
    };
    write("items/dice.toml", &item("anywhere"));
    write("items/bait.toml", &item("den"));
    write(
        "destinations/den.toml",
        "name = 'Den'\nicon = 'icons/magic.png'\narrival = { x = -735, z = 545 }\nscatter = 15",
    );
    game.op("reload");
    game.op("give ada dice 1");
    game.op("give ada bait 1");

    game.begin(ada, "use dice");
    let spot = game.get::<Journey>(ada).arrival().position.xz();
    game.expect(ada, "teleported");
    assert!(game.place_of(ada) == spot && spot != arrival_of("anywhere"));
    game.settle(ada);
    game.begin(ada, "use bait");
    assert_eq!(game.get::<Journey>(ada).arrival().position.xz(), WOLVES);
}

#[test]
fn a_destination_on_two_networks_is_offered_by_both_at_the_fare_of_each() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join("ada");
    write(
        "destinations/tidewatch.toml",
        "name = 'Tidewatch'\nnetwork = ['spirit_tree', 'waystone']\nicon = 'icons/magic.png'\narrival = { x = 700, z = 520 }",
    );
    game.op("reload");
    for (from, station, fare) in
        [(GROVE, "haven_tree", 0), (arrival_of("haven_stone"), "haven_stone", 5)]
    {
        game.place(ada, from);
        game.travel(ada, &format!("travel {station} tidewatch"));
        assert_eq!((game.place_of(ada), game.count(ada, "air_rune")), (TIDEWATCH, 60 - fare));
    }
    assert!(game.op("network waystone ada")["destinations"].to_string().contains("Tidewatch"));
    game.place(ada, arrival_of("haven_obelisk"));
    assert_eq!(game.refusal(ada, "travel haven_obelisk tidewatch")["reason"], "unknown");
}
