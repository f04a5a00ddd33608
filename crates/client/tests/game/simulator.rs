//! The real server and clients, under seeded players, faults and weather, with every rule checked
//! at every step. Then the faults stop, and everything must settle.
//!
//! `scripts/simulate` runs it at length, and replays one seed.

pub mod model;
mod moment;
mod recorder;
mod rules;
mod run;
mod script;
mod tally;
mod tap;

use std::sync::Mutex;

use run::run;
use tally::Tally;

use crate::long_run;

#[test]
fn every_rule_holds_on_every_route() {
    let mut tally = Tally::default();
    (0..4).for_each(|seed| tally.add(&run(seed).tally));
    println!("{tally}");
    for route in [
        "home", "spell", "station", "respawn", "forced", "return", "recall", "visit", "item",
        "gate",
    ] {
        assert!(tally.count(route, "arrived") > 0, "no {route} teleport arrived");
    }
    assert!(tally.count("besides", "blows struck by players") > 0, "nobody fought");
}

#[test]
fn a_seed_replays_exactly() {
    assert_eq!(run(4).digest, run(4).digest);
}

#[test]
#[ignore = "it takes minutes; run scripts/simulate"]
fn at_length() {
    let total = Mutex::<Tally>::default();
    long_run::until(100_000, |seed| {
        let tally = run(seed).tally;
        let mut total = total.lock().unwrap();
        total.add(&tally);
        total.journeys
    });
    println!("{}", total.into_inner().unwrap());
}
