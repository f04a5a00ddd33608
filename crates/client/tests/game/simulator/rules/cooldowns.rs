//! Home's cooldown starts at the move, and at nothing else. It runs on through logouts and restarts,
//! no clock makes it longer than its length, and the client never shows it as over too soon.

use std::time::Duration;

use farstep_shared::teleport::RouteId;

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

/// A load and a save each fall somewhere within their step.
const ROUNDING: Duration = STEP.saturating_mul(2);

#[derive(Default)]
pub struct Checker {
    models: EachCharacter<Model>,
}

#[derive(Default)]
struct Model {
    started_at: Duration,
    ends_at: Duration,
    /// The clock has stepped, or a save may have been lost, so the next load can differ.
    in_doubt: bool,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, length) = (scene.now.now, scene.timings.home_cooldown);
        let deeds = &scene.now.deeds;
        for model in &mut self.models {
            let unsaved = scene.before.disk_is_full || now <= model.started_at + ROUNDING;
            model.in_doubt |= deeds.clock_stepped || (deeds.rebooted && unsaved);
        }
        for Entry { who, fact, state } in &scene.now.entries {
            let (name, model) = (NAMES[*who], &mut self.models[*who]);
            match fact {
                Fact::Moved(route, _, _) if *route == RouteId::HOME => {
                    (model.started_at, model.ends_at) = (now, now + length)
                }
                Fact::Entered => {
                    let due = model.ends_at.saturating_sub(now);
                    let runs_on = state.cooldown.abs_diff(due) <= ROUNDING
                        || std::mem::take(&mut model.in_doubt);
                    require!(
                        runs_on && state.cooldown <= length,
                        "{name} came back with {:?} to wait, not {due:?}",
                        state.cooldown
                    );
                    (model.started_at, model.ends_at) = (now, now + state.cooldown);
                }
                _ => (),
            }
        }
        for ((model, character), name) in self.models.iter().zip(&scene.now.characters).zip(NAMES) {
            let (Some(character), due) = (character, model.ends_at.saturating_sub(now)) else {
                continue;
            };
            require!(
                character.cooldown == due,
                "{name} has {:?} to wait, not {due:?}",
                character.cooldown
            );
        }
        for (_, _, frame) in scene.frames() {
            require!(
                frame.cooldown <= length,
                "{} shows a cooldown of {:?}",
                frame.name,
                frame.cooldown
            );
            let own =
                scene.now.characters[frame.who].as_ref().filter(|own| own.owner == frame.line);
            if let Some(own) =
                own.filter(|_| frame.playing && frame.heard >= self.models[frame.who].started_at)
            {
                require!(
                    frame.cooldown >= own.cooldown,
                    "{} shows {:?} of {:?}",
                    frame.name,
                    frame.cooldown,
                    own.cooldown
                );
            }
        }
        Ok(())
    }
}
