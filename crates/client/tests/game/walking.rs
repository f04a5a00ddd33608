mod approaching;

use bevy::prelude::*;
use farstep_client::game::play::player::GiveOrder;
use farstep_shared::game::{protocol::orders::Order, world::RUN_SPEED};

use crate::harness::*;

fn walk(game: &mut Game, player: Player, goal: Vec2) {
    game.say(player, &format!("walk {} {}", goal.x, goal.y));
    game.advance(ticks(1));
    game.settle(player);
    game.advance(ticks(1));
}

#[test]
fn the_player_moves_at_once_and_ends_where_the_server_does() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOME);
    game.weather(ada).delay = seconds(0.2);

    game.say(ada, "walk 0 30");
    game.advance(4 * STEP);
    assert!(point(&game.view(ada)["position"]).y > 0.5 && game.place_of(ada) == HOME);

    let mut shown = vec![];
    for _ in 0..130 {
        game.step();
        shown.push(point(&game.view(ada)["position"]).y);
    }
    assert!(shown.is_sorted(), "a right prediction is never corrected: {shown:?}");
    game.assert_at(ada, Vec2::new(0.0, 30.0));
}

#[test]
fn steering_runs_at_the_servers_speed_until_a_halt() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOME);
    game.world(ada).trigger(GiveOrder(Order::Steer(Vec2::Y)));
    game.advance(seconds(2.0));
    game.world(ada).trigger(GiveOrder(Order::Halt));
    game.advance(seconds(2.0));

    game.assert_at(ada, Vec2::Y * 2.0 * RUN_SPEED);
}

#[test]
fn a_click_finds_its_way_round_houses_over_bridges_and_up_stairs() {
    let mut game = Game::new();
    let ada = game.join("ada");
    for (from, to, height) in [
        (Vec2::new(15.0, 0.0), Vec2::new(30.0, 0.0), 9.0),
        (TIDEWATCH, Vec2::new(700.0, 552.7), 3.6),
        (TIDEWATCH, Vec2::new(736.0, 516.0), 2.3),
        (FROSTPEAK, FROSTPEAK + Vec2::new(8.0, -21.0), 47.0),
    ] {
        game.place(ada, from);
        walk(&mut game, ada, to);
        game.assert_at(ada, to);
        assert!((game.get::<Transform>(ada).translation.y - height).abs() < 0.02, "at {to}");
    }
}

#[test]
fn a_neighbour_glides_and_is_dropped_out_of_sight() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", HOME), game.join_at("bob", Vec2::new(0.0, -10.0)));
    game.say(ada, "walk 0 110");

    let mut last = HOME;
    game.until("ada to leave bob's sight", |game| {
        let seen = game.view(bob)["nearby"]["ada"].clone();
        if !seen.is_null() {
            assert!(point(&seen).distance(last) < 0.45);
            last = point(&seen);
        }
        seen.is_null()
    });

    assert!((80.0..105.0).contains(&last.y), "{last}");
}

#[test]
fn a_refused_request_does_not_stop_a_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOME);
    game.say(ada, "walk 0 20");
    game.advance(ticks(1));

    game.refusal(ada, "cast sunscar");

    game.advance(seconds(4.0));
    game.assert_at(ada, Vec2::new(0.0, 20.0));
}

#[test]
fn starting_a_teleport_stops_the_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOME);
    game.say(ada, "walk 0 40");
    game.advance(ticks(2));

    game.begin(ada, "home");
    let stopped = game.place_of(ada);

    game.advance(seconds(2.0));
    game.assert_at(ada, stopped);
    assert_eq!(game.view(ada)["phase"], "casting");
}

#[test]
fn a_bad_console_line_gets_one_clear_error() {
    let mut game = Game::new();
    let ada = game.join("ada");
    for (line, error) in [
        ("hme", "there is no command \"hme\"; did you mean home?"),
        ("walk 1", "the following required arguments were not provided: <Z> (usage: walk X Z)"),
        (
            "walk NaN 0",
            "invalid value 'NaN' for '<X>': expected metres from -1024 to 1024 (usage: walk X Z)",
        ),
        ("equip law_rune", "Law rune cannot be worn"),
        ("cast 'oops", "a quote is not closed"),
        ("screenshot a.png", "a headless client has no window"),
    ] {
        game.say(ada, line);
        assert_eq!(game.expect(ada, line.split(' ').next().unwrap())["error"], error);
    }
    assert_eq!(game.operate("place ada 1000 1000")["error"], "that point is under water");
    assert_eq!(
        game.operate("give ada law_run 1")["error"],
        "unknown item \"law_run\"; did you mean law_rune?"
    );
    for line in [
        "give ada law_rune -1",
        "skill ada magic 0",
        "teleblock ada soon",
        "status",
        "status a\u{1b}[2Jb",
    ] {
        assert_eq!(game.operate(line)["ok"], false, "{line}");
    }
}
