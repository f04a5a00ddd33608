use farstep_shared::{
    game::blink::BLINK,
    teleport::{Cooldowns, Journey},
};

use super::*;

const MEADOW: Vec2 = Vec2::new(0.0, 20.0);

fn blink(game: &mut Game, player: Player, towards: Vec2) {
    game.forget_events(player);
    game.say(player, &format!("blink {} {}", towards.x, towards.y));
    assert_eq!(game.expect(player, "teleported")["route"], "blink");
    game.advance(2 * STEP);
}

#[test]
fn it_goes_ten_metres_at_most_for_nothing_and_once_in_eight_seconds() {
    let mut game = Game::new();
    let ada = game.join_at("ada", MEADOW);
    let (sheet, jumps) = (game.get::<Sheet>(ada), game.get::<Body>(ada).jumps);

    blink(&mut game, ada, Vec2::new(0.0, 900.0));

    game.assert_at(ada, MEADOW + Vec2::Y * 10.0);
    assert!(game.character(ada).unwrap().get::<Journey>().is_none(), "nothing protects it");
    assert_eq!(game.refusal(ada, "blink 0 0")["reason"], "cooldown");
    game.advance(seconds(8.0));
    blink(&mut game, ada, MEADOW + Vec2::Y * 7.0);
    game.assert_at(ada, MEADOW + Vec2::Y * 7.0);
    game.advance(ticks(1));
    assert_eq!((game.get::<Sheet>(ada), game.get::<Body>(ada).jumps), (sheet, jumps));
}

#[test]
fn it_stops_at_a_wall_and_at_water_and_one_that_goes_nowhere_spends_nothing() {
    let mut game = Game::new();
    let ada = game.join_as_delver("ada");
    for (from, towards, limit) in
        [([109.0, 44.0], [109.0, 20.0], 38.0), ([37.0, 8.0], [37.0, -20.0], 2.0)]
    {
        game.place_in(ada, "undercroft", from.into());
        let copy = game.copy_of(ada);
        blink(&mut game, ada, towards.into());
        assert!((limit..limit + 0.8).contains(&game.place_of(ada).y) && game.copy_of(ada) == copy);
        game.advance(seconds(8.0));
        for point in [
            format!("{} {}", towards[0], towards[1]),
            "NaN 3".into(),
            "inf inf".into(),
            "3e38 -3e38".into(),
        ] {
            assert_eq!(
                game.refusal(ada, &format!("blink {point}"))["reason"],
                "no_room",
                "{point}"
            );
        }
        assert!(game.get::<Cooldowns>(ada).remaining(&BLINK).is_zero());
    }
}

#[test]
fn a_fight_goes_on_after_it_and_a_teleblock_stops_it_where_a_zone_does_not() {
    let mut game = Game::new();
    let ada = game.join_at("ada", Vec2::new(0.0, -660.0));
    blink(&mut game, ada, Vec2::new(0.0, -655.0));

    game.place(ada, WISPS);
    game.advance(seconds(8.0));
    game.say(ada, "attack");
    game.until("the fight", |game| game.get::<Afflictions>(ada).in_combat());
    let (here, experience) = (game.place_of(ada), game.get::<Sheet>(ada).skills["magic"]);
    blink(&mut game, ada, here + 2.0);
    game.until("the next blow", |game| game.get::<Sheet>(ada).skills["magic"] > experience);

    game.advance(seconds(8.0));
    game.op("teleblock ada 5s");
    assert_eq!(game.refusal(ada, "blink 0 0")["reason"], "teleblocked");
}

#[test]
fn the_crown_halves_its_cooldown_and_the_amulet_halves_homes_cast() {
    let mut game = Game::new();
    let ada = game.join_at("ada", MEADOW);
    for item in ["regents_crown", "dawn_amulet"] {
        game.op(&format!("give ada {item} 1"));
        game.say(ada, &format!("equip {item}"));
    }
    blink(&mut game, ada, Vec2::ZERO);
    let left = game.get::<Cooldowns>(ada).remaining(&BLINK);
    assert!((seconds(3.6)..=seconds(4.0)).contains(&left), "{left:?}");

    game.begin(ada, "home");
    assert_eq!(game.get::<Journey>(ada).route().cast, seconds(5.0));
    game.advance(ticks(1));
    let attire = game.get::<Body>(ada).attire;
    assert!(attire.has_crown && attire.has_amulet && !attire.has_cloak);
}
