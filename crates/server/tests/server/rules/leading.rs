use super::*;

fn party<const N: usize>(names: [&str; N]) -> (Game, [Player; N]) {
    let mut game = Game::new();
    let players =
        std::array::from_fn(|place| game.join_at(names[place], SHRINE + Vec2::X * place as f32));
    game.form_party(&players);
    (game, players)
}

/// The first casts, and the others are asked.
fn lead(game: &mut Game, players: &[Player]) {
    game.begin(players[0], "lead tidewatch");
    for &member in &players[1..] {
        let ask = game.expect(member, "offer");
        assert_eq!([&ask["kind"], &ask["place"]], ["lead", "Tidewatch"]);
    }
}

fn runes<const N: usize>(game: &mut Game, players: [Player; N]) -> [u32; N] {
    players.map(|player| game.count(player, "law_rune"))
}

#[test]
fn the_caster_and_the_willing_go_in_one_step_and_the_rest_are_named_and_pay_nothing() {
    let (mut game, players) = party(["ada", "blocked", "silent", "poor", "willing"]);
    let [ada, blocked, silent, poor, willing] = players;
    game.op("teleblock blocked 1m");
    game.op("take poor law_rune 20");
    let before = players.map(|player| game.get::<Sheet>(player));
    lead(&mut game, &players);
    [blocked, poor, willing].iter().for_each(|&member| game.say(member, "accept ada"));

    for absence in [
        "blocked stays behind: teleblocked.",
        "silent stays behind: no answer.",
        "poor stays behind: short of 1 × Law rune.",
    ] {
        for player in [ada, willing, silent] {
            assert_eq!(game.expect(player, "notice")["message"], absence);
        }
    }
    assert_eq!(game.expect(blocked, "teleport_refused")["reason"], "teleblocked");
    let [first, second] = [ada, willing].map(|player| game.expect_at(player, "teleported"));
    assert_eq!((first.0, &first.1["route"]), (second.0, &second.1["route"]));
    assert_eq!(second.1["route"], "lead");
    let apart = game.place_of(ada).distance(game.place_of(willing));
    assert!((0.6..1.0).contains(&apart) && game.place_of(ada).distance(TIDEWATCH) < 1.0);

    let spell = &CONTENT.catalogue.spells["tidewatch"];
    let mut expected = before.clone();
    expected[0].pay(&spell.runes);
    expected[0].train(&CONTENT.catalogue.magic(), spell.experience);
    expected[4].take(&"law_rune".into(), 1);
    for (player, expected) in players.into_iter().zip(expected) {
        let sheet = game.get::<Sheet>(player);
        assert_eq!((sheet.items, sheet.skills), (expected.items, expected.skills));
    }
    assert!([blocked, silent, poor].iter().all(|&it| game.place_of(it).distance(SHRINE) < 5.0));
    game.settle(willing);
    game.travel(willing, "back");
    game.assert_at(willing, SHRINE + Vec2::X * 4.0);
}

#[test]
fn one_who_says_yes_and_is_gone_when_the_cast_ends_stays_unpaid() {
    let goings: [(fn(&mut Game, Player), &str); 3] = [
        (|game, bob| game.disconnect(bob), "gone before the cast ended"),
        (
            |game, bob| game.say(bob, &format!("walk {} {}", SHRINE.x + 16.0, SHRINE.y)),
            "too far from the portal",
        ),
        (|game, bob| game.say(bob, "leave"), "no longer in the party"),
    ];
    for (go, why) in goings {
        let (mut game, [ada, bob, cy]) = party(["ada", "bob", "cy"]);
        lead(&mut game, &[ada, bob, cy]);
        game.say(bob, "accept ada");
        assert_eq!(game.expect(bob, "offer_ended")["reason"], "accepted");
        go(&mut game, bob);
        game.advance(seconds(1.0));
        game.forget_events(ada);
        assert_eq!(game.expect(ada, "notice")["message"], format!("bob stays behind: {why}."));
        game.expect(ada, "teleported");
        let bob = game.op("status bob");
        assert!(point(&bob["position"]).distance(SHRINE) < 20.0 && bob["items"]["law_rune"] == 20);
    }
}

#[test]
fn a_cast_that_ends_early_costs_nobody_and_its_yes_counts_for_no_other() {
    let (mut game, players @ [ada, bob, cy]) = party(["ada", "bob", "cy"]);
    lead(&mut game, &players);
    game.say(bob, "accept ada");
    game.advance(seconds(4.0));
    game.op("damage ada 1");
    assert_eq!(game.expect(cy, "offer_ended")["reason"], "withdrawn");
    assert_eq!(game.expect(bob, "notice")["message"], "ada's trip is off, and nobody has paid.");
    assert_eq!(game.refusal(ada, "lead tidewatch")["reason"], "in_combat");
    game.advance(seconds(10.0));
    assert_eq!(runes(&mut game, players), [20; 3]);

    game.travel(ada, "lead tidewatch");
    assert_eq!(runes(&mut game, [bob, cy]), [20; 2]);
}

#[test]
fn the_asks_go_to_near_members_alone_count_against_no_limit_and_replace_no_offer() {
    let (mut game, [ada, bob, cy]) = party(["ada", "bob", "cy"]);
    let dee = game.join_at("dee", SHRINE + Vec2::Y);
    game.place(cy, SHRINE + Vec2::X * 11.0);
    assert_eq!(game.refusal(dee, "lead tidewatch")["message"], "You are not in a party.");
    assert_eq!(game.refusal(ada, "lead nowhere")["reason"], "unknown");
    game.offer(ada, "visit", bob);
    for _ in 0..6 {
        lead(&mut game, &[ada, bob]);
        game.say(ada, "stop");
        assert_eq!(game.expect(bob, "offer_ended")["reason"], "withdrawn");
        game.settle(ada);
    }
    assert_eq!(game.notice(ada, "summon bob"), "You have asked bob already.");
    assert!([cy, dee].iter().all(|&it| !game.events(it).contains(&"offer")));
    game.offer(ada, "visit", cy);
}

#[test]
fn a_member_needs_what_the_place_demands_and_not_the_spells_level() {
    let (mut game, [ada, bob, cy]) = party(["ada", "bob", "cy"]);
    for line in [
        "skill ada magic 99",
        "give ada water_rune 9",
        "give ada fire_rune 9",
        "give ada air_rune 9",
        "give ada earth_rune 9",
    ] {
        game.op(line);
    }
    for name in ["ada", "bob"] {
        game.op(&format!("give {name} fur_cloak 1"));
    }
    [ada, bob].iter().for_each(|&it| game.say(it, "equip fur_cloak"));
    game.begin(ada, "lead frostpeak");
    for member in [bob, cy] {
        game.expect(member, "offer");
        game.say(member, "accept ada");
    }
    assert_eq!(game.expect(cy, "teleport_refused")["reason"], "requirements");
    game.expect(bob, "teleported");
    assert!(game.place_of(bob).distance(FROSTPEAK) < 1.0);
}

#[test]
fn a_crash_in_the_flight_delivers_all_who_paid() {
    let (mut game, players @ [_, bob]) = party(["ada", "bob"]);
    lead(&mut game, &players);
    game.say(bob, "accept ada");
    game.until("the flight", |game| game.phase(bob) == Some(Phase::Departing));
    game.step();
    game.crash();
    for name in ["ada", "bob"] {
        let status = game.op(&format!("status {name}"));
        assert!(
            point(&status["position"]).distance(TIDEWATCH) < 1.0
                && status["items"]["law_rune"] != 20
        );
    }
}

#[test]
fn a_member_at_the_same_coordinates_in_another_space_is_not_near() {
    let (mut game, [ada, bob, cy]) = party(["ada", "bob", "cy"]);
    game.place(ada, GROVE);
    game.place(bob, GROVE - 1.0);
    game.place_in(cy, "inn", GROVE);
    assert!(game.notice(ada, "hand cy law_rune 1").starts_with("cy is too far away."));
    lead(&mut game, &[ada, bob]);
    game.say(bob, "accept ada");
    game.advance(ticks(1));
    game.place_in(bob, "inn", GROVE);
    assert_eq!(game.expect(ada, "notice")["message"], "bob stays behind: too far from the portal.");
    assert!(!game.events(cy).contains(&"offer"));
    assert_eq!(runes(&mut game, [bob, cy]), [20, 20]);
}

#[test]
fn a_trip_from_indoors_takes_everyone_to_the_island() {
    let (mut game, players) = party(["ada", "bob"]);
    for player in players {
        game.place_in(player, "inn", arrival_of("inn"));
        game.forget_events(player);
    }
    lead(&mut game, &players);
    game.say(players[1], "accept ada");
    for player in players {
        game.expect(player, "teleported");
        assert_eq!(game.space_of(player), "island");
        assert!(game.place_of(player).distance(TIDEWATCH) < 1.0);
    }
}
