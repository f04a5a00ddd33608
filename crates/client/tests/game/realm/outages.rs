use super::*;

fn cut(game: &mut Game, worlds: &[&str], is_cut: bool) {
    worlds.iter().for_each(|world| game.host(world).wiring.faults().is_cut = is_cut);
}

#[test]
fn play_outlives_the_database_and_its_return_loses_nothing() {
    let mut game = two_worlds(&[]);
    let [ada, bob] = ["ada", "bob"].map(|name| join(&mut game, "east", name));
    let cy = game.client("cy");
    cut(&mut game, &["east", "west"], true);
    game.advance(seconds(2.0));

    assert!(words(game.refusal(ada, "cast tidewatch")).contains("database is out of reach"));
    game.connect(cy, None);
    assert!(words(game.expect(cy, "disconnected")).contains("database is out of reach"));
    assert!(game.notice(ada, "whisper cy hello").contains("cannot be reached"));
    for player in [ada, bob] {
        game.travel(player, "cast elderwood");
    }
    let runes = game.count(bob, "law_rune");
    game.log_out(bob);
    game.advance(3 * LEASE);

    // Nobody's lease has lapsed, since nobody was there to watch it.
    cut(&mut game, &["west"], false);
    game.advance(LEASE - seconds(1.0));
    cut(&mut game, &["east"], false);
    game.advance(seconds(1.0));
    assert!(game.database().worlds.values().all(|(world, _)| world.lapses.0 == 0));
    game.at("west").rejoin(bob);
    assert_eq!(game.count(bob, "law_rune"), runes);
    assert!(game.place_of(bob).distance(ELDERWOOD) < 3.0);
    game.travel(ada, "cast tidewatch");
}

#[test]
fn a_world_that_was_cut_off_drops_only_those_whom_their_players_claimed_elsewhere() {
    let mut game = two_worlds(&[]);
    let [ada, bob] = [("ada", GROVE), ("bob", HOME)].map(|(name, place)| game.join_at(name, place));
    cut(&mut game, &["east"], true);
    game.advance(LEASE + seconds(2.0));
    game.op("give bob sun_sigil 2");
    assert!(
        words(game.at("west").operate("give bob sun_sigil 1")).contains("the world east has it")
    );
    assert_eq!(game.op("status bob")["online"], false, "and reading it claims nothing");
    let spare = game.client("ada");
    game.rejoin(spare);

    // She stands still, so it is no save that shows her to be lost.
    cut(&mut game, &["east"], false);
    let back = game.now();
    let (told, farewell) = game.expect_at(ada, "disconnected");
    assert!(words(farewell).contains("another world") && told - back < seconds(0.5));
    assert_in(&mut game, spare, "west", GROVE);
    assert_in(&mut game, bob, "east", HOME);
    assert_eq!(game.database().saved("bob").record.as_ref().unwrap().sheet.count("sun_sigil"), 2);
}

#[test]
fn a_paused_world_renews_no_lease_and_blocks_nobody() {
    let mut game = two_worlds(&[]);
    let ada = game.join_at("ada", GROVE);
    game.host("east").is_paused = true;
    game.expect(ada, "joined");
    game.host("east").is_paused = false;
    game.advance(seconds(1.0));
    assert_in(&mut game, ada, "west", GROVE);
    game.travel(ada, "world east");
    assert_in(&mut game, ada, "east", GROVE);
}

#[test]
fn a_world_that_keeps_stalling_cannot_keep_a_player_waiting() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    game.begin(ada, "cast tidewatch");
    // Each refusal brings a report, by a clock that has hardly moved.
    for _ in 0..4 {
        game.host("east").is_paused = true;
        game.say(ada, "home");
        game.advance(seconds(6.0));
        game.host("east").is_paused = false;
        game.advance(2 * STEP);
    }
    assert!(words(game.expect(ada, "teleport_abandoned")).contains("has not answered"));
}

#[test]
fn when_neither_world_can_claim_the_cover_lifts_and_the_player_waits_and_is_told() {
    let mut game = two_worlds(&[]);
    let ada = join(&mut game, "east", "ada");
    set_out(&mut game, ada);
    game.until("the ticket", |game| game.database().saved("ada").ticket.is_some());
    cut(&mut game, &["east", "west"], true);
    assert!(words(game.expect(ada, "notice")).contains("arrives as soon as it is back"));
    game.until("the cover to lift", |game| game.view(ada)["cover"] == 0.0);
    game.advance(seconds(30.0));
    assert!(!game.events(ada).contains(&"disconnected"));

    cut(&mut game, &["east", "west"], false);
    game.expect(ada, "teleported");
    assert_in(&mut game, ada, "east", TIDEWATCH);
}
