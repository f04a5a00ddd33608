//! Tidewatch is in `west`, and so is the ground around it.

use super::*;

const QUAY: Vec2 = Vec2::new(701.0, 524.0);

/// She is in `east`, at the grove, and has her home and the mark `quay` at Tidewatch.
fn settler(worlds: &[&'static str]) -> (Game, Player) {
    let mut game = Game::realm(worlds, &["return.cooldown=0s", "world.cooldown=0s"], 1);
    let ada = join(&mut game, "east", "ada");
    game.place(ada, TIDEWATCH);
    game.notice(ada, "bind");
    game.place(ada, QUAY);
    game.notice(ada, "mark quay");
    game.place(ada, GROVE);
    (game, ada)
}

#[test]
fn every_way_to_a_pinned_town_crosses_and_return_undoes_the_crossing() {
    for trip in ["home", "recall quay", "cast tidewatch", "travel haven_tree tidewatch"] {
        let (mut game, ada) = settler(&["east", "west"]);
        game.travel(ada, trip);
        assert_eq!(game.world_of(ada), Some("west"), "{trip}");
        assert!(game.place_of(ada).distance(TIDEWATCH) < 60.0);
        game.at("west").log_out(ada);
        game.rejoin(ada);
        game.travel(ada, "back");
        assert_in(&mut game, ada, "east", GROVE);
        assert_eq!(game.get::<Sheet>(ada).return_world, None);
    }
}

#[test]
fn a_mark_crosses_from_its_very_spot_and_not_from_within_its_own_world() {
    let (mut game, ada) = settler(&["east", "west"]);
    game.place(ada, QUAY);
    game.travel(ada, "recall quay");
    assert_in(&mut game, ada, "west", QUAY);
    game.at("west").place(ada, GROVE);
    game.travel(ada, "recall quay");
    game.travel(ada, "back");
    assert_in(&mut game, ada, "west", GROVE);
}

#[test]
fn other_marks_and_other_returns_stay_in_the_current_world() {
    let (mut game, ada) = settler(&["east", "west"]);
    game.notice(ada, "mark grove");
    game.travel(ada, "recall quay");
    game.travel(ada, "recall grove");
    assert_in(&mut game, ada, "west", GROVE);
    game.travel(ada, "world east");
    game.travel(ada, "back");
    assert_in(&mut game, ada, "east", QUAY);

    let bob = game.at("west").join_at("bob", HOME);
    game.offer(ada, "visit", bob);
    game.forget_events(ada);
    game.say(bob, "accept ada");
    game.expect(ada, "teleported");
    game.settle(ada);
    game.travel(ada, "back");
    assert_in(&mut game, ada, "west", QUAY);
}

#[test]
fn a_return_leads_to_its_world_from_any_other_and_is_refused_unpaid_while_that_is_down() {
    let (mut game, ada) = settler(&["east", "north", "west"]);
    game.travel(ada, "home");
    game.travel(ada, "world north");
    game.at("east").op("stop");
    game.advance(seconds(1.0));
    let runes = game.at("north").count(ada, "law_rune");
    assert_eq!(game.refusal(ada, "back")["reason"], "world_unavailable");
    assert_eq!(game.count(ada, "law_rune"), runes);
    game.start_world("east");
    game.advance(seconds(1.0));
    game.travel(ada, "back");
    assert_in(&mut game, ada, "east", GROVE);
}
