//! Rule 13. A client is told its own sheet and journeys alone, and of others only what is in its sight or beyond
//! the nearest gate that it stands before. So it does not learn where they go. Another world shows it no more than
//! its own would.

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
/// How long a world goes on showing what another has vouched for, with the time for that word to reach it.
pub const VOUCH: Duration = Duration::from_secs(3);

#[derive(Default)]
pub struct Checker {
    views: BTreeMap<(Boot, usize), View>,
    /// What each server last vouched for, with the world that is to show it.
    vouches: BTreeMap<(Boot, usize), Vec<(Location, &'static str)>>,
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
    /// Returns the points that are for other worlds to show, each with that world.
    fn follow(
        &mut self,
        server: &Server,
        before: Option<&Character>,
        character: &Character,
    ) -> Vec<(Location, &'static str)> {
        let here = &character.stance;
        if character.in_phase(Phase::Arriving).is_none() {
            // The server looks at snapshots alone, so it may or may not see a stop of one step.
            if before.is_none_or(|before| before.in_phase(Phase::Arriving).is_none()) {
                self.origins.clear();
            }
            self.origins.push(here.clone());
        }
        let journey = character.journey.as_ref();
        // A crossing that is turned back arrives here, and any other has left before it arrives.
        let is_arriving = character.in_phase(Phase::Arriving).is_some();
        let bound_for = journey.map(|journey| {
            let world = WORLDS.into_iter().find(|&it| Some(it) == target_world(journey));
            (journey.target().clone(), world.filter(|_| !is_arriving))
        });
        let far_sides = self.origins.iter().flat_map(|origin| beyond(origin, server));
        let own = self.origins.iter().chain([here]).map(|it| (it.clone(), None));
        let mut abroad = Vec::new();
        for (point, world) in own.chain(bound_for).chain(far_sides).collect::<Vec<_>>() {
            match world.filter(|&it| server.world.is_some_and(|here| here != it)) {
                Some(world) => abroad.push((point, world)),
                None => self.allow(point, server.clock),
            }
        }
        abroad
    }

    fn allow(&mut self, point: Location, until: Duration) {
        let is_it = |known: &Location| {
            known.space == point.space && known.position.distance(point.position) <= 1.0
        };
        let known = self.viewpoints.iter().rposition(|(known, _)| is_it(known));
        let known = known.and_then(|index| self.viewpoints.remove(index));
        self.viewpoints.push_back((point, known.map_or(until, |it| it.1.max(until))));
    }
}

/// Where the nearest gate leads, of those within 40 m whose front faces this point. Rounding may make it
/// any of several. Each has the world that its destination lies in, if it lies in one.
fn beyond<'a>(
    here: &'a Location,
    server: &'a Server,
) -> impl Iterator<Item = (Location, Option<&'static str>)> {
    let distance = move |gate: &Gate| metres(here, &gate.space, gate.at.position);
    let facing = move |slack: f32| {
        server.gates.iter().filter(move |gate| in_front(gate, here.position) >= slack)
    };
    let nearest = facing(0.01).map(distance).fold(40.0, f32::min);
    let chosen = facing(-0.01).filter(move |gate| distance(gate) <= nearest + 0.01);
    chosen.flat_map(|gate| {
        let place = &server.atlas.destinations[&gate.destination];
        let pin = PINNED.into_iter().find(|(id, _)| *id == gate.destination.as_str());
        // A party's copy can be in any world.
        let is_private = CONTENT.catalogue.is_private(&place.space);
        let hosts = WORLDS.into_iter().filter(move |_| is_private).map(Some);
        hosts.chain([pin.map(|it| it.1)]).map(|world| (place.location(), world))
    })
}

impl Checker {
    fn vouch(&mut self, scene: &Scene, who: usize, points: &[(Location, &str)]) {
        for (point, world) in points {
            for far in scene.now.servers.iter().filter(|it| it.world == Some(world)) {
                let until = far.clock + VOUCH;
                self.views.entry((far.boot, who)).or_default().allow(point.clone(), until);
            }
        }
    }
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
            let abroad = view.follow(server, before, character);
            self.vouch(scene, who, &abroad);
            self.vouches.insert((server.boot, who), abroad);
        }
        // A world repeats its word for one who is between worlds, so another that starts meanwhile hears it too.
        for (server, who) in scene.now.crossings() {
            let abroad = self.vouches.get(&(server.boot, who)).cloned().unwrap_or_default();
            self.vouch(scene, who, &abroad);
        }
        // What a world has vouched for stands while its character is between worlds, and while the news that it does so no
        // more cannot get through.
        let servers = || scene.now.servers.iter().filter(|it| it.world.is_some());
        for (&(boot, who), view) in &mut self.views {
            if servers().any(|it| it.fault_free_for < RECOVERY || it.crossings[who])
                && let Some(server) = scene.now.server(boot)
            {
                let vouched = view.viewpoints.iter_mut().filter(|it| it.1 > server.clock);
                vouched.for_each(|it| it.1 = it.1.max(server.clock + VOUCH));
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
                require!(
                    scene.start_of(frame.who, told).is_ok(),
                    "{name} was told of another's journey: {told:?}"
                );
            }
            for figure in frame.all_figures().filter(|figure| figure.who != frame.who) {
                let other = NAMES[figure.who];
                require!(!figure.has_private_state, "{name} holds {other}'s private state");
            }
            for (figure, body, boot, since) in frame.sightings(before) {
                let other = NAMES[figure.who];
                let view = boot.and_then(|boot| self.views.get(&(boot, frame.who)));
                let lately = view
                    .into_iter()
                    .flat_map(|view| view.viewpoints.iter().rev())
                    .filter(|(_, until)| *until + MARGIN >= since);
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
