use super::*;

/// Ada has offered Bob five runes, and each has twenty.
fn offered() -> (Game, Player, Player) {
    let mut game = two_worlds(&[]);
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", SHRINE + Vec2::X));
    game.say(ada, "hand bob law_rune 5");
    assert_eq!(game.expect(bob, "offer")["gift"]["count"], 5);
    game.advance(seconds(1.0));
    (game, ada, bob)
}

fn saved(game: &Game) -> [u32; 2] {
    ["ada", "bob"]
        .map(|name| game.database().saved(name).record.as_ref().unwrap().sheet.count("law_rune"))
}

#[test]
fn nothing_is_handed_to_another_world_or_while_the_database_is_away() {
    let (mut game, ada, bob) = offered();
    game.at("west").join("cy");
    assert!(game.notice(ada, "hand cy law_rune 1").starts_with("cy is too far away."));
    game.host("east").wiring.faults().is_cut = true;
    game.advance(seconds(2.0));
    assert!(game.notice(bob, "accept ada").starts_with("Nothing can be handed over"));
    game.host("east").wiring.faults().is_cut = false;
    game.advance(seconds(1.0));
    assert_eq!(game.notice(bob, "accept ada"), "ada hands you 5 × Law rune.");
    assert_eq!(saved(&game), [15, 25]);
}

/// The world is cut off at the Yes, and one of the two logs in elsewhere. The first try may have been written unheard.
#[test]
fn a_world_that_is_cut_off_and_loses_one_of_the_two_neither_doubles_a_gift_nor_loses_it() {
    for (leaver, was_written) in [(0, false), (1, false), (0, true), (1, true)] {
        let (mut game, ada, bob) = offered();
        let players = [ada, bob];
        game.host("east").wiring.faults().holds_next_save = true;
        game.say(bob, "accept ada");
        game.until("the save", |game| !game.host("east").wiring.faults().late.is_empty());
        game.host("east").wiring.faults().is_cut = true;
        if was_written {
            game.host("east").wiring.faults().late[0].0 = Duration::ZERO;
        }
        game.advance(LEASE + seconds(2.0));
        assert_eq!(players.map(|it| game.count(it, "law_rune")), [15, 20]);

        game.at("west").join(["ada", "bob"][leaver]);
        game.host("east").wiring.faults().is_cut = false;
        game.advance(seconds(3.0));
        let expected = if was_written { [15, 25] } else { [20, 20] };
        assert_eq!(
            (players.map(|it| game.count(it, "law_rune")), saved(&game)),
            (expected, expected)
        );
        assert_eq!(game.world_of(players[1 - leaver]), Some("east"), "the other plays on");
    }
}
