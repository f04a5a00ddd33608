//! Runs the tests' simulator at length, on every core. `scripts/simulate` builds and runs it.

#[macro_use]
extern crate farstep_testkit;

#[path = "../tests/game"]
#[allow(dead_code, unused_imports, reason = "the tests use the rest")]
mod rig {
    pub mod client;
    pub mod harness;
    pub mod simulator;
}

use std::{
    sync::Mutex,
    time::{Duration, Instant},
};

use farstep_testkit::{long_run, verdict};
use rig::{client, harness, simulator};
use simulator::{Tally, Topology};

#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

/// How long each seed plays under faults.
const TURMOIL: Duration = Duration::from_secs(450);

fn main() {
    let is_a_realm = std::env::args().any(|word| word == "realm");
    let topology = if is_a_realm { Topology::Realm } else { Topology::LoneDriver };
    let (total, began) = (Mutex::<Tally>::default(), Instant::now());
    long_run::until(100_000, |seed| {
        let tally = simulator::play(topology, seed, TURMOIL).tally;
        let mut total = total.lock().unwrap();
        total.add(&tally);
        let (journeys, crossings) = (total.journeys, total.count("crossings", "begun"));
        let time = began.elapsed();
        println!(
            "Seed {seed} is clean: {journeys} journeys and {crossings} crossings in {time:.0?}"
        );
        total.journeys
    });
    println!("{}", total.into_inner().unwrap());
}
