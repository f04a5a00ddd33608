//! The return point is where the last trip that its player asked for began, and in that world if the trip
//! crossed to a pinned place. A return spends it, and nothing else touches it.

use farstep_shared::teleport::{Location, WorldId};

use super::{Rule, Verdict};
use crate::simulator::{model::way_back, moment::*};

#[derive(Default)]
pub struct Checker {
    due: EachLife<(Option<Location>, Option<WorldId>)>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (_, Entry { who, fact, state, .. }) in scene.now.entries() {
            let due = match (fact, &state.journey) {
                (Fact::Entered, _) => {
                    Some((state.sheet.return_point.clone(), state.sheet.return_world.clone()))
                }
                (Fact::Moved(..), Some(journey)) => {
                    let start = scene.start_of(*who, journey)?;
                    way_back(journey, (start.stance.clone(), start.world))
                }
                _ => None,
            };
            self.due.extend(due.map(|due| (state.life, due)));
        }
        for (_, who, Character { life, sheet, .. }) in scene.now.characters() {
            let (held, due) =
                ((sheet.return_point.clone(), sheet.return_world.clone()), &self.due[life]);
            require!(held == *due, "{} would return to {held:?}, not {due:?}", NAMES[who]);
        }
        Ok(())
    }
}
