//! One checker for each of a realm's rules in `docs/guarantees.md`. Each keeps a model of its own.

mod delivered;
mod exactly_once;
mod never_locked_out;
mod one_writer;
mod outliving;

use std::time::Duration;

use farstep_server::game::realm::database::{Claim, Request, RunId};

use super::{
    fact::{Fact, NAMES, State},
    host::Host,
    machine::Machine,
};
use crate::harness::model::{Model, Saved};
use crate::verdict::Verdict;

pub trait Rule {
    /// Straight after the fact.
    fn hear(&mut self, fact: &Fact, scene: &Scene) -> Verdict;

    /// After each step. The last is `at_rest`, long after the last fault.
    fn check(&mut self, scene: &Scene, at_rest: bool) -> Verdict;
}

pub fn all() -> Vec<(u8, Box<dyn Rule>)> {
    vec![
        (14, Box::<one_writer::Checker>::default()),
        (15, Box::<exactly_once::Checker>::default()),
        (16, Box::<delivered::Checker>::default()),
        (17, Box::<never_locked_out::Checker>::default()),
        (18, Box::<outliving::Checker>::default()),
    ]
}

pub struct Scene<'a> {
    pub model: &'a Model,
    pub machines: &'a [Machine],
    pub lease: Duration,
}

impl Scene<'_> {
    fn row(&self, who: usize) -> Option<&Saved> {
        self.model.characters.get(&NAMES[who].1)
    }

    /// Each running world, with how long it has been free of faults.
    fn hosts(&self) -> impl Iterator<Item = (&Host, Duration)> {
        self.machines
            .iter()
            .filter_map(|it| Some((it.host.as_ref()?, self.model.now - it.calm_since)))
    }

    fn calm_for(&self, run: RunId) -> Duration {
        self.hosts().find(|(host, _)| host.run == run).map_or(Duration::ZERO, |(_, calm)| calm)
    }

    /// If this fact is a claim that has just been won: the claim, its character, and the row before.
    fn won<'a>(&self, fact: &'a Fact) -> Option<(&'a Claim, usize, Option<&'a Saved>)> {
        let Fact::Applied(Request::Claim(claim), rows) = fact else { return None };
        let (who, before) = (rows[0].0, rows[0].1.as_ref());
        let version = |row: Option<&Saved>| row.map(|row| row.version);
        (version(self.row(who)) != version(before)).then_some((claim, who, before))
    }
}

fn state(row: Option<&Saved>) -> State {
    row.and_then(|row| row.record.as_deref()).map(State::of).unwrap_or_default()
}
