use std::time::Duration;

use farstep_server::game::{
    play::rulings::{LoggedRuling, Ruling, RulingNumber},
    store::{Deletion, Exported, Record, StoreError, Visitor, clock::Timestamp},
};

/// A store's rulings in memory, each with when it was made.
#[derive(Clone, Default)]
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

    pub fn export(&self, visit: Visitor) -> Result<(), StoreError> {
        self.0
            .iter()
            .try_for_each(|(it, made)| visit(Exported::Ruling(it.clone(), Timestamp(*made))))
    }

    pub fn note_deletion(&mut self, deletion: &Deletion, now: Duration) {
        for number in &deletion.erased {
            self.0[number.0 as usize - 1].0 = Ruling::Erased;
        }
        self.0.extend(deletion.rulings.iter().map(|ruling| (ruling.clone(), now)));
    }
}

pub fn clear_ignore_list(record: &mut Record, deletion: &Deletion) {
    record.sheet.ignored.retain(|name| !deletion.names.contains(name));
}
