use super::*;

#[test]
fn pulling_the_cable_does_not_shorten_the_flight() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.begin(ada, "cast tidewatch");
    let due = game.now() + ticks(3);

    game.disconnect(ada);
    game.advance(ticks(4));

    let last: Vec<_> = game
        .journal
        .iter()
        .rev()
        .take(2)
        .map(|(at, event)| (*at, event["event"].clone()))
        .collect();
    assert_eq!(last, [(due, "left".into()), (due, "teleport".into())]);
}

#[test]
fn a_wound_does_not_stop_a_flight_and_combat_does_not_refuse_one() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.op("damage ada 3");
    game.begin(ada, "cast tidewatch");
    game.op("damage ada 3");
    game.say(ada, "stop");

    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_refused_spell_says_why_and_costs_nothing() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    game.op("take ada law_rune 20");
    game.op("take ada air_rune 59");
    let before = game.get::<Sheet>(ada);

    for (line, reason, message) in [
        ("cast atlantis", "unknown", "You know of no such teleport."),
        (
            "cast frostpeak",
            "requirements",
            "To teleport there you need: Magic level 37, Warm clothing equipped.",
        ),
        ("cast tidewatch", "cost", "You are short of 2 × Air rune, 1 × Law rune."),
    ] {
        let refusal = game.refusal(ada, line);
        assert_eq!((&refusal["reason"], &refusal["message"]), (&reason.into(), &message.into()));
    }
    assert_eq!(game.get::<Sheet>(ada), before);
}

#[test]
fn each_spell_takes_its_level_and_its_runes() {
    let mut game = Game::new();
    let ada = game.join("ada");
    for line in ["give ada fur_cloak 1", "give ada sun_sigil 1", "quest ada keepers_errand"] {
        game.op(line);
    }
    game.say(ada, "equip fur_cloak");
    for (spell, level, [law, air, water, earth, fire], place) in [
        ("tidewatch", 25, [1, 3, 0, 0, 1], TIDEWATCH),
        ("elderwood", 31, [1, 3, 0, 1, 0], ELDERWOOD),
        ("frostpeak", 37, [1, 3, 1, 0, 0], FROSTPEAK),
        ("emberfall", 45, [1, 5, 0, 0, 0], Vec2::new(680.0, -560.0)),
        ("sunscar", 51, [2, 0, 2, 0, 0], Vec2::new(0.0, 800.0)),
        ("hollow_gate", 58, [2, 0, 0, 2, 0], Vec2::new(0.0, -600.0)),
    ] {
        game.op(&format!("skill ada magic {}", level - 1));
        assert_eq!(game.refusal(ada, &format!("cast {spell}"))["reason"], "requirements");
        game.op(&format!("skill ada magic {level}"));
        let before = game.get::<Sheet>(ada);

        game.begin(ada, &format!("cast {spell}"));

        let spent = ["law", "air", "water", "earth", "fire"].map(|kind| format!("{kind}_rune"));
        assert_eq!(
            spent.map(|rune| before.count(&rune) - game.count(ada, &rune)),
            [law, air, water, earth, fire]
        );
        game.settle(ada);
        game.assert_at(ada, place);
    }
}

#[test]
fn twenty_requests_in_one_step_are_one_charge_one_award_and_one_arrival() {
    let mut game = Game::new();
    let ada = game.join_at("ada", ELDERWOOD);
    let before = game.get::<Sheet>(ada);

    (0..20).for_each(|_| game.world(ada).trigger(TeleportRequest::Spell("tidewatch".into())));
    game.advance(2 * STEP);
    game.settle(ada);

    let after = game.get::<Sheet>(ada);
    assert_eq!(
        (after.count("law_rune"), after.skills["magic"].0 - before.skills["magic"].0),
        (19, 35)
    );
    assert_eq!(game.outcomes("spell"), [&["refused"; 19][..], &["arrived"]].concat());
    assert_eq!(game.events(ada).iter().filter(|&&event| event == "teleport_refused").count(), 19);
}
