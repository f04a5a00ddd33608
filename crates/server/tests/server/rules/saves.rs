use super::*;

#[test]
fn a_new_character_can_try_every_route() {
    let mut game = Game::new();
    game.join("ada");

    let status = game.op("status ada");

    assert_eq!(point(&status["position"]), GROVE);
    assert_eq!((&status["health"], &status["skills"]["magic"]), (&30.into(), &31.into()));
    let items = serde_json::json!({ "wolf_pup": 1, "law_rune": 20, "air_rune": 60, "water_rune": 20, "earth_rune": 20, "fire_rune": 20 });
    assert_eq!(status["items"], items);
}

#[test]
fn everything_survives_a_restart_and_a_teleblock_waits_offline() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    for line in ["give ada fur_cloak 1", "skill ada magic 50", "quest ada keepers_errand"] {
        game.op(line);
    }
    game.say(ada, "equip fur_cloak");
    game.say(ada, "bind");
    game.expect(ada, "notice");
    game.op("damage ada 7");
    game.op("teleblock ada 40s");
    let sheet = game.get::<Sheet>(ada);

    game.restart();
    game.advance(seconds(20.0));

    let status = game.op("status ada");
    assert_eq!(
        (&status["online"], &status["health"], &status["teleblock_ms"]),
        (&false.into(), &(68 - 7).into(), &40_000.into())
    );
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.get::<Sheet>(ada), sheet);
    assert!(sheet.home.is_some() && sheet.equipped.len() == 1);
}

#[test]
fn a_crash_never_splits_a_payment_from_its_arrival() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.op("give ada law_rune 30");
    game.op("give ada air_rune 90");
    game.op("give ada fire_rune 30");
    let mut outcomes = Vec::new();
    for steps in 0..40 {
        game.place(ada, ELDERWOOD);
        let before = game.get::<Sheet>(ada);
        game.say(ada, "cast tidewatch");
        game.advance(steps * STEP);

        game.crash();

        game.rejoin(ada);
        game.settle(ada);
        let after = game.get::<Sheet>(ada);
        let (spent, gained) = (
            before.count("law_rune") - after.count("law_rune"),
            after.skills["magic"].0 - before.skills["magic"].0,
        );
        outcomes.push((game.place_of(ada), spent, gained));
    }
    outcomes.dedup();
    assert_eq!(outcomes, [(ELDERWOOD, 0, 0), (TIDEWATCH, 1, 35)]);
}

#[test]
fn a_cancellation_and_a_death_are_saved_at_once() {
    for (mishap, place) in
        [("teleblock ada 1s", ELDERWOOD), ("cancel ada", ELDERWOOD), ("kill ada", SHRINE)]
    {
        let mut game = Game::new();
        let ada = game.join_at("ada", ELDERWOOD);
        game.begin(ada, "cast tidewatch");
        game.op(mishap);
        game.step();

        game.crash();

        game.rejoin(ada);
        game.assert_at(ada, place);
        assert_eq!((game.count(ada, "law_rune"), game.get::<Health>(ada).current), (19, 30));
    }
}

#[test]
fn a_crash_loses_less_than_a_second_of_walking() {
    let mut game = Game::new();
    let ada = game.join_at("ada", HOME);
    game.say(ada, "walk 0 45");
    game.advance(seconds(4.0));
    let reached = game.place_of(ada);

    game.crash();

    let saved = point(&game.op("status ada")["position"]);
    assert!(reached.length() > 20.0 && saved.distance(reached) < 6.0, "{saved} against {reached}");
}

#[test]
fn nothing_is_dropped_while_the_disk_is_full() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.disk.set_full(true);
    game.begin(ada, "cast tidewatch");
    game.log_out(ada);
    game.advance(seconds(5.0));
    assert_eq!(game.disk.edit("ada", |record| record.sheet.count("law_rune")), 20);

    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    game.log_out(ada);
    game.advance(ticks(1));

    game.disk.set_full(false);
    game.step();
    game.crash();
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.count(ada, "law_rune"), 19);
}

#[test]
fn a_save_keeps_what_the_content_no_longer_has() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.restart();
    let sheet = game.disk.edit("ada", |record| {
        record.sheet.give(&"moon_boots".into(), 2);
        record.sheet.equipped.insert("moon_boots".into());
        record.sheet.skills.insert("juggling".into(), default());
        record.sheet.clone()
    });

    game.rejoin(ada);
    game.restart();

    assert_eq!(game.disk.edit("ada", |record| record.sheet.clone()), sheet);
}

#[test]
fn a_saved_position_that_cannot_be_stood_on_moves_to_safe_ground() {
    let mut game = Game::new();
    let ada = game.join("ada");
    let (well, sea) = (Vec3::new(8.0, 9.0, -6.0), Vec3::new(1010.0, 0.0, 1010.0));
    for (saved, near, within) in [
        (well, well.xz(), 2.0),
        (sea, HOME, 0.01),
        (Vec3::NAN, HOME, 0.01),
        (Vec3::splat(1e30), HOME, 0.01),
    ] {
        game.restart();
        game.disk.edit("ada", |record| record.stance.position = saved);

        game.rejoin(ada);

        let position = game.get::<Transform>(ada).translation;
        assert!(
            position.xz().distance(near) <= within
                && CONTENT.grounds.island().footing(position).is_ok(),
            "{saved}: {position}"
        );
    }
}

#[test]
fn an_operator_can_edit_a_character_that_is_offline() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.log_out(ada);
    game.advance(ticks(1));
    let journal = game.journal.len();

    game.op("give ADA sun_sigil 1");
    game.op("place ada 700 520");
    assert_eq!(game.operate("kill ada")["ok"], false);
    assert_eq!(game.operate("status nobody")["error"], "there is no character nobody");

    assert!(game.journal[journal..].iter().all(|(_, event)| event["event"] == "teleport"));
    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.count(ada, "sun_sigil"), 1);
}

#[test]
fn the_dead_who_log_out_come_back_alive_and_unblocked() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.op("teleblock ada 60s");
    game.op("kill ada");

    game.log_out(ada);
    game.until("ada to leave", |game| game.character(ada).is_none());

    game.rejoin(ada);
    game.assert_at(ada, SHRINE);
    assert_eq!((game.get::<Health>(ada).current, game.get::<Afflictions>(ada)), (30, default()));
}
