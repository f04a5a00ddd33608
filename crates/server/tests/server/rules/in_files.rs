//! The rules that spells, quests, zones, gates and destinations have of their own.

use std::{sync::atomic::Ordering, time::Duration};

use farstep_shared::game::{
    colour::Colour,
    content::{self, Source},
    inheritance::follow_renames,
};

use super::{
    gates::{open, refused},
    *,
};

/// In front of the gate to Central Haven.
const RIDGE: Vec2 = Vec2::new(-800.0, -40.0);
const TIDEWATCH_FILE: &str = "destinations/tidewatch.toml";
const SPELL_FILE: &str = "spells/tidewatch.toml";

/// The harness's clock starts on 2027-01-15, at 08:00.
const TODAY: &str = "open = { from = 2027-01-15, until = 2027-01-15 }";
const NOT_TODAY: &str =
    "requirements: To teleport there you need: A date from 2027-01-15 to 2027-01-15 (UTC).";
const DAY: Duration = Duration::from_secs(24 * 3600);

fn game_with(rules: &[(&str, &str)]) -> Game {
    Game::with_rules(&["home.cast=1s", "home.cooldown=0s", "return.cooldown=0s"], rules)
}

fn pass(game: &mut Game, time: Duration) {
    game.clock.fetch_add(time.as_millis() as u64, Ordering::Relaxed);
    game.step();
}

#[test]
fn a_spell_with_a_cast_is_paid_as_that_ends_and_a_step_cancels_it() {
    let mut game = game_with(&[(SPELL_FILE, "cast = '3s'\ncooldown = '1m'")]);
    let ada = game.join_at("ada", SHRINE);
    let runes = game.count(ada, "law_rune");
    game.begin(ada, "cast tidewatch");
    game.advance(seconds(2.5));
    assert_eq!(game.phase(ada), Some(Phase::Casting));
    game.force_walk(ada, SHRINE + 1.0);
    assert_eq!(game.expect(ada, "teleport_cancelled")["reason"], "moved");
    game.advance(seconds(1.0));
    assert_eq!(game.count(ada, "law_rune"), runes);

    game.begin(ada, "cast tidewatch");
    game.advance(seconds(3.1));
    assert_eq!((game.phase(ada), game.count(ada, "law_rune")), (Some(Phase::Departing), runes - 1));
    game.settle(ada);
    game.assert_at(ada, TIDEWATCH);
}

#[test]
fn a_spells_cooldown_is_its_own_is_saved_with_its_price_and_holds_however_it_is_cast() {
    let mut game = game_with(&[(SPELL_FILE, "cooldown = '1m'")]);
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, SHRINE));
    game.form_party(&[ada, bob]);
    for line in [
        "skill ada magic 90",
        "give ada earth_rune 9",
        "give ada air_rune 99",
        "give ada fire_rune 9",
    ] {
        game.op(line);
    }
    game.begin(ada, "cast tidewatch");
    game.advance(2 * STEP);
    assert!(!game.disk.edit("ada", |record| record.cooldowns.is_empty()));
    game.settle(ada);
    game.travel(ada, "cast elderwood");
    game.log_out(ada);
    game.advance(seconds(1.0));
    pass(&mut game, seconds(20.0));
    game.rejoin(ada);
    game.place(ada, SHRINE);
    for line in ["cast tidewatch", "lead tidewatch", "gate tidewatch"] {
        let refusal = game.refusal(ada, line);
        let left = refusal["remaining_ms"].as_u64().unwrap();
        assert!(refusal["reason"] == "cooldown" && (25_000..38_000).contains(&left), "{refusal}");
    }

    // One who is taken along neither waits for it, nor starts it anew.
    game.begin(bob, "lead tidewatch");
    game.expect(ada, "offer");
    game.say(ada, "accept bob");
    game.expect(ada, "teleported");
    game.advance(seconds(33.0));
    [ada, bob].into_iter().for_each(|it| game.place(it, SHRINE));
    assert_eq!(game.refusal(bob, "cast tidewatch")["reason"], "cooldown");
    open(&mut game, ada, "tidewatch");
    assert_eq!(game.refusal(ada, "cast tidewatch")["reason"], "cooldown");
}

#[test]
fn a_bystander_is_told_a_spells_colour_for_as_long_as_its_journey_lasts() {
    let mut game = game_with(&[(SPELL_FILE, "colour = '#ff8800'\ncast = '2s'")]);
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, SHRINE));
    let seen = |game: &mut Game| {
        game.advance(seconds(0.3));
        let players = in_sight(game, bob, |it, _| matches!(it, Identity::Player(_)));
        Vec::from_iter(players.into_iter().filter_map(|(_, body)| body.spell_colour))
    };
    game.begin(ada, "cast tidewatch");
    assert_eq!(seen(&mut game), [Colour([0xff, 0x88, 0])]);
    game.force_walk(ada, SHRINE + 1.0);
    assert_eq!(seen(&mut game), []);
}

#[test]
fn a_quest_waits_for_its_forerunner_and_its_kills_outlast_a_logout_and_a_renaming() {
    let (mut game, write) = Game::editable(&[]);
    let quest = "name = 'Cull'\ngiver = 'G'\nat = { x = -140, z = 92 }\nrequires = { quests = ['keepers_errand'] }";
    write("quests/cull.toml", &format!("{quest}\ndefeat = {{ meadow_wisp = 2 }}"));
    game.op("reload");
    let ada = game.join_at("ada", SHRINE);
    assert!(game.notice(ada, "talk cull").contains("completed"));
    game.op("quest ada keepers_errand");
    let talk = |game: &mut Game| {
        game.place(ada, SHRINE);
        game.say(ada, "talk cull");
        game.advance(ticks(1));
        game.op("status ada")["quests"]["cull"].clone()
    };
    assert_eq!(talk(&mut game), "started");
    game.place(ada, WISPS);
    hunt(&mut game, ada);
    assert_eq!(talk(&mut game), "started");
    game.advance(seconds(7.0));
    game.log_out(ada);

    let wisp = include_str!("../../../../../assets/monsters/meadow_wisp.toml");
    let mut files = Source::BuiltIn.files().unwrap();
    files.remove("monsters/meadow_wisp.toml");
    files.insert("monsters/wisp.toml", format!("formerly = 'meadow_wisp'\n{wisp}"));
    let saved = game.disk.edit("ada", |record| Sheet::clone(&record.sheet));
    let renamed = follow_renames(saved, &content::read(&files).unwrap().catalogue);
    assert_eq!(renamed.deeds["cull"].defeated, [("wisp".into(), 1)].into());

    game.rejoin(ada);
    game.place(ada, WISPS);
    hunt(&mut game, ada);
    assert_eq!(talk(&mut game), "done");
}

#[test]
fn a_zone_with_bars_stops_those_routes_at_its_edge_and_no_others() {
    let bars = "name = 'Quay'\nfrom = { x = 650, z = 470 }\nto = { x = 750, z = 570 }\nbars = { leaving = ['home', 'gate'], entering = ['visit', 'station'] }";
    let mut game = game_with(&[("zones/quay.toml", bars)]);
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, GROVE));
    assert_eq!(
        refused(&mut game, ada, "travel haven_tree tidewatch"),
        "no_entry: You can't teleport into Quay."
    );
    game.travel(ada, "cast tidewatch");
    assert_eq!(refused(&mut game, ada, "home"), "restricted_zone: You can't teleport from Quay.");
    ["skill ada magic 90", "give ada earth_rune 9"].into_iter().for_each(|it| _ = game.op(it));
    assert_eq!(game.refusal(ada, "gate elderwood")["reason"], "restricted_zone");
    for (from, kind, to) in [(bob, "visit", ada), (ada, "summon", bob)] {
        game.offer(from, kind, to);
        game.say(to, &format!("accept {}", game.name(from)));
        assert_eq!(game.expect(bob, "teleport_refused")["reason"], "no_entry", "{kind}");
        game.say(from, &format!("withdraw {}", game.name(to)));
        [from, to].into_iter().for_each(|it| _ = game.expect(it, "offer_ended"));
    }
    game.notice(ada, "mark quay");
    game.travel(ada, "back");
    game.travel(ada, "recall quay");
    game.assert_at(ada, TIDEWATCH);

    // A trip within it does not leave it.
    game.notice(ada, "bind");
    game.place(ada, TIDEWATCH - 10.0 * Vec2::X);
    game.travel(ada, "home");
}

#[test]
fn a_toll_is_taken_at_each_passage_and_whoever_lacks_it_stays() {
    let mut game =
        game_with(&[("gates/aurora_gate.toml", "toll = { law_rune = 15, air_rune = 1 }")]);
    let ada = game.join_at("ada", RIDGE);
    let held = |game: &mut Game| ["law_rune", "air_rune"].map(|it| game.count(ada, it));
    let [law, air] = held(&mut game);
    game.travel(ada, "enter aurora_gate");
    game.travel(ada, "enter haven_gate");
    assert_eq!(held(&mut game), [law - 15, air - 1]);
    let short = format!("cost: You are short of {} × Law rune.", 30 - law);
    assert_eq!(refused(&mut game, ada, "enter aurora_gate"), short);
    assert_eq!(held(&mut game), [law - 15, air - 1]);
}

#[test]
fn a_wide_gate_is_entered_from_its_far_side() {
    let beside = RIDGE + Vec2::X * 5.0;
    let mut game = Game::new();
    let ada = game.join_at("ada", beside);
    assert_eq!(game.refusal(ada, "enter aurora_gate")["reason"], "out_of_range");

    let mut game = game_with(&[("gates/aurora_gate.toml", "size = { width = 12, height = 5 }")]);
    let ada = game.join_at("ada", beside);
    game.travel(ada, "enter aurora_gate");
    game.assert_at(ada, arrival_of("haven_gate"));
}

#[test]
fn a_place_that_has_closed_is_closed_to_every_route() {
    let hearth = "name = 'Hut'\nat = { x = 690, z = 522 }\narrival = { x = 690, z = 520 }";
    let tablet = "name = 'T'\nicon = 'icons/magic.png'\nstarting_count = 1\nteleport = { destination = 'tidewatch' }";
    let gate = "name = 'G'\ndestination = 'tidewatch'\nat = { x = 22, z = 13, facing = 180 }";
    let mut game = game_with(&[
        (TIDEWATCH_FILE, TODAY),
        ("hearths/hut.toml", hearth),
        ("items/t.toml", tablet),
        ("gates/g.toml", gate),
    ]);
    let [ada, bob] = ["ada", "bob"].map(|name| game.join_at(name, GROVE));
    game.form_party(&[ada, bob]);
    game.travel(bob, "cast tidewatch");
    game.place(ada, Vec2::new(690.0, 520.0));
    game.notice(ada, "bind");
    game.notice(ada, "mark quay");
    game.op("give ada haven_tablet 1");
    game.travel(ada, "use haven_tablet");
    game.place(ada, GROVE);

    // It closes in the middle of a cast.
    pass(&mut game, seconds(15.0 * 3600.0));
    let runes = game.count(ada, "law_rune");
    game.begin(ada, "recall quay");
    pass(&mut game, seconds(3600.0));
    game.expect(ada, "teleport_cancelled");

    for line in [
        "cast tidewatch",
        "lead tidewatch",
        "gate tidewatch",
        "travel haven_tree tidewatch",
        "use t",
        "enter g",
        "recall quay",
        "back",
    ] {
        assert_eq!(refused(&mut game, ada, line), NOT_TODAY, "{line}");
    }
    for (from, kind, to) in [(ada, "visit", bob), (bob, "summon", ada)] {
        game.offer(from, kind, to);
        game.say(to, &format!("accept {}", game.name(from)));
        assert_eq!(game.expect(ada, "teleport_refused")["reason"], "requirements", "{kind}");
        game.say(from, &format!("withdraw {}", game.name(to)));
        [from, to].into_iter().for_each(|it| _ = game.expect(it, "offer_ended"));
    }
    assert_eq!(game.count(ada, "law_rune"), runes);
    assert!(game.notice(ada, "home").contains("To go home to Hut you need: A date from"));
    game.settle(ada);
    game.assert_at(ada, HOME);
    game.travel(bob, "back");
}

#[test]
fn a_place_opens_when_its_day_comes() {
    let mut game = game_with(&[(TIDEWATCH_FILE, "open = { from = 2027-01-16 }")]);
    let ada = game.join("ada");
    assert_eq!(game.refusal(ada, "cast tidewatch")["reason"], "requirements");
    pass(&mut game, DAY);
    game.travel(ada, "cast tidewatch");
}

#[test]
fn a_lock_holds_as_far_as_its_radius() {
    for (rule, metres, is_locked) in [
        ("", 50.0, true),
        ("lock_radius = 20", 50.0, false),
        ("", 100.0, false),
        ("lock_radius = 150", 100.0, true),
    ] {
        let rule = format!("{rule}\nrequires = {{ skills = {{ magic = 90 }} }}");
        let mut game = game_with(&[(TIDEWATCH_FILE, &rule)]);
        let ada = game.join_at("ada", TIDEWATCH - Vec2::X * metres);
        game.notice(ada, "mark near");
        game.travel(ada, "home");
        for line in ["back", "recall near"] {
            if is_locked {
                assert_eq!(game.refusal(ada, line)["reason"], "requirements", "{rule}");
            } else {
                game.travel(ada, line);
                game.place(ada, HOME);
            }
        }
    }
}
