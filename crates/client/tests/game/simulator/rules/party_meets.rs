//! Rule 19. Each character is given the copy that the store has for its party, and none that is another's. Those who
//! stand in one copy are soon in one world. The model holds every way in to the copy that was given.

use std::{collections::BTreeMap, time::Duration};

use farstep_shared::teleport::CopyId;

use super::{Rule, Verdict};
use crate::{harness::STEP, simulator::moment::*};

/// Longer than a crossing that fails, with the slowest client.
const LONGEST_SPLIT: Duration = Duration::from_secs(25);

#[derive(Default)]
pub struct Checker {
    /// For how long each has had the wrong copy on a server that could know better.
    wrong_for: EachLife<Duration>,
    split_for: BTreeMap<CopyId, Duration>,
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let copies = &scene.now.copies;
        for (who, name) in NAMES.into_iter().enumerate() {
            let own = copies.iter().filter(|(members, _)| members.contains(&who)).count();
            require!(own <= 1, "{name} has {own} copies");
        }
        for (server, who, character) in scene.now.characters() {
            let is_right = match copies.iter().find(|(members, _)| members.contains(&who)) {
                Some((_, saved)) => saved.id == character.copy,
                None => scene.now.copy(character.copy).is_none(),
            };
            let wrong_for = self.wrong_for.entry(character.life).or_default();
            *wrong_for =
                if is_right || !server.is_healthy() { Duration::ZERO } else { *wrong_for + STEP };
            require!(*wrong_for < 3 * RECOVERY, "{} is not given the party's copy", NAMES[who]);
        }
        let is_calm = scene.now.servers.iter().all(|it| it.is_healthy() && !it.is_draining);
        let inside: Vec<_> = (scene.now.characters())
            .filter_map(|(server, _, it)| {
                Some((it.space().copy.filter(|_| it.owner.is_some())?, server.boot))
            })
            .collect();
        let is_split =
            |id| inside.iter().any(|a| a.0 == id && inside.iter().any(|b| b.0 == id && a.1 != b.1));
        self.split_for.retain(|&id, _| is_calm && is_split(id));
        for (_, copy) in copies.iter().filter(|(_, copy)| is_split(copy.id)) {
            let split_for = self.split_for.entry(copy.id).or_default();
            *split_for += STEP;
            require!(*split_for < LONGEST_SPLIT, "{copy:?} is played in two worlds");
        }
        Ok(())
    }
}
