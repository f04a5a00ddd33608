//! The whole game in a realm: three real worlds, six real clients and a modelled database, under seeded
//! players and faults. Then the faults stop, and everything must settle.
//!
//! `scripts/simulate realm` runs it at length, and replays one seed.

mod clients;
mod script;
mod tap;
mod worlds;

use std::{collections::VecDeque, sync::Mutex, time::Duration};

use script::Script;

use crate::{counts::Counts, harness::STEP, long_run};

const TURMOIL: Duration = Duration::from_secs(450);
/// Longer than a dead connection, a dial and a lease together.
const HEALING: Duration = Duration::from_secs(40);
const TRACE_LINES: usize = 60;

/// Panics, with the seed and the last things that happened, if a rule is broken.
fn run(seed: u64, turmoil: Duration) -> Counts {
    let mut script = Script::new(seed);
    let (mut worlds, mut clients) = (worlds::Checker::default(), clients::Checker::default());
    let (mut counts, mut trace) = (Counts::default(), VecDeque::new());
    let steps = (turmoil + HEALING).as_millis() / STEP.as_millis();
    for step in 1..=steps {
        let (elapsed, at_rest) = (STEP * step as u32, step == steps);
        let moment = script.step(elapsed.checked_sub(turmoil));
        trace
            .extend(moment.describe().map(|line| format!("{:7.2}  {line}", elapsed.as_secs_f32())));
        trace.drain(..trace.len().saturating_sub(TRACE_LINES));
        moment.count(&mut counts);
        let verdict = worlds.check(&mut script, &moment, at_rest);
        if let Err(why) = verdict.and_then(|()| clients.check(&mut script, &moment, at_rest)) {
            let (settings, trace) = (script.settings.join(" "), Vec::from(trace).join("\n"));
            panic!(
                "seed {seed}: {why}\nsettings: {settings}\n{trace}\nTo replay it: scripts/simulate realm --seed {seed}"
            );
        }
    }
    counts
}

#[test]
fn every_rule_holds_in_a_realm() {
    let mut total = Counts::default();
    (4..6).for_each(|seed| total.add(&run(seed, TURMOIL / 5)));
    println!("{total}");
    assert!(5 * total.count("crossings") >= total.count("journeys"));
    for event in ["crossings: crossed", "crossings: turned_back", "faults: kill", "faults: cut"] {
        assert!(total.count(event) > 0, "there were no {event}");
    }
}

#[test]
#[ignore = "it takes minutes; run scripts/simulate realm"]
fn at_length() {
    let total = Mutex::<Counts>::default();
    long_run::until(100_000, |seed| {
        let counts = run(seed, TURMOIL);
        let mut total = total.lock().unwrap();
        total.add(&counts);
        total.count("journeys")
    });
    println!("{}", total.into_inner().unwrap());
}
