use super::*;

#[test]
fn props_and_water_block_a_straight_walk() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let cottage_front = 23.5 - 2.5;
    for (from, limit) in [(Vec2::new(15.0, 0.0), cottage_front), (Vec2::new(712.0, 524.0), 720.0)] {
        game.place(ada, from);
        game.force_walk(ada, from + 20.0 * Vec2::X);
        game.advance(seconds(4.0));
        let reached = game.place_of(ada).x;
        assert!((limit - 4.0..limit).contains(&reached), "stopped at {reached}");
    }
}

#[test]
fn all_that_a_player_sends_acts_in_the_order_sent_whatever_the_network_does() {
    let orders = [(["home", "bind"], None), (["bind", "home"], Some("tidewatch"))];
    for ((lines, home), weather) in orders.into_iter().flat_map(|it| (0..6).map(move |n| (it, n))) {
        let mut game = Game::new();
        let ada = game.join_at("ada", TIDEWATCH);
        game.weather(ada).jitter = seconds(0.1) * weather;
        lines.into_iter().for_each(|line| game.say(ada, line));
        game.advance(seconds(2.0));
        assert_eq!(game.phase(ada), Some(Phase::Casting));
        assert_eq!(game.op("status ada")["home"].as_str(), home, "{lines:?}");
    }
}

#[test]
fn a_flight_that_an_operator_begins_and_cancels_in_one_step_has_still_stopped_the_walk() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.say(ada, "walk -125 90");
    game.advance(ticks(1));
    let stopped_at = game.place_of(ada);
    game.submit("send ada tidewatch");
    game.op("cancel ada");
    game.advance(seconds(2.0));
    assert_ne!(stopped_at, SHRINE);
    game.assert_at(ada, stopped_at);
}
