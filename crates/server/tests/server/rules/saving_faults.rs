//! A disk or a clock that goes wrong under a server.

use std::sync::atomic::Ordering;

use super::*;

const MONTH_MS: u64 = 30 * 24 * 3_600_000;

#[test]
fn a_wrong_clock_ends_no_sanction_once_it_is_mended() {
    let looks: [fn(&mut Game, Player); 4] = [
        |game, _| _ = game.op("status ada"),
        |game, _| _ = game.op("network spirit_tree ada"),
        |game, _| _ = game.op_error("kill ada"),
        |game, ada| _ = game.turned_away(ada, None),
    ];
    let edit: fn(&mut Game, Player) = |game, _| _ = game.op("give ada law_rune 1");
    let (back, forward) = (MONTH_MS.wrapping_neg(), MONTH_MS);
    let cases = looks.map(|it| (it, back)).into_iter().chain([(edit, back), (looks[0], forward)]);
    for (deed, error) in cases {
        let mut game = Game::new();
        let ada = game.join("Ada");
        game.op("mute ada 7d");
        game.op("ban ada --for 7d");
        game.advance(seconds(1.0));

        game.clock.fetch_add(error, Ordering::Relaxed);
        deed(&mut game, ada);
        game.advance(seconds(1.0));
        game.clock.fetch_sub(error, Ordering::Relaxed);

        let status = game.op("status ada");
        assert!(status["ban"]["remaining_ms"].as_u64() > Some(604_700_000), "{status}");
        assert_eq!(status["muted"], true);
    }
}

#[test]
fn players_are_told_when_saving_fails_and_when_it_works_again() {
    let mut game = Game::new();
    let [ada, bob] = ["Ada", "Bob"].map(|name| game.join(name));
    game.log_out(bob);
    game.disk.set_full(true);
    game.say(ada, "walk 0 30");
    let is_told = |game: &mut Game, player, words| {
        game.expect(player, "notice")["message"].as_str().unwrap().contains(words)
    };
    assert!(is_told(&mut game, ada, "cannot be saved"));
    game.rejoin(bob);
    assert!(is_told(&mut game, bob, "cannot be saved"));

    game.disk.set_full(false);
    assert!([ada, bob].into_iter().all(|it| is_told(&mut game, it, "works again")));
}

#[test]
fn a_stop_on_a_full_disk_loses_nothing() {
    let mut game = Game::new();
    let ada = game.join_at("Ada", ELDERWOOD);
    game.disk.set_full(true);
    game.begin(ada, "cast tidewatch");

    game.restart();

    game.rejoin(ada);
    game.assert_at(ada, TIDEWATCH);
    assert_eq!(game.count(ada, "law_rune"), 19);
}
