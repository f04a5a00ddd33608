//! Return and recall.

use super::{gates::refused, *};

#[test]
fn return_leads_to_where_the_last_trip_began_once_for_a_rune_and_cools_down() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    assert_eq!(refused(&mut game, ada, "back"), "unknown: You have made no trip to return from.");
    game.travel(ada, "cast tidewatch");
    assert_eq!(point(&game.op("status ada")["return"]), SHRINE);

    game.begin(ada, "back");
    game.advance(seconds(2.9));
    assert_eq!((game.place_of(ada), game.count(ada, "law_rune")), (TIDEWATCH, 19));
    game.advance(seconds(0.1));
    assert_eq!((game.place_of(ada), game.count(ada, "law_rune")), (SHRINE, 18));
    assert_eq!(game.journal.last().unwrap().1["paid"], serde_json::json!({ "law_rune": 1 }));

    game.settle(ada);
    assert!(game.op("status ada")["return"].is_null());
    game.travel(ada, "cast elderwood");
    assert_eq!(game.refusal(ada, "back")["reason"], "cooldown");
}

#[test]
fn an_operators_moves_leave_the_return_point_alone() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.travel(ada, "cast tidewatch");
    game.place(ada, HOME);
    game.op("send ada elderwood");
    game.settle(ada);
    game.assert_at(ada, ELDERWOOD);
    assert_eq!(point(&game.op("status ada")["return"]), SHRINE);
}

#[test]
fn a_crash_in_flight_keeps_the_return_point_with_the_arrival() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "cast tidewatch");
    game.advance(2 * STEP);
    game.crash();
    let saved = game.op("status ada");
    assert_eq!([point(&saved["position"]), point(&saved["return"])], [TIDEWATCH, SHRINE]);
}

#[test]
fn three_marks_are_kept_whatever_their_case_and_outlast_a_restart() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    for name in ["Shrine", "b", "c"] {
        assert_eq!(
            game.notice(ada, &format!("mark {name}")),
            format!("You mark this spot as {name}.")
        );
    }
    assert!(game.notice(ada, "mark d").starts_with("You can keep 3 marks."));
    game.place(ada, TIDEWATCH);
    assert_eq!(
        game.notice(ada, "mark B"),
        "You move the mark B here, from its old spot (Dawn Shrine)."
    );
    assert_eq!(game.notice(ada, "unmark C"), "You forget the mark c.");
    assert_eq!(game.notice(ada, "unmark c"), "You have no mark called c.");

    game.restart();
    game.rejoin(ada);
    let marks = game.op("status ada")["marks"].clone();
    assert_eq!((marks.as_object().unwrap().len(), point(&marks["B"])), (2, TIDEWATCH));
    assert_eq!(refused(&mut game, ada, "recall c"), "unknown: You have no mark called c.");
    game.travel(ada, "recall SHRINE");
    game.assert_at(ada, SHRINE);
    assert_eq!(game.count(ada, "law_rune"), 19);
}

#[test]
fn no_mark_is_set_in_a_fight_a_cast_or_a_zone() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.begin(ada, "home");
    assert!(game.notice(ada, "mark a").contains("while fighting or teleporting"));
    game.op("damage ada 1");
    assert!(game.notice(ada, "mark a").contains("while fighting or teleporting"));
    game.advance(seconds(6.0));
    game.place(ada, Vec2::new(0.0, -645.0));
    assert_eq!(game.notice(ada, "mark a"), "You can't set a mark in The Hollow.");
    assert_eq!(game.get::<Sheet>(ada).marks.iter().len(), 0);
}

#[test]
fn a_lock_reaches_sixty_metres_and_is_checked_again_as_the_cast_ends() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let gate = arrival_of("hollow_gate");
    for (name, metres) in [("in", 58.0), ("out", 63.0)] {
        game.place(ada, gate + Vec2::Y * metres);
        assert_eq!(game.place_of(ada).distance(gate) <= 60.0, name == "in");
        game.notice(ada, &format!("mark {name}"));
    }
    game.place(ada, EMBERFALL);
    game.notice(ada, "mark forge");
    game.place(ada, HOME);
    assert_eq!(game.refusal(ada, "recall in")["reason"], "requirements");
    game.travel(ada, "recall out");

    game.op("skill ada magic 40");
    game.begin(ada, "recall forge");
    game.op("skill ada magic 39");
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "To teleport there you need: Magic level 40."
    );
    assert_eq!(game.outcomes("recall").pop(), Some("cancelled"));
    assert_eq!(game.count(ada, "law_rune"), 19);
    assert_eq!(game.journal.last().unwrap().1["paid"], serde_json::json!({}));
}

#[test]
fn a_zone_that_has_come_over_a_mark_refuses_it_after_the_cost() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join_at("ada", SHRINE);
    game.notice(ada, "mark shrine");
    game.place(ada, HOME);
    write(
        "zones/ward.toml",
        "name = 'Ward'\nfrom = { x = -150, z = 80 }\nto = { x = -130, z = 100 }",
    );
    game.op("reload");

    assert_eq!(game.refusal(ada, "recall shrine")["message"], "You can't teleport into Ward.");
    game.op("take ada law_rune 20");
    assert_eq!(game.refusal(ada, "recall shrine")["reason"], "cost");
}

#[test]
fn a_rune_that_is_lost_during_the_cast_cancels_it() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.travel(ada, "cast tidewatch");
    game.begin(ada, "back");
    game.op("take ada law_rune 99");
    assert_eq!(game.expect(ada, "notice")["message"], "You are short of 1 × Law rune.");
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
    game.op("give ada law_rune 1");
    game.travel(ada, "back");
    game.assert_at(ada, GROVE);
}

#[test]
fn no_priced_route_leads_to_where_one_stands() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", TIDEWATCH - 2.0 * Vec2::X), game.join("bob"));
    game.op("give ada haven_tablet 1");
    let is_there = |game: &mut Game, line: &str, place: &str| {
        let sheet = game.get::<Sheet>(ada);
        assert_eq!(refused(game, ada, line), format!("already_there: You are already at {place}."));
        assert_eq!(game.get::<Sheet>(ada), sheet);
    };
    game.notice(ada, "mark quay");
    is_there(&mut game, "recall quay", "that spot");
    is_there(&mut game, "cast tidewatch", "Tidewatch");
    is_there(&mut game, "gate tidewatch", "Tidewatch");
    game.travel(ada, "cast elderwood");
    game.place(ada, TIDEWATCH);
    is_there(&mut game, "back", "that spot");
    game.place(ada, GROVE);
    is_there(&mut game, "use haven_tablet", &CONTENT.atlas.destinations["haven_grove"].name);
    game.offer(bob, "summon", ada);
    is_there(&mut game, "accept bob", "that spot");
}

#[test]
fn a_trip_of_three_metres_a_free_one_and_an_escape_are_all_made() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", HOME);
    game.travel(ada, "home");
    game.place(ada, TIDEWATCH - 2.9 * Vec2::X);
    assert_eq!(game.refusal(ada, "cast tidewatch")["reason"], "already_there");
    game.place(ada, TIDEWATCH - 3.1 * Vec2::X);
    game.travel(ada, "cast tidewatch");
    game.op("damage ada 1");
    game.travel(ada, "cast tidewatch");
    assert_eq!(game.count(ada, "law_rune"), 18);
}

#[test]
fn the_same_spot_in_another_world_is_a_trip() {
    let mut game = Game::realm(&["east", "west"], &[], 1);
    let [ada, bob] = [("east", "ada"), ("west", "bob")]
        .map(|(world, name)| game.at(world).join_at(name, TIDEWATCH));
    assert_eq!(game.refusal(bob, "cast tidewatch")["reason"], "already_there");
    game.begin(ada, "cast tidewatch");
}

#[test]
fn the_setting_says_how_many_marks_may_be_set_and_a_lower_one_erases_none() {
    let mut game = Game::with(&["marks.most=5"]);
    let ada = game.join_at("ada", SHRINE);
    for name in ["a", "b", "c", "d", "e"] {
        assert!(game.notice(ada, &format!("mark {name}")).starts_with("You mark"));
    }
    assert!(game.notice(ada, "mark f").starts_with("You can keep 5 marks. Forget one first"));

    game.server().insert_resource(farstep_shared::game::marks::MarkLimit(2));
    game.place(ada, HOME);
    assert!(
        game.notice(ada, "mark f").starts_with("You can keep 2 marks, and have 5. Forget 4 first")
    );
    assert!(game.notice(ada, "mark a").starts_with("You move the mark a"));
    game.travel(ada, "recall e");
    game.assert_at(ada, SHRINE);
}

#[test]
fn a_marks_name_can_be_seen_and_an_older_one_that_cannot_still_works() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    for name in ["\u{200b}", "\u{3164}\u{3164}", "\u{301}"] {
        assert!(
            game.notice(ada, &format!("mark {name}")).ends_with("characters that can be seen.")
        );
    }
    let tower = game.notice(ada, &format!("mark x{}", "\u{301}".repeat(19)));
    assert_eq!(tower, "You mark this spot as x\u{301}\u{301}.");
    assert_eq!(game.notice(ada, "mark d\u{200b}en"), "You mark this spot as den.");
    assert_eq!(game.notice(ada, "unmark d\u{200b}en"), "You forget the mark den.");

    game.place(ada, HOME);
    game.restart();
    game.disk.edit("ada", |save| {
        let spot = serde_json::to_string(&CONTENT.catalogue.origins.respawn).unwrap();
        let stored = format!(r#"[{{"name":"\u200b","spot":{spot}}}]"#);
        save.sheet.marks = serde_json::from_str(&stored).unwrap();
    });
    game.rejoin(ada);
    game.travel(ada, "recall \u{200b}");
    assert!(game.notice(ada, "unmark \u{200b}").starts_with("You forget"));
}

#[test]
fn a_lone_server_says_that_it_has_no_other_worlds() {
    let mut game = Game::new();
    let ada = game.join("ada");
    assert_eq!(refused(&mut game, ada, "world west"), "unknown: This server has no other worlds.");
}

#[test]
fn a_home_that_is_replaced_is_named() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.notice(ada, "bind");
    game.place(ada, ELDERWOOD);
    assert_eq!(game.notice(ada, "bind"), "Your home is now Elderwood.");
    assert_eq!(game.expect(ada, "notice")["message"], "Tidewatch is no longer your home.");
}
