mod standing;

use farstep_shared::teleport::RouteId;

use super::*;

fn two() -> (Game, Player, Player) {
    let mut game = Game::new();
    let (ada, bob) = (game.join_at("ada", SHRINE), game.join_at("bob", TIDEWATCH));
    (game, ada, bob)
}

#[test]
fn whoever_travels_casts_and_pays_and_can_return() {
    for kind in ["visit", "summon"] {
        let (mut game, ada, bob) = two();
        let [(traveller, from), (host, to)] = if kind == "visit" {
            [(ada, SHRINE), (bob, TIDEWATCH)]
        } else {
            [(bob, TIDEWATCH), (ada, SHRINE)]
        };
        game.offer(ada, kind, bob);
        game.advance(seconds(6.0));
        assert_eq!([game.phase(ada), game.phase(bob)], [None; 2]);

        game.say(bob, "accept ada");
        assert_eq!(game.expect(host, "offer_ended")["reason"], "accepted");
        assert_eq!(game.expect(traveller, "teleported")["route"], "visit");

        assert!((0.6..1.0).contains(&game.place_of(traveller).distance(to)));
        assert_eq!([traveller, host].map(|it| game.count(it, "law_rune")), [19, 20]);
        game.settle(traveller);
        game.travel(traveller, "back");
        game.assert_at(traveller, from);
    }
}

#[test]
fn an_offer_ends_for_both_with_a_no_its_time_a_logout_or_a_death() {
    let endings: [(&str, fn(&mut Game, Player)); 4] = [
        ("declined", |game, bob| game.say(bob, "decline ada")),
        ("expired", |game, _| game.advance(seconds(59.0))),
        ("dead", |game, _| _ = game.op("kill ada")),
        ("dead", |game, _| _ = game.op("kill bob")),
    ];
    for (reason, end) in endings {
        let (mut game, ada, bob) = two();
        game.offer(ada, "visit", bob);
        end(&mut game, bob);
        for player in [ada, bob] {
            assert_eq!(game.expect(player, "offer_ended")["reason"], reason);
        }
    }
    let (mut game, ada, bob) = two();
    game.offer(ada, "visit", bob);
    game.disconnect(bob);
    assert_eq!(game.expect(ada, "offer_ended")["reason"], "left");
}

#[test]
fn a_refusals_reason_is_heard_by_the_traveller_alone_and_leaves_the_offer_open() {
    let (mut game, ada, bob) = two();
    game.offer(ada, "visit", bob);
    game.op("damage ada 1");
    game.say(bob, "accept ada");
    assert_eq!(game.expect(ada, "teleport_refused")["reason"], "in_combat");
    game.advance(seconds(6.0));
    assert_eq!(game.events(bob), ["notice"]);
    assert_eq!(
        game.expect(bob, "notice")["message"],
        "ada cannot meet you just now. The offer stays open."
    );

    game.say(bob, "accept ada");
    game.expect(ada, "teleported");
}

#[test]
fn a_visit_needs_a_yes_from_the_one_who_was_asked_and_enters_no_zone() {
    let (mut game, ada, bob) = two();
    game.offer(ada, "visit", bob);
    assert_eq!(game.notice(ada, "accept bob"), "You have no offer from bob.");
    let untyped =
        TeleportRequest::Custom { route: RouteId::VISIT, destination: Some("bob".into()) };
    for request in [TeleportRequest::Visit, untyped] {
        game.world(ada).trigger(request);
        assert_eq!(game.expect(ada, "teleport_refused")["reason"], "unknown");
    }

    game.place(bob, Vec2::new(40.0, -650.0));
    game.say(bob, "accept ada");
    assert_eq!(game.expect(ada, "teleport_refused")["reason"], "no_entry");
    assert_eq!((game.place_of(ada), game.count(ada, "law_rune")), (SHRINE, 20));
}

#[test]
fn a_bad_offer_and_a_flood_of_them_each_get_an_answer() {
    let (mut game, ada, bob) = two();
    let cy = game.join("cy");
    game.log_out(cy);
    game.advance(ticks(1));
    for (line, answer) in [
        ("visit nobody", "There is no player called nobody."),
        ("visit cy", "cy is not online."),
        ("summon ADA", "That is you. Name another player."),
    ] {
        assert_eq!(game.notice(ada, line), answer);
    }
    for _ in 0..5 {
        game.offer(ada, "visit", bob);
        assert_eq!(game.notice(ada, "summon bob"), "You have asked bob already.");
        game.say(bob, "decline ada");
        game.expect(ada, "offer_ended");
    }
    assert!(game.notice(ada, "visit bob").starts_with("You have made too many offers."));
    game.advance(seconds(60.0));
    game.offer(ada, "visit", bob);
}
