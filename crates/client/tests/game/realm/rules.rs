//! Seasons, tolls and spells' cooldowns, between worlds.

use farstep_server::game::store::clock::{Timestamp, WallClock};
use farstep_shared::game::catalogue::Catalogue;

use super::*;

fn realm_with(rules: &[(&str, &str)]) -> Game {
    let mut game = two_worlds(&["world.cooldown=0s", "return.cooldown=0s"]);
    for world in ["east", "west"] {
        game.host(world).content = content_with(rules);
        game.start_world(world);
        game.advance(seconds(2.0));
    }
    game
}

/// Counts from 2027-01-15.
fn set_day(game: &mut Game, day: u64) {
    let now = Timestamp(Duration::from_secs(1_800_000_000 + day * 24 * 3600));
    game.servers().for_each(|it| _ = it.insert_resource(WallClock::new(move || now)));
    game.advance(seconds(0.5));
}

#[test]
fn a_closed_place_in_another_world_is_closed_to_every_crossing_and_is_shown_so() {
    let mut game = realm_with(&[(
        "destinations/tidewatch.toml",
        "world = 'west'\nopen = { until = 2027-01-15 }",
    )]);
    set_day(&mut game, 0);
    let (ada, bob) = (join(&mut game, "east", "ada"), game.at("west").join_at("bob", TIDEWATCH));
    let is_shown_open =
        |game: &mut Game| game.world(ada).resource::<Catalogue>().calendar.is_open("tidewatch");
    game.travel(ada, "cast tidewatch");
    game.notice(ada, "mark quay");
    game.travel(ada, "world east");
    assert!(is_shown_open(&mut game));

    set_day(&mut game, 1);
    assert!(!is_shown_open(&mut game));
    for line in ["cast tidewatch", "recall quay", "world west"] {
        assert_eq!(game.refusal(ada, line)["reason"], "requirements", "{line}");
    }
    for (from, kind, to) in [(ada, "visit", bob), (bob, "summon", ada)] {
        game.offer(from, kind, to);
        game.say(to, &format!("accept {}", game.name(from)));
        assert_eq!(game.expect(ada, "teleport_refused")["reason"], "requirements", "{kind}");
        game.say(from, &format!("withdraw {}", game.name(to)));
        [from, to].into_iter().for_each(|it| _ = game.expect(it, "offer_ended"));
    }
    game.at("east").log_out(ada);
    game.rejoin(ada);
    game.advance(seconds(0.5));
    assert!(!is_shown_open(&mut game));
}

#[test]
fn a_spells_cooldown_crosses_with_its_caster() {
    let mut game = realm_with(&[
        ("destinations/tidewatch.toml", "world = 'west'"),
        ("spells/tidewatch.toml", "cooldown = '1m'"),
    ]);
    let ada = join(&mut game, "east", "ada");
    game.travel(ada, "cast tidewatch");
    assert_in(&mut game, ada, "west", TIDEWATCH);
    game.travel(ada, "back");
    assert_eq!(game.refusal(ada, "cast tidewatch")["reason"], "cooldown");
}

#[test]
fn a_toll_is_paid_once_for_a_crossing_and_repaid_if_that_is_turned_back() {
    let mut game = realm_with(&[("gates/undercroft_gate.toml", "toll = { law_rune = 2 }")]);
    let players = [("west", "ada"), ("east", "bob"), ("east", "cy")]
        .map(|(world, name)| game.at(world).join_as_delver(name));
    let [ada, bob, cy] = players;
    game.form_party(&players);
    let runes = game.count(ada, "law_rune");
    game.go_down(ada);
    game.advance(seconds(1.0));
    game.go_down(bob);
    assert_eq!((game.world_of(bob), game.count(bob, "law_rune")), (Some("west"), runes - 2));

    game.begin(cy, "enter undercroft_gate");
    assert_eq!(game.count(cy, "law_rune"), runes - 2);
    game.kill_world("west", true);
    game.expect(cy, "teleport_cancelled");
    game.settle(cy);
    assert_eq!((game.world_of(cy), game.count(cy, "law_rune")), (Some("east"), runes));
}
