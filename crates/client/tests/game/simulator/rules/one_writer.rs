//! Rule 14. No save goes back in time, and a world drops a character that another has claimed within a
//! second of hearing from the database. The checker of crashes sees that only the owner's play is saved.

use std::time::Duration;

use super::{Rule, Verdict};
use crate::simulator::moment::*;

#[derive(Default)]
pub struct Checker {
    /// Since when a world has had each without owning it.
    strays: EachLife<Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for (who, name) in NAMES.into_iter().enumerate() {
            let [before, now] =
                [scene.before, scene.now].map(|it| it.saves[who].record.sheet.skills["magic"].0);
            require!(before <= now, "{name}'s save went back");
        }
        for (server, who, character) in scene.now.characters() {
            let Some(world) = server.world else { continue };
            if scene.now.saves[who].owner != Some(server.boot) {
                let stray =
                    scene.now.now - *self.strays.entry(character.life).or_insert(scene.now.now);
                require!(
                    stray.min(server.fault_free_for) < RECOVERY,
                    "{world} plays on with {}",
                    NAMES[who]
                );
            }
        }
        Ok(())
    }
}
