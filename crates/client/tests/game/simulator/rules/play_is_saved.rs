//! Rule 18. However long the store has been away, in the end it holds every character as its server has it.

use farstep_shared::game::sheet::Sheet;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker;

impl Rule for Checker {
    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        for (server, who, character) in moment.characters() {
            let Save { record, owner } = &moment.saves[who];
            // Only a save holds recent speech and offers on the sheet.
            let sheet = Sheet { recent: None, ..Sheet::clone(&record.sheet) };
            require!(
                *owner == server.world.map(|_| server.boot)
                    && sheet == *character.sheet
                    && record.stance.space == character.stance.space
                    && record.stance.position == character.stance.position,
                "{}'s play is not in the store",
                NAMES[who]
            );
        }
        Ok(())
    }
}
