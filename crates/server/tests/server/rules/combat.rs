use farstep_shared::game::{character::Swing, fighting::Attack};

use super::*;

#[test]
fn a_monster_fights_back_gives_experience_and_drops_runes() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WISPS);
    let before = game.get::<Sheet>(ada);

    hunt(&mut game, ada);

    assert!(game.get::<Health>(ada).current < 30);
    assert_eq!(game.refusal(ada, "home")["reason"], "in_combat");
    assert_eq!(game.get::<Sheet>(ada).skills["magic"].0 - before.skills["magic"].0, 12 * 4);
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
    // She has struck back, and learned from it.
    let after = game.get::<Sheet>(ada);
    assert!(after.skills["magic"] > sheet.skills["magic"]);
    assert_eq!(
        Sheet { skills: sheet.skills.clone(), ..after },
        sheet,
        "death costs nothing but the trip"
    );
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

#[test]
fn a_fireball_strikes_from_afar_and_then_cools_down() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WISPS - 20.0);
    game.say(ada, "fireball");
    game.until("the blow", |game| game.get::<Afflictions>(ada).in_combat());
    let (first, magic) = (game.get::<Swing>(ada), game.get::<Sheet>(ada).skills["magic"]);
    assert!(first.attack() == Attack::Fireball && first.metres() > 15.0, "{first:?}");
    assert!((32..=40).contains(&(magic.0 - Level(31).threshold().0)), "it does 8 to 10");

    game.say(ada, "fireball");
    game.until("the next", |game| game.get::<Swing>(ada) != first);
    assert_eq!(game.get::<Swing>(ada).attack(), Attack::Plain);
}

/// The camp that lies beside the road to Elderwood.
const ROADSIDE_WOLVES: Vec2 = Vec2::new(-652.0, 484.0);

#[test]
fn health_grows_with_magic_and_wolves_leave_a_master_alone() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.op("damage ada 5");
    game.op("skill ada magic 70");
    assert_eq!(game.get::<Health>(ada), Health { current: 103, full: 108 });
    game.restart();
    game.rejoin(ada);
    assert!(game.get::<Health>(ada).current >= 103);

    game.place(ada, ROADSIDE_WOLVES);
    game.advance(seconds(60.0));
    assert_eq!(game.get::<Health>(ada), Health::new(108));
    game.op("skill ada magic 1");
    assert_eq!(game.get::<Health>(ada), Health::new(30));
}

#[test]
fn one_who_runs_does_not_turn_to_strike_back() {
    let mut game = Game::new();
    let ada = game.join_at("ada", WOLVES);
    game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    game.say(ada, "walk -660 560");
    game.until("the town", |game| game.place_of(ada).distance(ELDERWOOD) < 0.1);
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
