use farstep_shared::game::character::{Afflictions, Health};

use crate::harness::*;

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
    // Where they roam, but with none near enough to bite first.
    game.op("place ada -726 545");
    game.expect(ada, "revealed");

    game.begin(ada, "home");

    assert_eq!(game.expect(ada, "teleport_cancelled")["reason"], "in_combat");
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
