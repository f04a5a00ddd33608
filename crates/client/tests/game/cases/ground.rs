use super::*;

#[test]
fn arriving_on_slow_cells_holds_the_height_and_the_black() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.set_cell_time(ada, seconds(3.0));
    game.begin(ada, "cast elderwood");
    let started = game.now();
    game.expect(ada, "teleported");

    game.until("the reveal", |game| {
        assert_eq!(
            (game.view(ada)["position"][1].as_f64(), game.get::<Transform>(ada).translation.y),
            (Some(13.0), 13.0)
        );
        game.view(ada)["cover"] != 1.0
    });

    assert_eq!(game.expect_at(ada, "revealed").0 - started, seconds(3.0));
}

#[test]
fn no_velocity_or_fall_carries_from_frostpeak_to_tidewatch() {
    let mut game = Game::new();
    let ada = game.join_at("ada", FROSTPEAK);
    game.world(ada).trigger(GiveOrder(Order::Steer(Vec2::Y)));
    game.advance(ticks(1));

    game.begin(ada, "cast tidewatch");
    game.settle(ada);
    game.advance(seconds(2.0));

    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.get::<Health>(ada), Health::new(30));
}

#[test]
fn a_blocked_arrival_point_gives_a_free_spot_on_the_same_side_of_the_wall() {
    let mut game = Game::new();
    let (ada, _bob) = (game.join("ada"), game.join_at("bob", TIDEWATCH));
    game.place(ada, TIDEWATCH);
    game.assert_at(ada, TIDEWATCH);

    // The wall at The Hollow's gate is a metre thick, along z = -622.
    for (inside, side) in [(-621.7, 1.0), (-622.3, -1.0)] {
        game.place(ada, Vec2::new(15.0, inside));
        let landed = game.place_of(ada);
        assert!(
            landed.distance(Vec2::new(15.0, inside)) < 1.0 && (landed.y + 622.0) * side > 0.85,
            "{landed}"
        );
    }
}
