use super::*;

fn quick() -> Game {
    Game::with(&["home.cast=2s"])
}

#[test]
fn a_cooldown_of_zero_is_none() {
    let mut game = Game::with(&["home.cast=1s", "home.cooldown=0s"]);
    let ada = game.join_at("ada", TIDEWATCH);
    for _ in 0..2 {
        game.begin(ada, "home");
        game.settle(ada);
    }
    assert_eq!(game.outcomes("home"), ["arrived", "arrived"]);
}

#[test]
fn a_blow_in_the_very_step_of_the_move_ends_the_cast() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH);
    game.begin(ada, "home");
    game.advance(seconds(2.0) - STEP);

    game.op("damage ada 1");

    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn home_can_be_bound_to_a_hearth_in_reach() {
    let mut game = quick();
    let ada = game.join_at("ada", TIDEWATCH - 10.0 * Vec2::X);
    game.say(ada, "bind");
    assert_eq!(game.expect(ada, "notice")["message"], "There is no hearth within reach.");

    game.place(ada, TIDEWATCH);
    game.op("damage ada 1");
    game.say(ada, "bind");
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "You can't bind your home while fighting or teleporting."
    );
    game.advance(seconds(6.0));
    game.say(ada, "bind");
    assert_eq!(game.expect(ada, "notice")["message"], "Your home is now Tidewatch.");

    game.restart();
    game.rejoin(ada);
    game.place(ada, ELDERWOOD);
    game.begin(ada, "home");
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_hearth_that_is_closed_or_gone_falls_back_to_haven() {
    let mut game = Game::with(&["home.cast=1s", "home.cooldown=0s"]);
    let ada = game.join_at("ada", FROSTPEAK);
    game.say(ada, "bind");
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "To make your home here you need: Warm clothing equipped."
    );
    game.op("give ada fur_cloak 1");
    game.say(ada, "equip fur_cloak");
    game.say(ada, "bind");
    game.expect(ada, "notice");
    let home_from_tidewatch = |game: &mut Game| {
        game.place(ada, TIDEWATCH);
        game.begin(ada, "home");
        game.settle(ada);
        game.place_of(ada)
    };
    assert_eq!(home_from_tidewatch(&mut game), FROSTPEAK);

    game.op("take ada fur_cloak 1");
    assert_eq!(home_from_tidewatch(&mut game), HOME);

    game.restart();
    game.disk.edit("ada", |record| record.sheet.home = Some("atlantis".into()));
    game.rejoin(ada);
    assert_eq!(home_from_tidewatch(&mut game), HOME);
}

#[test]
fn the_cooldown_survives_a_logout_and_a_restart_and_is_no_longer_than_before() {
    let mut game = Game::with(&["home.cast=1s"]);
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "home");
    game.settle(ada);
    let mut before = 30_000;
    for interruption in [Game::log_out, |game: &mut Game, _| game.restart()] {
        interruption(&mut game, ada);
        game.advance(ticks(1));
        game.rejoin(ada);

        let remaining = game.refusal(ada, "home")["remaining_ms"].as_u64().unwrap();
        assert!((20_000..before).contains(&remaining));
        before = remaining;
    }
}

/// Ada is at Tidewatch, in the cloak that her home in Frostpeak calls for.
fn at_home_in_frostpeak(game: &mut Game) -> Player {
    let ada = game.join_at("ada", FROSTPEAK);
    game.op("give ada fur_cloak 1");
    game.say(ada, "equip fur_cloak");
    game.say(ada, "bind");
    game.expect(ada, "notice");
    game.place(ada, TIDEWATCH);
    ada
}

#[test]
fn a_cast_that_would_now_lead_elsewhere_is_cancelled_with_a_notice_and_no_cooldown() {
    let mut game = quick();
    let ada = at_home_in_frostpeak(&mut game);
    game.begin(ada, "home");
    game.say(ada, "unequip fur_cloak");
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.outcomes("home"), ["cancelled"]);
    assert_eq!(game.op("status ada")["cooldown_ms"], 0);
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "To go home to Frostpeak you need: Warm clothing equipped. Your teleport would now lead somewhere else."
    );
}

#[test]
fn a_cast_that_passes_its_second_check_arrives() {
    let mut game = quick();
    let ada = at_home_in_frostpeak(&mut game);
    game.begin(ada, "home");
    game.say(ada, "unequip fur_cloak");
    game.advance(ticks(1));
    game.say(ada, "equip fur_cloak");
    game.settle(ada);
    game.assert_at(ada, FROSTPEAK);
}

#[test]
fn a_zone_that_appears_during_a_cast_is_named() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join_at("ada", SHRINE);
    game.begin(ada, "home");
    write(
        "zones/fen.toml",
        "name = 'The Fen'\nfrom = { x = -150, z = 80 }\nto = { x = -130, z = 99 }",
    );
    game.op("reload");
    assert_eq!(game.expect(ada, "notice")["message"], "You can't teleport from The Fen.");
    assert_eq!(game.outcomes("home"), ["cancelled"]);
}

#[test]
fn a_home_that_is_locked_or_gone_is_named_with_the_cause() {
    let mut game = Game::with(&["home.cast=1s", "home.cooldown=0s"]);
    let ada = at_home_in_frostpeak(&mut game);
    game.say(ada, "unequip fur_cloak");
    game.say(ada, "home");
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "To go home to Frostpeak you need: Warm clothing equipped. Home leads to Central Haven instead."
    );
    game.settle(ada);
    game.assert_at(ada, HOME);

    game.restart();
    game.disk.edit("ada", |record| record.sheet.home = Some("old_atlantis".into()));
    game.rejoin(ada);
    game.say(ada, "home");
    assert_eq!(
        game.expect(ada, "notice")["message"],
        "Your hearth at Old atlantis is gone. Home leads to Central Haven instead."
    );
}

#[test]
fn of_two_hearths_in_reach_the_nearer_is_bound() {
    let (mut game, write) = Game::editable(&[]);
    let ada = game.join("ada");
    for (id, z) in [("a_north", 87), ("b_south", 93)] {
        let points = format!("at = {{ x = -137, z = {z} }}\narrival = {{ x = -135, z = {z} }}");
        write(&format!("hearths/{id}.toml"), &format!("name = '{id}'\n{points}"));
    }
    game.op("reload");
    for (z, nearer) in [(90.5, "b_south"), (89.5, "a_north")] {
        game.place(ada, Vec2::new(-137.0, z));
        game.say(ada, "bind");
        game.expect(ada, "notice");
        assert_eq!(game.op("status ada")["home"], nearer);
    }
}
