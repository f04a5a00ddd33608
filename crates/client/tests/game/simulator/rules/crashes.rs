//! At every step, the disk holds a purse and a place that belonged together, with a flight counted
//! as arrived. While it works it is under a second behind, and a step behind a payment, a
//! cancellation or a death. A deposit that outlives its server comes back as runes, once.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::sheet::Sheet,
    teleport::{Journey, Phase},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::{model::sheet_after_the_move, moment::*},
};

#[derive(Default)]
pub struct Checker {
    /// From a little before the one on the disk.
    histories: EachCharacter<Vec<Version>>,
    /// Whether the server has been replaced since each was last in the world.
    orphaned: EachCharacter<bool>,
}

struct Version {
    sheet: Sheet,
    place: Vec2,
    /// When it, or a later one, must be on a working disk.
    due: Duration,
}

/// Less what only times speech and notices.
fn lasting(sheet: Sheet) -> Sheet {
    Sheet { recent: None, untold_refund: None, ..sheet }
}

/// The sheet that a character must enter the world with. The checker of deposits says when one is struck off.
fn on_entering(mut saved: Sheet, entered: &Sheet, is_orphaned: bool) -> Sheet {
    let deposit = saved.gate_deposit.take_if(|_| is_orphaned || entered.gate_deposit.is_none());
    for (rune, count) in deposit.filter(|_| is_orphaned).into_iter().flat_map(|it| it.runes) {
        *saved.items.entry(rune).or_default() += count;
    }
    saved
}

impl Checker {
    fn note(&mut self, who: usize, character: &Character, due: Duration) {
        let place = match character.in_phase(Phase::Departing).map(Journey::arrival) {
            _ if character.health == 0 => CONTENT.catalogue.origins.respawn,
            flight => flight.unwrap_or(character.stance),
        };
        let (sheet, place) = (&lasting(sheet_after_the_move(character)), place.position.xz());
        match self.histories[who].last_mut() {
            Some(last) if (&last.sheet, last.place) == (sheet, place) => {
                last.due = last.due.min(due)
            }
            _ => self.histories[who].push(Version { sheet: sheet.clone(), place, due }),
        }
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let now = scene.now.now;
        let soon = now + Duration::from_secs(1);
        for (who, character) in scene.before.characters.iter().enumerate() {
            if let Some(character) = character.as_ref().filter(|_| self.histories[who].is_empty()) {
                self.note(who, character, now);
            }
        }
        let mut entries: Vec<_> = scene.now.entries.iter().collect();
        for (after, entry) in scene.now.settlements.iter().rev() {
            entries.insert(*after, entry);
        }
        for Entry { who, fact, state } in entries {
            let urgent = match fact {
                Fact::Started(_) => state.in_phase(Phase::Departing).is_some(),
                fact => {
                    matches!(
                        fact,
                        Fact::Cancelled(..)
                            | Fact::CastFinished
                            | Fact::OpenedGate(..)
                            | Fact::DepositSettled
                    )
                }
            };
            if let (Fact::Entered, Some(last)) = (fact, self.histories[*who].last()) {
                // It may step aside for a station that has come since.
                let is_orphaned = std::mem::take(&mut self.orphaned[*who]);
                let due = on_entering(last.sheet.clone(), &state.sheet, is_orphaned);
                let intact = due == lasting(state.sheet.clone())
                    && last.place.distance(state.place()) <= 3.0;
                require!(
                    intact,
                    "{} left at {} and came back as {state:?}",
                    NAMES[*who],
                    last.place
                );
            }
            self.note(*who, state, if urgent { now + STEP } else { soon });
        }
        for (who, save) in scene.now.saves.iter().enumerate() {
            scene.now.characters[who].iter().for_each(|character| self.note(who, character, soon));
            let (name, history, place) =
                (NAMES[who], &mut self.histories[who], save.stance.position.xz());
            let sheet = lasting(Sheet::clone(&save.sheet));
            let saved = history
                .iter()
                .rposition(|version| version.sheet == sheet && version.place == place);
            let saved = saved.ok_or_else(|| {
                format!(
                    "{name} is saved at {place} with {:?}, which never were together",
                    save.sheet.items
                )
            })?;
            if scene.now.deeds.rebooted {
                history.truncate(saved + 1);
                self.orphaned[who] = true;
            }
            let late = history[saved + 1..]
                .iter()
                .find(|version| version.due <= now && !scene.now.disk_is_full);
            require!(
                late.is_none(),
                "{name} is saved at {place}, and should be at {:?}",
                late.map(|version| version.place)
            );
            // Whoever steps back onto the saved spot can have the one between still on its way.
            history.drain(..saved.saturating_sub(8));
        }
        Ok(())
    }
}
