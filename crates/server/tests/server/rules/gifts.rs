use super::*;

fn two() -> (Game, Player, Player) {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", SHRINE + Vec2::X * 3.0));
    (game, ada, bob)
}

fn offer(game: &mut Game, ada: Player, bob: Player) {
    game.say(ada, "hand bob law_rune 5");
    assert_eq!(game.expect(bob, "offer")["kind"], "gift");
}

fn saved(game: &Game) -> [u32; 2] {
    ["ada", "bob"].map(|name| game.disk.edit(name, |record| record.sheet.count("law_rune")))
}

fn held(game: &mut Game, players: [Player; 2]) -> [u32; 2] {
    players.map(|player| game.count(player, "law_rune"))
}

#[test]
fn a_stack_changes_hands_on_a_yes_and_in_both_saves_at_once() {
    let (mut game, ada, bob) = two();
    offer(&mut game, ada, bob);
    assert_eq!(held(&mut game, [ada, bob]), [20, 20]);
    game.say(bob, "accept ada");
    game.until("the gift", |game| {
        assert!([[20, 20], [15, 25]].contains(&saved(game)));
        game.count(bob, "law_rune") == 25
    });
    assert_eq!((held(&mut game, [ada, bob]), saved(&game)), ([15, 25], [15, 25]));
    assert_eq!(game.expect(ada, "notice")["message"], "You hand bob 5 × Law rune.");
    assert_eq!(game.expect(bob, "notice")["message"], "ada hands you 5 × Law rune.");
    assert_eq!(game.notice(bob, "accept ada"), "You have accepted ada's offer already.");
    assert_eq!(game.journal.iter().filter(|(_, line)| line["event"] == "gift").count(), 1);
    game.advance(seconds(2.0));
    assert_eq!(saved(&game), [15, 25]);
}

#[test]
fn a_bad_gift_gets_an_answer_at_the_offer_or_at_the_yes_and_moves_nothing() {
    let (mut game, ada, bob) = two();
    game.join_at("cy", SHRINE + Vec2::X * 4.5);
    for (line, answer) in [
        ("hand bob law_rune 0", "Hand over at least one."),
        ("hand bob law_rune 21", "You do not have 21 × Law rune."),
        ("hand bob unicorn 1", "There is no such item."),
        ("hand ada law_rune 1", "That is you. Name another player."),
        ("hand nobody law_rune 1", "There is no player called nobody."),
        ("hand cy law_rune 1", "cy is too far away. Stand within 4 m of each other."),
    ] {
        assert_eq!(game.notice(ada, line), answer);
    }
    offer(&mut game, ada, bob);
    game.place(ada, TIDEWATCH);
    assert!(game.notice(bob, "accept ada").starts_with("ada is too far away."));
    game.place(ada, SHRINE);
    game.op("take ada law_rune 16");
    assert_eq!(game.notice(bob, "accept ada"), "ada no longer has 5 × Law rune.");
    game.op("give ada law_rune 16");
    game.op(&format!("give bob law_rune {}", u32::MAX - 24));
    assert_eq!(game.notice(bob, "accept ada"), "You have no room for 5 × Law rune.");
    assert_eq!(held(&mut game, [ada, bob]), [20, u32::MAX - 4]);
}

/// The disk fills at the Yes, so the server does not know yet.
fn accept_on_a_full_disk() -> (Game, Player, Player) {
    let (mut game, ada, bob) = two();
    offer(&mut game, ada, bob);
    game.advance(seconds(2.0));
    game.disk.set_full(true);
    game.say(bob, "accept ada");
    game.advance(seconds(2.0));
    assert_eq!((held(&mut game, [ada, bob]), saved(&game)), ([15, 20], [20, 20]));
    (game, ada, bob)
}

#[test]
fn a_gift_counts_only_once_it_is_written_and_no_other_is_taken_meanwhile() {
    let (mut game, ada, bob) = accept_on_a_full_disk();
    assert_eq!(
        game.notice(ada, "hand bob law_rune 1"),
        "Nothing can be handed over while saving fails. Try again later."
    );
    game.log_out(bob);
    game.advance(ticks(1));
    game.rejoin(bob);
    assert_eq!(held(&mut game, [ada, bob]), [15, 20]);
    game.disk.set_full(false);
    game.advance(seconds(2.0));
    assert_eq!((held(&mut game, [ada, bob]), saved(&game)), ([15, 25], [15, 25]));
}

#[test]
fn an_unwritten_gift_is_undone_whole_by_a_crash_and_made_whole_by_a_stop() {
    let endings: [(fn(&mut Game), _); 2] = [(Game::crash, [20, 20]), (Game::restart, [15, 25])];
    for (end, expected) in endings {
        let (mut game, ..) = accept_on_a_full_disk();
        end(&mut game);
        assert_eq!(saved(&game), expected);
    }
}
