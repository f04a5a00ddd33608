//! Rule 16. A crossing ends within 5 s, or as soon after that as its origin can reach the database, and
//! leaves no place reserved. Rules 2 and 3 cover its refusals and its price.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::teleport::CROSSING_TIME;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    /// When each character last left each server, by that server's clock.
    left_at: BTreeMap<(Boot, usize), Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (server, entry) in scene.now.entries() {
            if let Fact::HandedOver = entry.fact {
                self.left_at.insert((server.boot, entry.who), server.clock);
            }
        }
        for server in &scene.now.servers {
            for who in (0..NAMES.len()).filter(|&who| server.crossings[who]) {
                let left_at = self.left_at.get(&(server.boot, who)).ok_or("nobody has left")?;
                let overdue = server.clock.saturating_sub(*left_at + CROSSING_TIME);
                require!(
                    overdue.min(server.fault_free_for) < RECOVERY,
                    "{} is still between worlds",
                    NAMES[who]
                );
            }
        }
        Ok(())
    }

    fn check_at_rest(&mut self, moment: &Moment) -> Verdict {
        require!(moment.reservations == 0, "{} places are still reserved", moment.reservations);
        Ok(())
    }
}
