//! A limit of so many in any stretch of time.

use std::{collections::VecDeque, time::Duration};

#[derive(Clone, Copy)]
pub struct Rate {
    pub most: usize,
    pub within: Duration,
}

/// When something was done of late, by the simulation's clock.
#[derive(Default)]
pub struct Recent(VecDeque<Duration>);

impl Recent {
    /// Counts one more, or says how long it is until there is room for one.
    pub fn count(&mut self, now: Duration, rate: Rate) -> Result<(), Duration> {
        self.0.retain(|&then| now < then + rate.within);
        match self.0.front() {
            Some(&oldest) if self.0.len() >= rate.most => return Err(oldest + rate.within - now),
            _ => self.0.push_back(now),
        }
        Ok(())
    }

    pub fn latest(&self) -> Option<Duration> {
        self.0.back().copied()
    }
}
