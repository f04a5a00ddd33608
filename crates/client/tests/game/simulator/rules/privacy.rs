//! Rule 13. A client is told its own sheet and journeys alone, and of others only what is in its sight or beyond
//! the nearest gate that it stands before. So it does not learn where they go.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bevy::prelude::default;
use farstep_shared::teleport::{Gate, Location, Phase};

use super::{Rule, Verdict};
use crate::{
    harness::{CONTENT, PINNED},
    simulator::{model::in_front, moment::*},
};

/// The server's 90 m, with room for what lingers at the edge and for walking.
const SIGHT: f32 = 130.0;
/// The server chooses neighbours in turns, and a walker can be a snapshot late.
const MARGIN: Duration = Duration::from_secs(1);

#[derive(Default)]
pub struct Checker {
    views: BTreeMap<(Boot, usize), View>,
}

/// What one server may show one player.
#[derive(Default)]
struct View {
    /// Where the character has stood or been bound for, and until when.
    viewpoints: VecDeque<(Location, Duration)>,
    /// Where its view may have stayed until its arrival is over.
    origins: Vec<Location>,
}

impl View {
    fn follow(&mut self, server: &Server, before: Option<&Character>, character: &Character) {
        let here = &character.stance;
        if character.in_phase(Phase::Arriving).is_none() {
            // The server looks at snapshots alone, so it may or may not see a stop of one step.
            if before.is_none_or(|before| before.in_phase(Phase::Arriving).is_none()) {
                self.origins.clear();
            }
            self.origins.push(here.clone());
        }
        let bound_for = character.journey.as_ref().map(|journey| journey.target().clone());
        let far_sides = self.origins.iter().flat_map(|origin| beyond(origin, server));
        for point in
            self.origins.iter().cloned().chain([here.clone()]).chain(bound_for).chain(far_sides)
        {
            let known = self.viewpoints.iter().rposition(|(known, _)| {
                known.space == point.space && known.position.distance(point.position) <= 1.0
            });
            if let Some(index) = known {
                self.viewpoints.remove(index);
            }
            self.viewpoints.push_back((point, server.clock));
        }
    }
}

/// Where the nearest gate leads, of those within 40 m whose front faces this point. Rounding may make it
/// any of several. A gate to another world shows nothing of this one.
fn beyond<'a>(here: &'a Location, server: &'a Server) -> impl Iterator<Item = Location> {
    let distance = move |gate: &Gate| metres(here, &gate.space, gate.at.position);
    let facing = move |slack: f32| {
        server.gates.iter().filter(move |gate| in_front(gate, here.position) >= slack)
    };
    let nearest = facing(0.01).map(distance).fold(40.0, f32::min);
    let chosen = facing(-0.01).filter(move |gate| distance(gate) <= nearest + 0.01);
    let leads_abroad = |gate: &Gate| {
        let pin = PINNED.into_iter().find(|(id, _)| *id == gate.destination.as_str());
        pin.zip(server.world).is_some_and(|((_, there), here)| there != here)
    };
    let local = chosen.filter(move |gate| !leads_abroad(gate));
    local.map(|gate| server.atlas.destinations[&gate.destination].location())
}

impl Rule for Checker {
    fn check(&mut self, scene: &Scene) -> Verdict {
        let leaving = scene.now.entries().filter(|it| matches!(it.1.fact, Fact::HandedOver));
        let leaving = leaving.map(|(server, entry)| (server, entry.who, &entry.state));
        for (server, who, character) in leaving.chain(scene.now.characters().filter(|it| it.0.ran))
        {
            let (view, before) =
                (self.views.entry((server.boot, who)), scene.character_before(server, who));
            // It may be moved in the very first step.
            let origins = || before.map(|it| it.stance.clone()).into_iter().collect();
            let view = view.or_insert_with(|| View { origins: origins(), ..default() });
            view.follow(server, before, character);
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
                require!(
                    scene.start_of(frame.who, told).is_ok(),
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
                let view = frame.connection.and_then(|it| self.views.get(&(it.boot, frame.who)));
                let lately = view
                    .into_iter()
                    .flat_map(|view| view.viewpoints.iter().rev())
                    .take_while(|(_, until)| *until + MARGIN >= before.heard.min(frame.heard));
                let in_sight = lately
                    .filter(|(point, _)| point.space.id == CONTENT.grounds.at(body.space).space.id)
                    .map(|(point, _)| point.position.distance(body.position))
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
