use std::time::Duration;

use farstep_server::game::play::rulings::{LoggedRuling, Ruling, RulingNumber};

/// A store's rulings in memory, each with when it was made.
#[derive(Default)]
pub struct RulingLog(pub Vec<(Ruling, Duration)>);

impl RulingLog {
    pub fn since(&self, after: RulingNumber, now: Duration) -> Vec<LoggedRuling> {
        let logged = |((ruling, made), number): (&(Ruling, Duration), _)| LoggedRuling {
            number: RulingNumber(number),
            ruling: ruling.clone(),
            age: now.saturating_sub(*made),
        };
        self.0.iter().zip(1..).skip(after.0 as usize).map(logged).collect()
    }
}
