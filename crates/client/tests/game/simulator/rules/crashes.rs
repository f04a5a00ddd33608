//! Rule 12. At every step, the store holds a purse and a place that belonged together, with a flight counted
//! as arrived. While it works it is under a second behind, and a step behind a payment, a cancellation or a
//! death. A character comes back as it left or, after a fault, as it was saved. A deposit that outlives its
//! server comes back as runes, once.

use std::{collections::BTreeSet, sync::Arc, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::sheet::Sheet,
    teleport::{Journey, Location, Phase, RouteId, Space, WorldId},
};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, STEP},
    simulator::{
        model::{saved_sheet, with_pending},
        moment::*,
    },
};

const LONGEST_LAG: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Checker {
    histories: EachCharacter<History>,
    /// The lives in which something has happened. One that was only looked at is not saved.
    touched: BTreeSet<ServerEntity>,
}

#[derive(Default)]
struct History {
    /// From a little before the one in the store.
    versions: Vec<Version>,
    /// The server that has to save the latest of them.
    writer: Option<Boot>,
    may_be_lost: bool,
    /// Play may have been lost since its latest gate was opened.
    deposit_is_in_doubt: bool,
    /// What the latest version was made from, if no journey had a say in it.
    source: Option<Arc<Sheet>>,
}

struct Version {
    sheet: Sheet,
    /// The same, if the store turns down a gift that it has.
    undone: Option<Sheet>,
    place: (Space, Vec2),
    /// The server on which it last opened a gate.
    gate: Option<Boot>,
    /// When it, or a later one, must be in a working store.
    due: Duration,
}

fn on_the_map(at: &Location) -> (Space, Vec2) {
    (at.space.clone(), at.position.xz())
}

/// Less what only times speech and notices.
fn lasting(sheet: Sheet) -> Sheet {
    Sheet { recent: None, overstay: None, untold_refund: None, ..sheet }
}

impl Version {
    /// Whether a character may enter this server so. The checker of deposits says when one is struck off.
    fn explains(&self, entered: &Character, server: &Server, deposit_is_in_doubt: bool) -> bool {
        self.sheets().any(|saved| self.explains_by(saved, entered, server, deposit_is_in_doubt))
    }

    fn sheets(&self) -> impl Iterator<Item = &Sheet> {
        [&self.sheet].into_iter().chain(&self.undone)
    }

    fn explains_by(
        &self,
        saved: &Sheet,
        entered: &Character,
        server: &Server,
        deposit_is_in_doubt: bool,
    ) -> bool {
        let (sheet, mut settled) = (lasting(with_pending(entered, Side::Receiver)), saved.clone());
        let is_from_here =
            |world: &Option<WorldId>| world.as_ref().map(WorldId::as_str) == server.world;
        let deposit = settled.gate_deposit.take_if(|it| is_from_here(&it.world));
        let is_orphaned = deposit.is_some() && self.gate != Some(server.boot);
        let mut repaid = settled.clone();
        for (rune, count) in deposit.into_iter().flat_map(|it| it.runes) {
            *repaid.items.entry(rune).or_default() += count;
        }
        let is_intact = if is_orphaned {
            sheet == repaid
        } else {
            sheet == *saved || sheet == settled || (sheet == repaid && deposit_is_in_doubt)
        };
        // It may step aside for a station that has come since.
        is_intact
            && self.place.0 == *entered.space()
            && self.place.1.distance(entered.place()) <= 3.0
    }
}

impl History {
    fn note(&mut self, character: &Character, due: Duration) {
        let flight = character.in_phase(Phase::Departing).filter(|it| !is_visit_abroad(it));
        let place = match flight.map(Journey::target) {
            _ if character.health == 0 => &CONTENT.catalogue.origins.respawn,
            flight => flight.unwrap_or(&character.stance),
        };
        self.note_at(on_the_map(place), character, due);
    }

    fn note_at(&mut self, place: (Space, Vec2), character: &Character, due: Duration) {
        let source = (character.journey.is_none() && character.pending.is_none())
            .then(|| character.sheet.clone());
        let is_known =
            source.as_ref().zip(self.source.as_ref()).is_some_and(|(a, b)| Arc::ptr_eq(a, b));
        let sheet = (!is_known).then(|| lasting(saved_sheet(character, Side::Receiver)));
        // Only a realm can turn a gift down, but the checker of items holds every store to the sum.
        let undone =
            character.pending.as_ref().map(|_| lasting(saved_sheet(character, Side::Giver)));
        self.source = source;
        match self.versions.last_mut() {
            Some(last)
                if last.place == place && sheet.as_ref().is_none_or(|it| *it == last.sheet) =>
            {
                last.due = last.due.min(due);
                last.undone = undone;
            }
            last => {
                let gate = last.as_ref().and_then(|it| it.gate);
                let sheet = sheet.or_else(|| Some(last?.sheet.clone())).unwrap();
                self.versions.push(Version { sheet, undone, place, gate, due });
            }
        }
    }

    /// The latest version that this save holds.
    fn find(&self, save: &Save) -> Option<usize> {
        let (sheet, place) =
            (lasting(Sheet::clone(&save.record.sheet)), on_the_map(&save.record.stance));
        self.versions.iter().rposition(|it| it.place == place && it.sheets().any(|it| *it == sheet))
    }

    fn check_entry(&self, scene: &Scene, server: &Server, entry: &Entry) -> Verdict {
        let saves = [scene.before, scene.now].map(|it| self.find(&it.saves[entry.who]));
        let candidates = saves.into_iter().flatten().filter(|_| self.may_be_lost);
        let mut candidates = candidates.map(|it| &self.versions[it]).chain(self.versions.last());
        require!(
            self.versions.is_empty()
                || candidates.any(|it| it.explains(&entry.state, server, self.deposit_is_in_doubt)),
            "left as {:?}, and came back as {:?}",
            self.versions.last().map(|it| (&it.place, &it.sheet)),
            entry.state
        );
        Ok(())
    }

    /// A server that owns the character has begun to change it.
    fn hand_to(&mut self, scene: &Scene, who: usize, writer: Boot) {
        if std::mem::take(&mut self.may_be_lost) {
            let saves = [scene.before, scene.now].map(|it| self.find(&it.saves[who]));
            self.versions.truncate(saves.into_iter().flatten().max().map_or(0, |it| it + 1));
        }
        (self.writer, self.source) = (Some(writer), None);
    }

    fn check_save(&mut self, scene: &Scene, save: &Save) -> Verdict {
        let place = on_the_map(&save.record.stance);
        let saved = self.find(save).ok_or_else(|| {
            format!(
                "is saved at {place:?} with {:?}, which never were together",
                *save.record.sheet
            )
        })?;
        let server = self.writer.and_then(|boot| scene.now.server(boot));
        let is_writing = server
            .is_some_and(|it| !it.has_ended && (it.world.is_none() || save.owner == Some(it.boot)));
        self.writer.take_if(|_| self.may_be_lost && !is_writing);
        if self.writer.is_some() && server.is_none_or(Server::is_healthy) {
            let late = self.versions[saved + 1..].iter().find(|it| it.due <= scene.now.now);
            require!(
                late.is_none(),
                "is saved at {place:?}, and should be as {:?}",
                late.map(|version| (&version.place, &version.sheet))
            );
        }
        // Whoever steps back onto the saved spot can have the one between still on its way.
        if server.is_some_and(Server::is_healthy) {
            self.versions.drain(..saved.saturating_sub(8));
        }
        Ok(())
    }
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, of) =
            (scene.now.now, |who: usize| move |why: String| format!("{} {why}", NAMES[who]));
        self.note_risks(scene);
        for (server, entry @ Entry { who, fact, state, .. }) in scene.now.entries() {
            let (history, is_owner) = (&mut self.histories[*who], scene.owns(server, *who));
            let is_urgent = match fact {
                // A world that is cut off can turn back a character that it has lost.
                Fact::Entered if !is_owner && !server.is_healthy() => continue,
                Fact::Entered => {
                    history.check_entry(scene, server, entry).map_err(of(*who))?;
                    continue;
                }
                Fact::Left if !self.touched.contains(&state.life) => continue,
                Fact::Started(_) => state.in_phase(Phase::Departing).is_some(),
                Fact::Cancelled(..)
                | Fact::CastFinished
                | Fact::OpenedGate(..)
                | Fact::DepositSettled
                | Fact::Gave(..)
                | Fact::Awaits => true,
                _ => false,
            };
            if self.touched.insert(state.life) && is_owner {
                history.hand_to(scene, *who, server.boot);
            }
            if history.writer == Some(server.boot) {
                // Until it is revived it counts as on the shrine, though it may land beside it.
                if matches!(fact, Fact::Moved(route, ..) if *route == RouteId::RESPAWN) {
                    let shrine = on_the_map(&CONTENT.catalogue.origins.respawn);
                    history.note_at(shrine, state, now + LONGEST_LAG);
                }
                history.note(state, now + if is_urgent { STEP } else { LONGEST_LAG });
                if let (Fact::OpenedGate(..), Some(last)) = (fact, history.versions.last_mut()) {
                    (last.gate, history.deposit_is_in_doubt) = (Some(server.boot), false);
                }
            }
        }
        self.note_risks(scene);
        for (server, who, character) in scene.now.characters() {
            if self.histories[who].writer == Some(server.boot) {
                self.histories[who].note(character, now + LONGEST_LAG);
            }
        }
        for (who, (history, save)) in self.histories.iter_mut().zip(&scene.now.saves).enumerate() {
            history.check_save(scene, save).map_err(of(who))?;
        }
        Ok(())
    }
}

impl Checker {
    fn note_risks(&mut self, scene: &Scene) {
        for (who, history) in self.histories.iter_mut().enumerate() {
            let writer = history.writer.and_then(|boot| scene.now.server(boot));
            let is_at_risk = writer.is_some_and(|it| it.is_at_risk() && scene.owns(it, who));
            history.may_be_lost |= is_at_risk;
            history.deposit_is_in_doubt |= is_at_risk;
        }
    }
}
