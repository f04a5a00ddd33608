use bevy::prelude::*;
use farstep_shared::teleport::Phase;

use crate::{client::is_calm, harness::*};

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
