use super::*;
use farstep_shared::teleport::Space;

#[test]
fn two_hundred_teleports_cancels_and_logouts_leave_the_first_counts() {
    let mut game =
        Game::with(&["spell.flight=150ms", "transition.fade_out=50ms", "transition.fade_in=50ms"]);
    let ada = rich(&mut game, "ada", TIDEWATCH);
    let round = |game: &mut Game| {
        game.begin(ada, "cast elderwood");
        game.op("cancel ada");
        game.step();
        game.begin(ada, "cast elderwood");
        game.log_out(ada);
        game.advance(5 * STEP);
        game.rejoin(ada);
        game.op("place ada 700 520");
        game.expect(ada, "released");
    };
    let counts = |game: &mut Game| {
        game.settle(ada);
        let (view, server) =
            (game.view(ada), game.server().query::<()>().iter(game.stage.server.world()).count());
        let world = game.world(ada);
        // Monsters wander in and out of sight.
        let entities = world.query_filtered::<(), Without<Identity>>().iter(world).count();
        (
            view["warm_points"].clone(),
            view["cells_loaded"].clone(),
            entities,
            world.resource::<Assets<Destination>>().len(),
            server,
        )
    };
    round(&mut game);
    let first = counts(&mut game);

    (0..200).for_each(|_| round(&mut game));

    assert_eq!(counts(&mut game), first);
}

#[test]
fn no_cell_is_rebuilt_as_the_warm_point_hands_over_to_the_player() {
    let mut game = Game::with(&QUICK);
    let ada = rich(&mut game, "ada", TIDEWATCH);
    for route in ROUTES {
        game.place(ada, TIDEWATCH);
        route(&mut game, ada);
        let started = game.world(ada).resource::<Cells>().started;

        game.settle(ada);

        assert_eq!(game.world(ada).resource::<Cells>().started, started);
    }
}

#[test]
fn a_reveal_is_finished_wherever_near_the_landing_the_player_has_stepped_aside_to() {
    let mut game = Game::with(&QUICK);
    let ada = rich(&mut game, "ada", ELDERWOOD);
    game.set_cell_time(ada, seconds(0.5));
    game.begin(ada, "cast tidewatch");

    game.expect(ada, "revealed");

    let cells = game.world(ada).resource::<Cells>();
    for angle in (0..360).map(|degrees| (degrees as f32).to_radians()) {
        let spot = TIDEWATCH + 3.0 * Vec2::from_angle(angle);
        assert_eq!(
            cells.missing_around(&Space::MAIN, Vec3::new(spot.x, 0.0, spot.y)),
            0,
            "at {spot}"
        );
    }
}
