use super::*;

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
            assert_eq!(game.get::<Health>(ada), Health::new(30));
            game.phase(ada).is_none()
        });

        assert_eq!(game.now() - moved, if silent { seconds(11.0) } else { seconds(8.0) + STEP });
        game.until("a bite", |game| game.get::<Health>(ada).current < 30);
    }
}
