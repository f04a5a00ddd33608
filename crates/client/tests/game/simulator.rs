//! A lone server or a realm of three worlds, with real clients, under seeded players and faults. Every rule
//! is checked at every step. Then the faults stop, and everything must settle.
//!
//! `scripts/simulate` runs it at length, and replays one seed.

mod model;
mod moment;
mod recorder;
mod rules;
mod run;
mod sabotage;
mod script;
mod tally;
mod tap;

use std::time::Duration;

pub use moment::Topology;
use run::Run;
pub use tally::Tally;

const SHORT: Duration = Duration::from_secs(100);

/// Panics if a rule is broken.
pub fn play(topology: Topology, seed: u64, turmoil: Duration) -> Run {
    let mut run = Run::new(topology, seed);
    run.play(turmoil).unwrap_or_else(|why| panic!("\n{why}"));
    run
}

fn every_rule_holds_on_every_route(topology: Topology) -> Tally {
    let mut tally = Tally::default();
    (0..4).for_each(|seed| tally.add(&play(topology, seed, SHORT).tally));
    println!("{tally}");
    for route in [
        "home", "spell", "station", "respawn", "forced", "return", "recall", "visit", "item",
        "gate", "lead", "blink",
    ] {
        assert!(tally.count(route, "arrived") > 0, "no {route} teleport arrived");
    }
    for (group, deed) in [
        ("lead", "members taken along"),
        ("parties", "members gone"),
        ("parties", "gifts begun"),
        ("copies", "ended"),
        ("copies", "rewards"),
        ("copies", "taken out"),
    ] {
        assert!(tally.count(group, deed) > 0, "there were no {deed}");
    }
    assert!(tally.count("gate", "opened") > 0, "nobody opened a gate");
    assert!(tally.count("besides", "blows struck by players") > 0, "nobody fought");
    tally
}

#[test]
fn every_rule_holds_on_a_lone_server() {
    every_rule_holds_on_every_route(Topology::LoneDriver);
}

#[test]
fn every_rule_holds_in_a_realm() {
    let tally = every_rule_holds_on_every_route(Topology::Realm);
    assert!(5 * tally.count("crossings", "begun") >= tally.journeys);
    for (group, ending) in [
        ("crossings", "crossed"),
        ("crossings", "turned back"),
        ("besides", "players seen in other worlds"),
        ("faults", "kill"),
        ("faults", "cut"),
    ] {
        assert!(tally.count(group, ending) > 0, "there were no {group}: {ending}");
    }
}

#[test]
fn a_seed_replays_exactly() {
    for topology in [Topology::LoneDriver, Topology::Realm] {
        assert_eq!(play(topology, 6, SHORT / 2).digest(), play(topology, 6, SHORT / 2).digest());
    }
}
