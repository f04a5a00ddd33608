use super::*;
use farstep_shared::teleport::Space;

fn is_beside(game: &mut Game, player: Player, place: Vec2) -> bool {
    game.settle(player);
    game.place_of(player).distance(place) < 1.0
}

#[test]
fn accepting_the_first_of_two_offers_moves_that_one_and_never_the_newer() {
    let mut game = Game::new();
    let [ada, bob, cy] = [("ada", SHRINE), ("bob", TIDEWATCH), ("cy", ELDERWOOD)]
        .map(|(name, at)| game.join_at(name, at));
    game.offer(bob, "visit", ada);
    game.offer(cy, "visit", ada);
    game.say(ada, "accept bob");
    assert_eq!(game.expect(bob, "teleported")["route"], "visit");
    assert!(is_beside(&mut game, bob, SHRINE) && is_beside(&mut game, cy, ELDERWOOD));
}

#[test]
fn a_second_a_late_or_an_orphaned_yes_moves_nobody_and_says_why() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", TIDEWATCH));
    game.offer(bob, "visit", ada);
    game.say(ada, "accept bob");
    assert_eq!(game.notice(ada, "accept bob"), "You have accepted bob's offer already.");
    assert!(is_beside(&mut game, bob, SHRINE));

    game.place(bob, TIDEWATCH);
    game.offer(bob, "visit", ada);
    game.advance(seconds(60.0));
    assert_eq!(game.notice(ada, "accept bob"), "bob's offer has expired.");

    game.offer(bob, "visit", ada);
    game.log_out(bob);
    game.advance(ticks(1));
    game.rejoin(bob);
    assert_eq!(game.notice(ada, "accept bob"), "bob's offer ended when one of you left.");
    assert_eq!((game.outcomes("visit").len(), game.phase(bob)), (1, None));
    assert_eq!(game.count(bob, "law_rune"), 19);
}

#[test]
fn a_yes_that_crosses_a_newer_offer_on_the_wire_is_not_taken_for_it() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", TIDEWATCH));
    game.offer(bob, "visit", ada);
    game.weather(ada).downlink_blocked = true;
    game.log_out(bob);
    game.advance(ticks(1));
    game.rejoin(bob);
    game.say(bob, "summon ada");
    game.advance(ticks(1));

    game.say(ada, "accept bob");
    game.advance(ticks(1));
    game.weather(ada).downlink_blocked = false;

    assert_eq!(game.expect(ada, "notice")["message"], "bob's offer ended when one of you left.");
    assert_eq!([game.phase(ada), game.phase(bob)], [None; 2]);
}

#[test]
fn a_visitor_lands_where_the_yes_was_said_though_the_host_walks_into_the_hollow() {
    let outside = Vec2::new(0.0, -634.0);
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", outside), game.join_at("bob", TIDEWATCH));
    game.op("quest bob keepers_errand");
    game.offer(bob, "visit", ada);
    game.say(ada, "accept bob");
    game.say(ada, "walk 0 -648");
    game.expect(bob, "released");
    assert!(
        CONTENT.catalogue.zone_at(&Space::MAIN, game.get::<Transform>(ada).translation).is_some()
    );
    game.assert_at(bob, outside);
}

#[test]
fn a_summons_to_emberfall_needs_magic_forty_and_takes_nothing() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", EMBERFALL), game.join("bob"));
    let sheet = game.get::<Sheet>(bob);
    game.offer(ada, "summon", bob);
    assert_eq!(game.refusal(bob, "accept ada")["reason"], "requirements");
    assert_eq!((game.get::<Sheet>(bob), game.place_of(bob)), (sheet, GROVE));
}

#[test]
fn nothing_from_one_who_is_ignored_shows_on_the_other_side() {
    let mut game = Game::new();
    let (ada, bob) = (game.join("ada"), game.join("bob"));
    game.notice(ada, "ignore bob");
    for line in ["visit ada", "whisper ada psst", "say hey"] {
        game.say(bob, line);
    }
    assert_eq!(game.expect(bob, "offer_ended")["reason"], "expired");
    game.advance(ticks(1));
    assert_eq!(game.events(ada), [""; 0]);
}

#[test]
fn the_asker_is_sent_nothing_of_where_the_other_is_before_the_yes() {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", TIDEWATCH));
    game.offer(ada, "visit", bob);
    game.advance(seconds(2.0));
    let view = game.view(ada);
    assert!(view["nearby"]["bob"].is_null() && view["warm_points"] == 1);
}
