use super::*;

#[test]
fn nothing_fires_on_the_line_across_the_hollow_or_across_loot() {
    let mut game = Game::with(&QUICK);
    let ada = game.join_at("ada", Vec2::new(0.0, -800.0));
    game.begin(ada, "home");
    game.settle(ada);
    game.assert_at(ada, HOME);
    assert_eq!((game.get::<Afflictions>(ada), game.outcomes("home")), (default(), vec!["arrived"]));

    let hunter = game.join_at("hunter", WISPS);
    let out_of_reach =
        |game: &mut Game| in_sight(game, hunter, is_loot).pop().map(|(_, pile)| pile.position.xz());
    while out_of_reach(&mut game).is_none() {
        assert!(
            game.now() < seconds(200.0) && !in_sight(&mut game, hunter, is_live_monster).is_empty()
        );
        game.say(hunter, "attack");
        game.advance(seconds(7.0));
    }
    let pile = out_of_reach(&mut game).unwrap();
    game.place(ada, pile * 1.2);
    let sheet = game.get::<Sheet>(ada);
    game.begin(ada, "home");
    game.settle(ada);

    assert_eq!((game.get::<Sheet>(ada), out_of_reach(&mut game)), (sheet, Some(pile)));
}
