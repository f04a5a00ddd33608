//! Spaces overlap in coordinates, and nothing reaches across.

use farstep_shared::{
    game::spaces::named,
    teleport::{Arrival, Level as SpaceLevel},
};

use super::*;

fn in_the_inn(game: &mut Game, name: &str, place: Vec2) -> Player {
    let player = game.join(name);
    game.place_in(player, "inn", place);
    player
}

fn is_player(identity: &Identity, _: &Body) -> bool {
    matches!(identity, Identity::Player(_))
}

#[test]
fn the_inns_door_leads_in_and_out_and_saves_remember_the_space() {
    let mut game = Game::new();
    let ada = game.join_at("ada", arrival_of("inn_porch"));
    game.begin(ada, "enter inn_door");
    game.advance(2 * STEP);
    game.crash();
    let saved = game.op("status ada");
    assert_eq!(
        (saved["space"].as_str(), point(&saved["position"])),
        (Some("inn"), arrival_of("inn"))
    );

    game.rejoin(ada);
    game.travel(ada, "enter inn_exit");
    assert_eq!(
        (game.space_of(ada).as_str(), game.place_of(ada)),
        ("island", arrival_of("inn_porch"))
    );
}

#[test]
fn in_the_inn_the_islands_stations_gates_zones_stones_and_people_are_out_of_reach() {
    let (mut game, write) = Game::editable(&[]);
    let bob = game.join_at("bob", GROVE);
    let ada = in_the_inn(&mut game, "ada", GROVE);
    game.place(bob, GROVE - 1.0);
    assert_eq!(game.refusal(ada, "travel haven_tree tidewatch")["reason"], "out_of_range");
    game.say(ada, "say hello");
    game.advance(seconds(1.0));
    assert!(!game.events(bob).contains(&"chat"));
    // Bob is by Haven's gate, and Ada out of sight of the inn's, so neither looks into the other's space.
    assert_eq!(in_sight(&mut game, bob, is_player).len(), 1);

    game.place_in(ada, "inn", Vec2::new(17.8, 20.1));
    assert_eq!(game.refusal(ada, "enter haven_gate")["reason"], "out_of_range");
    write("zones/green.toml", "name = 'Green'\nfrom = { x = 15, z = 18 }\nto = { x = 19, z = 21 }");
    write(
        "destinations/secret.toml",
        "name = 'Secret'\nicon = 'icons/magic.png'\nnetwork = 'waystone'\ndiscover = true\narrival = { x = 20, z = 14 }",
    );
    game.op("reload");
    let known = [ada, bob].map(|it| game.get::<Sheet>(it).discovered.contains("secret"));
    assert_eq!(known, [false, true]);
    game.travel(ada, "cast tidewatch");
    assert_eq!((game.space_of(ada).as_str(), game.place_of(ada)), ("island", TIDEWATCH));
}

#[test]
fn one_who_stands_before_the_door_sees_who_is_inside() {
    let mut game = Game::new();
    in_the_inn(&mut game, "ada", Vec2::new(17.0, 24.0));
    let bob = game.join_at("bob", arrival_of("inn_porch"));
    game.advance(seconds(1.0));
    assert_eq!(in_sight(&mut game, bob, is_player).len(), 2);
    game.place(bob, TIDEWATCH);
    game.advance(seconds(1.0));
    assert_eq!(in_sight(&mut game, bob, is_player).len(), 1);
}

#[test]
fn a_visit_leads_to_the_friends_space_and_a_return_back_to_the_island() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", GROVE), in_the_inn(&mut game, "bob", GROVE));
    game.offer(ada, "visit", bob);
    game.say(bob, "accept ada");
    game.expect(ada, "teleported");
    game.settle(ada);
    assert!(game.space_of(ada) == "inn" && game.place_of(ada).distance(game.place_of(bob)) < 1.0);
    game.travel(ada, "back");
    assert_eq!((game.space_of(ada).as_str(), game.place_of(ada)), ("island", GROVE));
}

#[test]
fn a_home_and_a_mark_remember_their_space_across_a_restart() {
    let mut game = Game::new();
    let ada = in_the_inn(&mut game, "ada", Vec2::new(17.0, 20.0));
    game.notice(ada, "bind");
    game.place_in(ada, "inn", GROVE);
    game.notice(ada, "mark table");
    game.restart();
    game.rejoin(ada);
    for (line, place) in [("home", Vec2::new(17.0, 20.0)), ("recall table", GROVE)] {
        game.place(ada, GROVE);
        game.travel(ada, line);
        assert_eq!((game.space_of(ada).as_str(), game.place_of(ada)), ("inn", place));
    }
}

#[test]
fn a_saved_point_whose_space_is_gone_leads_home_with_a_notice() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.log_out(ada);
    game.advance(seconds(1.0));
    let gone = Arrival::at(Vec3::new(22.0, 0.0, 16.0)).in_space(named("attic"));
    game.disk.edit("ada", |record| {
        record.sheet.marks.set("loft".parse().unwrap(), gone.clone());
        record.stance = gone;
    });
    game.connect(ada, None);
    game.advance(seconds(2.0));
    assert!(game.expect(ada, "notice")["message"].as_str().unwrap().contains("sent home"));
    game.assert_at(ada, HOME);

    game.place(ada, TIDEWATCH);
    assert_eq!(game.notice(ada, "recall loft"), "That place is no more, so you are going home.");
    game.settle(ada);
    game.assert_at(ada, HOME);
}

#[test]
fn what_a_space_requires_and_bars_holds_for_every_way_in_and_out() {
    let (mut game, write) = Game::editable(&[]);
    let (ada, bob) =
        (game.join_at("ada", arrival_of("inn_porch")), in_the_inn(&mut game, "bob", GROVE));
    let inn = include_str!("../../../../../assets/spaces/inn.toml");
    for (rule, refusal) in [
        ("requires = { skills = { magic = 90 } }", "requirements"),
        ("bars = { entering = ['gate', 'visit'] }", "no_entry"),
    ] {
        write("spaces/inn.toml", &format!("{rule}\n{inn}"));
        game.op("reload");
        assert_eq!(game.refusal(ada, "enter inn_door")["reason"], refusal);
        game.offer(bob, "summon", ada);
        assert_eq!(game.refusal(ada, "accept bob")["reason"], refusal);
        game.say(bob, "withdraw ada");
    }
    write("spaces/inn.toml", &format!("bars = {{ leaving = ['spell'] }}\n{inn}"));
    game.op("reload");
    for line in ["cast tidewatch", "gate tidewatch"] {
        assert_eq!(game.refusal(bob, line)["reason"], "restricted_zone");
    }
    game.travel(bob, "home");
    assert_eq!((game.space_of(bob).as_str(), game.count(ada, "law_rune")), ("island", 20));
}

#[test]
fn a_space_that_nobody_is_in_has_no_level_and_no_monsters() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    let census = |game: &mut Game| {
        game.advance(seconds(1.0));
        let server = game.server();
        (
            server.query::<&SpaceLevel>().iter(server).count(),
            server.query::<&Identity>().iter(server).count(),
        )
    };
    let (levels, things) = census(&mut game);
    game.place_in(ada, "undercroft", arrival_of("ossuary"));
    assert_eq!(census(&mut game).1, things + 9);
    game.place(ada, TIDEWATCH);
    assert_eq!(census(&mut game), (levels, things));
}

#[test]
fn placing_in_an_unknown_space_names_the_nearest() {
    let mut game = Game::new();
    game.join("ada");
    assert!(game.op_error("place ada 3 3 --space imn").contains("inn"));
}
