use super::*;

#[test]
fn shown_and_enforced_agree_whatever_the_clocks_say() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    // A client reads no time of day, only its own running time, so that is what is put out.
    game.world(ada).resource_mut::<Time<Real>>().advance_by(seconds(27.0 * 60.0));
    game.begin(ada, "home");
    game.expect(ada, "teleported");

    for _ in 0..2 {
        game.clock.fetch_sub(24 * 3_600_000, Ordering::Relaxed);
        game.advance(seconds(1.0));
        let enforced = game.op("status ada")["cooldown_ms"].as_u64().unwrap();
        assert!((20_000..30_000).contains(&enforced), "{enforced}");
        assert_eq!(game.view(ada)["cooldown_ms"], enforced);
        game.restart();
        game.rejoin(ada);
    }
}

#[test]
fn is_not_started_by_walking_out_of_a_cast() {
    let mut game = Game::new();
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "home");

    game.say(ada, "walk -138 90");
    game.say(ada, "home");
    game.advance(ticks(1));

    assert_eq!(game.events(ada), ["teleport_started", "teleport_cancelled", "teleport_started"]);
    assert_eq!(game.phase(ada), Some(Phase::Casting));
}
