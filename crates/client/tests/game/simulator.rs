//! The real server and clients, under seeded players, faults and weather, with every rule checked
//! at every step. Then the faults stop, and everything must settle.
//!
//! `scripts/simulate` runs it at length, and replays one seed.

mod model;
mod moment;
mod recorder;
mod rules;
mod run;
mod script;
mod tally;
mod tap;

use std::{
    sync::{
        Mutex,
        atomic::{AtomicU64, Ordering},
    },
    thread,
};

use run::run;
use tally::Tally;

/// A long run stops at this many.
const MOST_FAILURES: usize = 8;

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

/// Runs seeds from `FARSTEP_SEED` or a random one, until `FARSTEP_JOURNEYS` have been started.
#[test]
#[ignore = "it takes minutes; run scripts/simulate"]
fn at_length() {
    let setting =
        |name, default| std::env::var(name).map_or(default, |text| text.parse().expect(name));
    // Seeds that have been run before can only find what has been mended already.
    let first = setting("FARSTEP_SEED", fastrand::u64(..1_000_000_000_000));
    let journeys = setting("FARSTEP_JOURNEYS", 100_000);
    println!("Starting at seed {first}");
    let (next, total, failed) =
        (AtomicU64::new(first), Mutex::<Tally>::default(), Mutex::new(Vec::new()));
    let work = || loop {
        let seed = next.fetch_add(1, Ordering::Relaxed);
        match std::panic::catch_unwind(|| run(seed)) {
            Ok(outcome) => total.lock().unwrap().add(&outcome.tally),
            Err(_) => failed.lock().unwrap().push(seed),
        }
        if total.lock().unwrap().journeys >= journeys
            || journeys <= 1
            || failed.lock().unwrap().len() >= MOST_FAILURES
        {
            return;
        }
    };
    let threads = if journeys <= 1 { 1 } else { thread::available_parallelism().unwrap().get() };
    thread::scope(|scope| (0..threads).for_each(|_| _ = scope.spawn(work)));
    println!("Seeds {first} to {}: {}", next.into_inner() - 1, total.into_inner().unwrap());
    assert_eq!(failed.into_inner().unwrap(), [0; 0], "these seeds broke a rule");
}
