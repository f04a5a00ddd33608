//! How often each thing happened in a simulator's run.

use std::{collections::BTreeMap, fmt};

#[derive(Default, Debug)]
pub struct Counts(BTreeMap<String, u64>);

impl Counts {
    pub fn note(&mut self, event: &str) {
        *self.0.entry(event.into()).or_default() += 1;
    }

    pub fn count(&self, event: &str) -> u64 {
        self.0.get(event).copied().unwrap_or_default()
    }

    pub fn add(&mut self, other: &Self) {
        other
            .0
            .iter()
            .for_each(|(event, count)| *self.0.entry(event.clone()).or_default() += count);
    }
}

impl fmt::Display for Counts {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(event, count)| writeln!(f, "{count:>9}  {event}"))
    }
}
