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

/// Plays four seeds, and then more until each route has arrived and each of `also` has happened.
fn every_rule_holds_on_every_route(topology: Topology, also: &[(&str, &str)]) -> Tally {
    let routes = [
        "home", "spell", "station", "respawn", "forced", "return", "recall", "visit", "item",
        "gate", "lead", "blink",
    ];
    let deeds = [
        ("lead", "members taken along"),
        ("parties", "members gone"),
        ("parties", "gifts begun"),
        ("copies", "ended"),
        ("copies", "rewards"),
        ("copies", "taken out"),
        ("gate", "opened"),
        ("besides", "blows struck by players"),
    ];
    let mut lacking = [&routes.map(|route| (route, "arrived")), &deeds[..], also].concat();
    let mut tally = Tally::default();
    for seed in 0..12 {
        tally.add(&play(topology, seed, SHORT).tally);
        lacking.retain(|(group, deed)| tally.count(group, deed) == 0);
        if seed >= 3 && lacking.is_empty() {
            return tally;
        }
    }
    panic!("{tally}\nthese never happened: {lacking:?}");
}

#[test]
fn every_rule_holds_on_a_lone_server() {
    every_rule_holds_on_every_route(Topology::LoneDriver, &[]);
}

#[test]
fn every_rule_holds_in_a_realm() {
    let also = [
        ("crossings", "crossed"),
        ("crossings", "turned back"),
        ("besides", "players seen in other worlds"),
        ("faults", "kill"),
        ("faults", "cut"),
    ];
    let tally = every_rule_holds_on_every_route(Topology::Realm, &also);
    assert!(5 * tally.count("crossings", "begun") >= tally.journeys);
}

#[test]
fn a_seed_replays_exactly() {
    for topology in [Topology::LoneDriver, Topology::Realm] {
        assert_eq!(play(topology, 6, SHORT / 2).digest(), play(topology, 6, SHORT / 2).digest());
    }
}
