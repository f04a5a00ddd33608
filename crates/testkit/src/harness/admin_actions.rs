use std::time::Duration;

use farstep_server::game::{
    play::admin_actions::{ActionNumber, AdminAction, LoggedAction},
    store::{Deletion, Exported, Record, StoreError, Visitor, clock::Timestamp},
};

/// A store's admin actions in memory, each with when it was made.
#[derive(Clone, Default)]
pub struct ActionLog(pub Vec<(AdminAction, Duration)>);

impl ActionLog {
    pub fn since(&self, after: ActionNumber, now: Duration) -> Vec<LoggedAction> {
        let logged = |((action, made), number): (&(AdminAction, Duration), _)| LoggedAction {
            number: ActionNumber(number),
            action: action.clone(),
            age: now.saturating_sub(*made),
        };
        self.0.iter().zip(1..).skip(after.0 as usize).map(logged).collect()
    }

    pub fn export(&self, visit: Visitor) -> Result<(), StoreError> {
        self.0
            .iter()
            .try_for_each(|(it, made)| visit(Exported::AdminAction(it.clone(), Timestamp(*made))))
    }

    pub fn note_deletion(&mut self, deletion: &Deletion, now: Duration) {
        for number in &deletion.erased {
            self.0[number.0 as usize - 1].0 = AdminAction::Erased;
        }
        self.0.extend(deletion.admin_actions.iter().map(|action| (action.clone(), now)));
    }
}

pub fn clear_ignore_list(record: &mut Record, deletion: &Deletion) {
    record.sheet.ignored.retain(|name| !deletion.names.contains(name));
}
