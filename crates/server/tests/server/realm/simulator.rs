//! The realm's state machine alone: several worlds with a toy game, a modelled database, and kills,
//! stops, pauses, cuts, silences and lost answers at any step. Then the faults stop, and everything must
//! settle. Last, the database is rewound.
//!
//! `scripts/simulate custody` runs it at length.

mod fact;
mod host;
mod machine;
mod rules;
mod run;
mod sabotage;

use std::{collections::BTreeSet, sync::Mutex};

use run::run;
use sabotage::Sabotage;

use crate::{counts::Counts, long_run};

#[test]
fn every_rule_holds() {
    let mut total = Counts::default();
    (0..8).for_each(|seed| total.add(&run(seed, None).unwrap()));
    println!("{total}");
    for event in [
        "crossed",
        "turned back",
        "fenced",
        "kills",
        "stuck",
        "bad tickets",
        "waits",
        "full",
        "leftovers",
    ] {
        assert!(total.count(event) > 0, "there were no {event}");
    }
}

#[test]
fn each_checker_catches_a_break_of_its_rule() {
    for (rule, sabotage) in Sabotage::ALL {
        let mut broken = BTreeSet::new();
        let is_caught = (0..8).any(|seed| {
            broken.extend(
                run(seed, Some(sabotage)).err().into_iter().flat_map(|it| it.0.into_keys()),
            );
            broken.contains(&rule)
        });
        assert!(is_caught, "{sabotage:?} broke only {broken:?}");
    }
}

#[test]
#[ignore = "it takes minutes; run scripts/simulate custody"]
fn at_length() {
    let total = Mutex::<Counts>::default();
    long_run::until(1_000_000, |seed| {
        let tally = run(seed, None).unwrap();
        let mut total = total.lock().unwrap();
        total.add(&tally);
        total.count("crossings")
    });
    println!("{}", total.into_inner().unwrap());
}
