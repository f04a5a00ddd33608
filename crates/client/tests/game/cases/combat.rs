use super::*;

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
fn a_slow_client_is_unharmed_until_the_reveal_and_a_silent_one_gets_no_lasting_shield() {
    for silent in [false, true] {
        let mut game = Game::new();
        let ada = game.join("ada");
        game.set_cell_time(ada, seconds(if silent { 0.0 } else { 8.0 }));
        game.weather(ada).downlink_blocked = silent;
        game.op("place ada -735 545");
        let moved = game.now();

        game.until("the protection to end", |game| {
            assert_eq!(game.get::<Health>(ada), Health::PLAYER);
            game.phase(ada).is_none()
        });

        assert_eq!(game.now() - moved, if silent { seconds(11.0) } else { seconds(8.0) + STEP });
        game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    }
}
