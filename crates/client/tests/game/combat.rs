use bevy::prelude::*;
use farstep_shared::game::{
    character::{Body, Health, Identity},
    net::Afflictions,
    sheet::Sheet,
    skills::Level,
};

use crate::harness::*;

pub const WISPS: Vec2 = Vec2::new(92.0, 66.0);
pub const WOLVES: Vec2 = Vec2::new(-735.0, 545.0);
const WRAITHS: Vec2 = Vec2::new(-42.0, -690.0);

/// What the player's client is shown, nearest first.
pub fn in_sight(
    game: &mut Game,
    player: Player,
    wanted: fn(&Identity, &Body) -> bool,
) -> Vec<(Identity, Body)> {
    let here = game.place_of(player);
    let world = game.world(player);
    let mut bodies = world.query::<(&Identity, &Body)>();
    let found = bodies.iter(world).filter(|(identity, body)| wanted(identity, body));
    let mut found: Vec<_> = found.map(|(identity, body)| (identity.clone(), *body)).collect();
    found.sort_by(|a, b| {
        a.1.position.xz().distance(here).total_cmp(&b.1.position.xz().distance(here))
    });
    found
}

pub fn is_live_monster(identity: &Identity, body: &Body) -> bool {
    matches!(identity, Identity::Monster(..)) && !body.health.is_dead()
}

pub fn is_loot(identity: &Identity, _: &Body) -> bool {
    matches!(identity, Identity::Loot(..))
}

/// Fights the nearest monster until it or the player falls, then picks up what lies near.
pub fn hunt(game: &mut Game, player: Player) {
    game.until("a monster", |game| !in_sight(game, player, is_live_monster).is_empty());
    let (prey, _) = in_sight(game, player, is_live_monster).remove(0);
    game.say(player, "attack");
    let give_up = game.now() + seconds(25.0);
    game.until("the kill", |game| {
        game.now() > give_up
            || in_sight(game, player, is_live_monster).iter().all(|(identity, _)| *identity != prey)
    });
    let here = game.place_of(player);
    if let Some((_, pile)) = in_sight(game, player, is_loot)
        .first()
        .filter(|(_, pile)| pile.position.xz().distance(here) < 12.0)
    {
        game.say(player, &format!("walk {} {}", pile.position.x, pile.position.z));
        game.advance(seconds(0.3 + pile.position.xz().distance(here) / 6.0));
    }
}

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
fn combat_lasts_six_seconds_and_then_wounds_heal() {
    let mut game = Game::new();
    let ada = game.join("ada");
    game.op("damage ada 5");

    game.advance(seconds(6.0) - STEP);
    assert!(game.get::<Afflictions>(ada).in_combat() && game.view(ada)["in_combat"] == true);
    assert_eq!(game.get::<Health>(ada).current, 25);
    game.step();
    assert!(!game.get::<Afflictions>(ada).in_combat() && game.view(ada)["in_combat"] == false);

    game.advance(seconds(7.0));
    assert_eq!(game.view(ada)["health"], 30);
}

#[test]
fn a_wolf_interrupts_a_home_cast() {
    let mut game = Game::with(&["home.cast=60s"]);
    let ada = game.join("ada");
    // At the edge of their range, so that none is near enough to bite first.
    game.op("place ada -719 545");
    game.expect(ada, "revealed");

    game.begin(ada, "home");

    assert_eq!(game.expect(ada, "teleport_cancelled")["reason"], "in_combat");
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
fn the_dead_lie_two_seconds_and_the_black_lasts_two_more() {
    let mut game = Game::new();
    let ada = game.join_at("ada", TIDEWATCH);
    game.op("kill ada");
    let died = game.now();

    game.advance(seconds(2.0));
    let view = game.view(ada);
    assert_eq!(
        (&view["pose"], &view["cover"], &view["input_locked"]),
        (&"dead".into(), &0.0.into(), &true.into())
    );

    assert_eq!(game.expect_at(ada, "covered").0 - died, seconds(2.4));
    assert_eq!(game.expect_at(ada, "revealed").0 - died, seconds(4.4));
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
