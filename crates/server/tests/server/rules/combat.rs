use super::*;

#[test]
fn a_monster_fights_back_gives_experience_and_drops_runes() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WISPS);
    let before = game.get::<Sheet>(ada);

    hunt(&mut game, ada);

    assert!(game.get::<Health>(ada).current < 30);
    assert_eq!(game.refusal(ada, "home")["reason"], "in_combat");
    assert_eq!(game.get::<Sheet>(ada).skills["magic"].0 - before.skills["magic"].0, 12 * 5);
    (0..3).for_each(|_| hunt(&mut game, ada));
    assert!(game.count(ada, "air_rune") > 60);
}

#[test]
fn a_wraith_teleblocks_for_a_minute_and_death_ends_that() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WRAITHS);

    game.until("a teleblock", |game| !game.get::<Afflictions>(ada).teleblock.is_zero());
    assert_eq!(game.get::<Afflictions>(ada).teleblock, seconds(60.0));
    assert_eq!(game.refusal(ada, "cast tidewatch")["reason"], "teleblocked");
    let sheet = game.get::<Sheet>(ada);

    assert_eq!(game.expect(ada, "teleported")["route"], "respawn");
    game.settle(ada);
    game.assert_at(ada, SHRINE);
    assert_eq!((game.get::<Afflictions>(ada), game.get::<Health>(ada).current), (default(), 30));
    assert_eq!(game.get::<Sheet>(ada), sheet, "death costs nothing but the trip");
}

#[test]
fn no_monster_chases_to_within_forty_metres_of_a_town() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WOLVES);
    game.until("a bite", |game| game.get::<Health>(ada).current < 30);

    game.say(ada, "walk -660 560");

    for _ in 0..600 {
        game.step();
        let monsters = in_sight(&mut game, ada, is_live_monster);
        assert!(monsters.iter().all(|(_, body)| body.position.xz().distance(ELDERWOOD) > 43.0));
    }
    game.assert_at(ada, ELDERWOOD);
}

/// Five minutes against the weakest monster, carried forward.
#[test]
fn magic_40_takes_about_fifteen_minutes_and_58_under_an_hour() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WISPS);
    let (start, before) = (game.now(), game.get::<Sheet>(ada).skills["magic"].0);

    while game.now() - start < seconds(300.0) {
        if game.view(ada)["health"].as_u64() < Some(8) {
            game.advance(seconds(25.0));
        }
        hunt(&mut game, ada);
    }

    let per_minute = (game.get::<Sheet>(ada).skills["magic"].0 - before) as f32 * 60.0
        / (game.now() - start).as_secs_f32();
    let [to_40, to_58] =
        [40, 58].map(|level| (Level(level).threshold().0 - before) as f32 / per_minute);
    assert!((12.0..18.0).contains(&to_40) && to_58 < 60.0, "{to_40} and {to_58} minutes");
}

#[test]
fn no_blow_or_aggro_follows_an_escape_by_spell() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WOLVES);
    game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    game.say(ada, "attack");

    // Elderwood is near enough for the wolves to have followed.
    game.begin(ada, "cast elderwood");
    game.until("the move", |game| game.place_of(ada) == ELDERWOOD);
    let (health, experience) = (game.get::<Health>(ada).current, game.get::<Sheet>(ada).skills);

    game.advance(seconds(6.0));
    assert!(game.get::<Health>(ada).current >= health && !game.get::<Afflictions>(ada).in_combat());
    assert_eq!(game.get::<Sheet>(ada).skills, experience);
    game.assert_at(ada, ELDERWOOD);
}

#[test]
fn a_field_of_loot_hides_no_monster() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WISPS - 25.0);
    let (here, monsters) =
        (game.get::<Transform>(ada), in_sight(&mut game, ada, is_live_monster).len());
    for _ in 0..60 {
        game.server().spawn((Identity::Loot("law_rune".into(), 1), Body::default(), here));
    }
    game.advance(ticks(1));
    assert!(monsters > 0 && in_sight(&mut game, ada, is_live_monster).len() >= monsters);
    assert_eq!(in_sight(&mut game, ada, is_loot).len(), 24);
}
