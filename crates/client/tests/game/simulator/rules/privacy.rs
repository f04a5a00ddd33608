//! A client is told its own sheet and journeys alone, and of others only what is in its sight or beyond
//! the nearest gate that it stands before. So it does not learn where they go.

use std::{collections::VecDeque, time::Duration};

use bevy::prelude::*;
use farstep_shared::teleport::{Gate, Journey, Phase};

use super::{Rule, Verdict};
use crate::simulator::{model::in_front, moment::*};

/// The server's 90 m, with room for what lingers at the edge and for walking.
const SIGHT: f32 = 130.0;
/// The server chooses neighbours in turns, and a walker can be a snapshot late.
const MARGIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Checker {
    journeys: Vec<(Id, Journey)>,
    /// Where each character has stood or been bound for, and until when.
    viewpoints: EachCharacter<VecDeque<(Vec3, Duration)>>,
    /// Where its view may have stayed until its arrival is over.
    origins: EachCharacter<Vec<Vec3>>,
}

/// Where the nearest gate leads, of those within 40 m whose front faces this point. Rounding may make it
/// any of several.
fn beyond(here: Vec3, now: &Moment) -> impl Iterator<Item = Vec3> {
    let distance = move |gate: &Gate| gate.at.position.distance(here);
    let facing =
        move |slack: f32| now.gates.iter().filter(move |gate| in_front(gate, here) >= slack);
    let nearest = facing(0.01).map(distance).fold(40.0, f32::min);
    let chosen = facing(-0.01).filter(move |gate| distance(gate) <= nearest + 0.01);
    chosen.map(|gate| now.atlas.destinations[&gate.destination].arrival.position)
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        for entry in scene.now.entries.iter().filter(|entry| matches!(entry.fact, Fact::Started(_)))
        {
            self.journeys
                .extend(entry.state.journey.clone().map(|journey| (entry.state.life, journey)));
        }
        for (who, character) in scene.now.characters.iter().enumerate() {
            let Some(character) = character else { continue };
            let (here, viewpoints) = (character.stance.position, &mut self.viewpoints[who]);
            let before = scene.before.characters[who].as_ref();
            if self.origins[who].is_empty() {
                // It may be moved in the very first step.
                self.origins[who].extend(before.map(|before| before.stance.position));
            }
            if character.in_phase(Phase::Arriving).is_none() {
                // The server looks at snapshots alone, so it may or may not see a stop of one step.
                if before.is_none_or(|before| before.in_phase(Phase::Arriving).is_none()) {
                    self.origins[who].clear();
                }
                self.origins[who].push(here);
            }
            let bound_for = character.journey.as_ref().map(|journey| journey.arrival().position);
            let far_sides = self.origins[who].iter().flat_map(|&origin| beyond(origin, scene.now));
            for point in
                self.origins[who].iter().copied().chain([here]).chain(bound_for).chain(far_sides)
            {
                viewpoints.retain(|(known, _)| known.distance(point) > 1.0);
                viewpoints.push_back((point, scene.now.now));
            }
        }
        for (_, before, frame) in scene.frames() {
            let name = frame.name;
            for sheet in &frame.sheets {
                require!(
                    sheet.items["fur_cloak"] as usize == frame.who + 1,
                    "{name} was sent another's sheet"
                );
            }
            for told in frame.reports.iter().flat_map(|report| &report.journey) {
                let is_it = |(life, own): &(Id, Journey)| {
                    Some(*life) == frame.life
                        && (own.attempt(), own.request()) == (told.attempt(), told.request())
                };
                require!(
                    self.journeys.iter().rev().any(is_it),
                    "{name} was told of another's journey: {told:?}"
                );
            }
            for figure in frame.figures.iter().filter(|figure| figure.who != frame.who) {
                let other = NAMES[figure.who];
                require!(!figure.has_private_state, "{name} holds {other}'s private state");
                let known = before
                    .figures
                    .iter()
                    .find(|old| old.entity == figure.entity)
                    .and_then(|old| old.body);
                let Some(body) = figure
                    .body
                    .filter(|body| known.is_none_or(|known| known.position != body.position))
                else {
                    continue;
                };
                let lately = self.viewpoints[frame.who]
                    .iter()
                    .rev()
                    .take_while(|(_, until)| *until + MARGIN >= before.heard);
                let in_sight = lately
                    .map(|(point, _)| point.distance(body.position))
                    .any(|distance| distance <= SIGHT);
                require!(
                    in_sight,
                    "{name} learned that {other} is at {}, out of sight",
                    body.position
                );
            }
        }
        Ok(())
    }
}
