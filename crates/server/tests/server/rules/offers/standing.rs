//! Both players always learn how an offer stands, in one world or in two.

use super::*;

/// Plays a story on a lone server, and then with Ada in `east` and Bob in `west`.
fn in_one_world_and_in_two(story: impl Fn(&mut Game, Player, Player)) {
    let (mut game, ada, bob) = two();
    story(&mut game, ada, bob);
    let (mut game, ada, bob) = in_two_worlds();
    story(&mut game, ada, bob);
}

fn in_two_worlds() -> (Game, Player, Player) {
    let mut game = Game::realm(&["east", "west"], &[], 1);
    let bob = game.at("west").join_at("bob", TIDEWATCH);
    let ada = game.at("east").join_at("ada", SHRINE);
    (game, ada, bob)
}

#[track_caller]
fn assert_ends(game: &mut Game, players: [Player; 2], reason: &str) {
    for player in players {
        assert_eq!(game.expect(player, "offer_ended")["reason"], reason);
    }
}

#[track_caller]
fn next_notice(game: &mut Game, player: Player) -> String {
    game.expect(player, "notice")["message"].as_str().unwrap().into()
}

fn travellers(game: &mut Game, players: [Player; 2]) -> usize {
    game.advance(seconds(1.5));
    players.into_iter().filter(|&it| game.phase(it).is_some()).count()
}

#[test]
fn an_offer_can_be_withdrawn_by_the_one_who_made_it() {
    in_one_world_and_in_two(|game, ada, bob| {
        assert_eq!(game.notice(ada, "withdraw bob"), "You have no offer open to bob.");
        for kind in ["visit", "summon"] {
            game.offer(ada, kind, bob);
            assert_eq!(game.notice(bob, "withdraw ada"), "You have no offer open to ada.");
            game.say(ada, "withdraw BOB");
            assert_ends(game, [ada, bob], "withdrawn");
            assert_eq!(game.notice(bob, "accept ada"), "ada has withdrawn that offer.");
        }
        assert_eq!(travellers(game, [ada, bob]), 0);
    });
}

#[test]
fn ignoring_ends_the_offers_both_ways_and_no_new_one_is_made() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.offer(ada, "summon", bob);
        game.offer(bob, "visit", ada);
        game.say(ada, "ignore bob");
        assert_ends(game, [ada, bob], "declined");
        assert_ends(game, [ada, bob], "withdrawn");
        assert_eq!(game.notice(bob, "accept ada"), "ada has withdrawn that offer.");
        assert!(game.notice(ada, "summon bob").starts_with("You are ignoring bob. Stop that"));
        assert_eq!(travellers(game, [ada, bob]), 0);
    });
}

#[test]
fn a_summons_names_its_place_and_lapses_thirty_metres_from_it() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.say(ada, "summon bob");
        let place = game.expect(bob, "offer")["place"].clone();
        assert!(place == "Dawn Shrine" || place == "Dawn Shrine, in the world east", "{place}");
        game.place(ada, SHRINE + 28.0 * Vec2::X);
        game.advance(seconds(1.0));
        assert_eq!(game.events(bob), [""; 0]);

        game.op(&format!("place ada {} {}", SHRINE.x + 31.0, SHRINE.y));
        assert_ends(game, [ada, bob], "lapsed");
        assert_eq!(
            game.notice(bob, "accept ada"),
            "ada's summons has lapsed, since they have moved on."
        );
    });
}

#[test]
fn a_visit_names_no_place_and_outlasts_a_move_by_either() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.say(ada, "visit bob");
        assert!(game.expect(bob, "offer")["place"].is_null());
        game.place(ada, HOME);
        game.op("place bob -660 560");
        game.say(bob, "accept ada");
        assert_ends(game, [ada, bob], "accepted");
    });
}

#[test]
fn offers_can_be_turned_off_which_declines_those_that_wait_and_is_saved() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.offer(bob, "visit", ada);
        assert!(game.notice(ada, "offers off").starts_with("Offers are off"));
        assert_eq!(game.expect(bob, "offer_ended")["reason"], "declined");
        game.log_out(ada);
        game.advance(seconds(1.0));
        game.rejoin(ada);
        assert_eq!(game.notice(bob, "summon ada"), "ada has turned offers off.");
        assert_eq!(game.events(ada), [""; 0]);

        game.offer(ada, "visit", bob);
        assert!(game.notice(ada, "offers on").starts_with("Offers are on"));
        game.offer(bob, "summon", ada);
    });
}

#[test]
fn of_two_offers_that_cross_one_is_taken_whenever_the_two_say_yes() {
    for kinds in [["visit", "visit"], ["summon", "summon"], ["visit", "summon"]] {
        for lead in [-4_i32, -1, 0, 1, 4] {
            in_one_world_and_in_two(|game, ada, bob| {
                game.offer(ada, kinds[0], bob);
                game.offer(bob, kinds[1], ada);
                let mut answers = [(ada, "accept bob"), (bob, "accept ada")];
                answers.rotate_left(usize::from(lead < 0));
                for (player, line) in answers {
                    game.say(player, line);
                    game.advance(STEP * lead.unsigned_abs());
                }
                assert_eq!(travellers(game, [ada, bob]), 1, "{kinds:?}, {lead} steps apart");
                for player in [ada, bob] {
                    let lines = game.forget_events(player).into_iter();
                    let ended = lines.filter(|line| line["event"] == "offer_ended");
                    let mut reasons: Vec<_> =
                        ended.map(|line| line["reason"].as_str().unwrap().to_owned()).collect();
                    reasons.sort();
                    assert_eq!(
                        reasons,
                        ["accepted", "superseded"],
                        "{kinds:?}, {lead} steps apart"
                    );
                }
            });
        }
    }
}

#[test]
fn nobody_sets_out_for_one_who_is_on_a_visit() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.offer(ada, "visit", bob);
        game.say(bob, "accept ada");
        assert_ends(game, [ada, bob], "accepted");
        game.offer(bob, "visit", ada);
        assert!(
            game.notice(ada, "accept bob").starts_with("You are on your way to a player yourself.")
        );
        game.offer(ada, "summon", bob);
        assert_eq!(
            game.notice(bob, "accept ada"),
            "ada cannot meet you just now. The offer stays open."
        );
        assert_eq!(game.phase(bob), None);
    });
}

#[test]
fn the_one_who_summons_hears_once_of_a_yes_that_started_nothing_and_never_why() {
    in_one_world_and_in_two(|game, ada, bob| {
        game.offer(ada, "summon", bob);
        game.op("teleblock bob 1m");
        for _ in 0..3 {
            assert_eq!(game.refusal(bob, "accept ada")["reason"], "teleblocked");
        }
        game.advance(seconds(1.0));
        assert_eq!(game.events(ada), ["notice"]);
        assert_eq!(next_notice(game, ada), "bob cannot meet you just now. The offer stays open.");
    });
}

#[test]
fn the_host_hears_when_a_visit_is_called_off() {
    in_one_world_and_in_two(|game, ada, bob| {
        for (kind, traveller, host) in [("visit", ada, bob), ("summon", bob, ada)] {
            game.offer(ada, kind, bob);
            game.say(bob, "accept ada");
            assert_ends(game, [ada, bob], "accepted");
            game.say(traveller, "stop");
            let words = format!("{} is not coming after all.", game.name(traveller));
            assert_eq!(next_notice(game, host), words);
        }
    });
}

#[test]
fn between_worlds_a_withdrawal_that_crosses_the_yes_leaves_both_with_the_same_story() {
    for delay in 0..12 {
        let (mut game, ada, bob) = in_two_worlds();
        game.offer(ada, "summon", bob);
        game.say(bob, "accept ada");
        game.advance(STEP * delay);
        game.say(ada, "withdraw bob");
        let is_accepted = game.expect(ada, "offer_ended")["reason"] == "accepted";
        assert_eq!(
            travellers(&mut game, [ada, bob]),
            usize::from(is_accepted),
            "after {delay} steps"
        );
    }
}

#[test]
fn between_worlds_an_offer_ends_with_the_others_world_and_a_yes_needs_the_database() {
    let (mut game, ada, bob) = in_two_worlds();
    game.offer(bob, "visit", ada);
    game.host("east").wiring.faults().is_cut = true;
    game.advance(seconds(2.0));
    assert_eq!(game.notice(ada, "accept bob"), "The other worlds cannot be reached just now.");
    game.host("east").wiring.faults().is_cut = false;

    game.kill_world("west", true);
    let (at, ended) = (game.now(), game.expect(ada, "offer_ended"));
    assert!(ended["reason"] == "left" && game.now() - at < seconds(15.0), "{ended}");
}
