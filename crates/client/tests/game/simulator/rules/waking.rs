//! Rule 21. Nobody logs in to a copy that has ended, and one who is turned back into it is taken out at once. One whose copy is no
//! longer theirs is taken to the exit when the grace has run, neither sooner nor later. No mark is in a copy.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::routes::WORLD,
    teleport::{CopyId, Journey, Phase, RouteId},
};

use super::{Rule, Verdict};
use crate::{
    harness::{STEP, arrival_of},
    simulator::moment::*,
};

#[derive(Default)]
pub struct Checker {
    /// For how long each has stood in a copy that is not its own, free to be moved.
    overstays: EachLife<Duration>,
    /// The same, in each character's latest life.
    latest_overstays: EachCharacter<Duration>,
    /// When each character was first seen in a copy that is not its own, if it has not been out since.
    since: EachCharacter<Option<Duration>>,
    /// When the store last had each copy.
    last_saved: BTreeMap<CopyId, Duration>,
}

fn is_overstaying(character: &Character) -> bool {
    character.space().copy.is_some_and(|it| it != character.copy)
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let (now, grace) = (scene.now.now, scene.config.copies.grace);
        self.last_saved.extend(scene.now.copies.iter().map(|(_, copy)| (copy.id, now)));
        for (server, Entry { who, fact, state, answers, .. }) in scene.now.entries() {
            let (name, Some(copy)) = (NAMES[*who], state.space().copy) else { continue };
            match (fact, &state.journey) {
                (Fact::Joined, None) if scene.character_before(server, *who).is_none() => {
                    let is_live =
                        self.last_saved.get(&copy).is_some_and(|&at| now - at <= 3 * RECOVERY);
                    let has_ended = !is_live && server.fault_free_for >= 4 * RECOVERY;
                    let own = server.entries.iter().filter(|it| it.state.life == state.life);
                    let journeys = || own.clone().filter_map(|it| it.state.journey.as_ref());
                    let is_turned_back = journeys().any(|it| target_world(it) != server.world);
                    // One whom a drain carries here has not logged in, and keeps what is left of the grace.
                    let is_drained =
                        |it: &Journey| it.route().id == WORLD && it.space().copy == Some(copy);
                    if !is_turned_back && journeys().any(is_drained) {
                        self.overstays.insert(state.life, self.latest_overstays[*who]);
                        continue;
                    }
                    require!(!has_ended || is_turned_back, "{name} wakes in a copy that has ended");
                    if scene.now.copy(copy).is_none() && is_turned_back {
                        self.since[*who] = Some(now.saturating_sub(grace));
                    }
                    if has_ended {
                        self.overstays.insert(state.life, grace);
                    }
                }
                (Fact::Started(route), Some(journey))
                    if *route == RouteId::FORCED
                        && answers.is_none()
                        && !scene.operated(*who, Operation::Place) =>
                {
                    let spot = journey.target();
                    require!(
                        spot.space.is_main()
                            && spot.position.xz() == arrival_of("undercroft_stair"),
                        "{name} is taken to {spot:?}"
                    );
                    let is_abroad = scene.now.copy(copy).is_some_and(|(_, it)| {
                        it.world.as_ref().map(|it| it.as_str()) != server.world
                    });
                    let stay = self.since[*who].map_or(Duration::ZERO, |since| now - since);
                    let is_due = is_overstaying(state) && stay + 4 * STEP >= grace;
                    require!(
                        is_due || is_abroad || !scene.config.is_gentle,
                        "{name} is taken out after {stay:?}"
                    );
                }
                _ => (),
            }
        }
        for (server, who, character) in
            scene.now.characters().filter(|it| it.0.ran && it.2.owner.is_some())
        {
            let (name, is_over) = (NAMES[who], is_overstaying(character));
            self.since[who] = is_over.then(|| self.since[who].unwrap_or(now));
            let is_free = character.health > 0
                && character.in_phase(Phase::Departing).is_none()
                && !server.moved(who);
            let stay = self.overstays.entry(character.life).or_default();
            *stay = if is_over && is_free { *stay + STEP } else { Duration::ZERO };
            self.latest_overstays[who] = *stay;
            require!(*stay <= grace + 3 * STEP, "{name} has overstayed by {:?}", *stay - grace);
            require!(
                character.sheet.marks.iter().all(|it| it.spot.space.copy.is_none()),
                "{name} has a mark in a copy"
            );
        }
        Ok(())
    }
}
