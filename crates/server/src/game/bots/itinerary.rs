//! Where a bot goes. It knows where it stands by walking with the server's own stride.

use std::{f32::consts::TAU, time::Duration};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        STEP,
        catalogue::Monster,
        content::Content,
        marks::MarkName,
        reach::nearest_in_reach,
        routes,
        sheet::Sheet,
        world::{EXTENT, Intent, MOST_WAYPOINTS, RUN_SPEED, find_path},
    },
    teleport::{Arrival, Destination, Gate, Location, Network, Space, Station, TeleportRequest},
};
use fastrand::Rng;

/// The mean time from one teleport to the next.
const INTERVAL: Duration = Duration::from_secs(60);
/// Long enough for an invitation to be answered.
const MOMENT: Duration = Duration::from_secs(1);
/// The longest walk of one order, in metres.
const LEG: f32 = 30.0;
/// Steps to stand after a walk, in which the server finishes it too.
const REST: u8 = 4;
/// Steps from one choice of a monster to the next.
const BOUT: u8 = 60;
/// A bot that means to fight or die looks this far for a camp of monsters.
const BRAVADO: f32 = 130.0;

pub(super) enum BotAction {
    Walk(Vec<Vec2>),
    /// The nearest monster to this point.
    Attack(Vec3),
    Teleport(TeleportRequest),
    Mark(MarkName),
    /// Any player that it knows of.
    Visit,
}

#[derive(Clone, Copy, PartialEq)]
enum Trip {
    Home,
    Spell,
    Return,
    /// With no mark yet, it sets one in place of travelling.
    Recall,
    Visit,
    /// By a teleport item if it has one, and otherwise by a spell.
    Item,
    /// It walks out from the station and back again.
    Station,
    /// It walks into a camp of monsters and stands there.
    Death,
    /// It walks into a camp of monsters, fights them, and leaves by a spell.
    Hunt,
    /// It walks up to a standing gate, and goes through.
    Gate,
    /// It stands and waits to be sent.
    Stay,
}

pub(super) struct Itinerary {
    space: Space,
    stance: Arrival,
    intent: Intent,
    rest: u8,
    heading: f32,
    /// Where each leg since the latest arrival began.
    trail: Vec<Vec2>,
    /// `None` until it has been chosen.
    trip: Option<Trip>,
    until_trip: Duration,
    fights: bool,
    /// It takes no trip out of its space.
    is_confined: bool,
    rng: Rng,
}

impl Itinerary {
    pub fn new(start: &Location, fights: bool, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        Self {
            space: start.space.clone(),
            stance: start.stance(),
            intent: Intent::Stand,
            rest: 0,
            heading: rng.f32() * TAU,
            trail: Vec::new(),
            trip: None,
            until_trip: INTERVAL.mul_f32(rng.f32()),
            fights,
            is_confined: false,
            rng,
        }
    }

    pub fn halt(&mut self) {
        self.intent = Intent::Stand;
    }

    pub fn land(&mut self, landing: &Location) {
        self.space.clone_from(&landing.space);
        (self.stance, self.heading) = (landing.stance(), self.rng.f32() * TAU);
        self.trail.clear();
        self.trip
            .take_if(|trip| matches!(trip, Trip::Station | Trip::Gate | Trip::Death | Trip::Hunt));
    }

    pub fn space(&self) -> &Space {
        &self.space
    }

    pub fn is_within(&self, metres: f32, space: &Space, point: Vec3) -> bool {
        self.space == *space && self.stance.position.distance(point) <= metres
    }

    /// Stands still for about this long.
    pub fn pause(&mut self, time: Duration) {
        self.halt();
        self.rest = time.div_duration_f32(STEP) as u8;
    }

    /// Stands for a moment, and then leaves by a spell.
    pub fn cast_soon(&mut self) {
        (self.trip, self.until_trip) = (Some(Trip::Spell), MOMENT);
        self.pause(MOMENT);
    }

    pub fn stay(&mut self) {
        self.trip = Some(Trip::Stay);
    }

    pub fn confine(&mut self) {
        (self.trip, self.is_confined) = (None, true);
    }

    pub fn go_home_in(&mut self, delay: Duration) {
        (self.trip, self.until_trip) = (Some(Trip::Home), delay);
    }

    pub fn wait(&mut self, delta: Duration) {
        self.until_trip = self.until_trip.saturating_sub(delta);
    }

    /// One step of being free to act.
    pub fn step(&mut self, content: &Content, sheet: &Sheet) -> Option<BotAction> {
        let trip = self.trip.unwrap_or_else(|| self.choose_trip(content, sheet));
        self.trip = Some(trip);
        if trip == Trip::Stay {
            return None;
        }
        let is_back = self.trail.is_empty() && self.intent == Intent::Stand && self.rest == 0;
        if trip == Trip::Gate
            && self.until_trip.is_zero()
            && self.intent == Intent::Stand
            && self.rest == 0
        {
            return Some(self.approach_gate(content, sheet));
        }
        if self.until_trip.is_zero() && trip != Trip::Gate && (trip != Trip::Station || is_back) {
            (self.trip, self.until_trip) = (None, INTERVAL.mul_f32(0.75 + 0.5 * self.rng.f32()));
            return Some(self.depart(trip, content, sheet));
        }
        if self.intent != Intent::Stand {
            self.intent.stride(content.grounds.of(&self.space), &mut self.stance, RUN_SPEED);
            return None;
        }
        if self.rest > 0 {
            self.rest -= 1;
            return None;
        }
        if trip == Trip::Hunt && !self.trail.is_empty() {
            self.rest = BOUT;
            return Some(BotAction::Attack(self.stance.position));
        }
        let path = self.next_path(trip, content)?;
        (self.intent, self.rest) = (Intent::Follow(path.iter().copied().collect()), REST);
        Some(BotAction::Walk(path))
    }

    fn choose_trip(&mut self, content: &Content, sheet: &Sheet) -> Trip {
        let at_station = self.trail.is_empty() && self.station(content).is_some();
        match self.rng.u8(..10) {
            _ if self.is_confined => Trip::Gate,
            9 if self.gate(content, sheet).is_some() => Trip::Gate,
            0 if self.camp(Trip::Death, content).is_some() => Trip::Death,
            6..9 if self.fights && self.camp(Trip::Hunt, content).is_some() => {
                // Or a crowd that has landed together would all search for a path in one step.
                self.rest = self.rng.u8(..BOUT);
                Trip::Hunt
            }
            0..4 if at_station => Trip::Station,
            4 | 5 => Trip::Home,
            _ => {
                let others = [Trip::Return, Trip::Recall, Trip::Visit, Trip::Item];
                others.get(self.rng.usize(..2 * others.len())).copied().unwrap_or(Trip::Spell)
            }
        }
    }

    /// The nearest standing gate that is open to it, and a spot in front of it.
    fn gate<'a>(&self, content: &'a Content, sheet: &Sheet) -> Option<(&'a Gate, Vec3)> {
        let (Content { atlas, catalogue, .. }, here) = (content, self.stance.position);
        let is_open = |gate: &&Gate| {
            let beyond = &atlas.destinations[&gate.destination];
            gate.space.covers(&self.space)
                && (!self.is_confined || beyond.space.id == self.space.id)
                && sheet.shortfall(catalogue.toll(&gate.id)).is_empty()
                && beyond.requirements.iter().all(|wanted| sheet.meets(wanted, catalogue))
        };
        let front = |gate: &'a Gate| {
            (gate, gate.at.position + gate.at.facing.rotation() * Vec3::NEG_Z * 2.0)
        };
        nearest_in_reach(here, BRAVADO, catalogue.gates.values().filter(is_open).map(front), |it| {
            it.1
        })
    }

    /// It walks there first, if it can. Otherwise it asks from where it is, and is refused.
    fn approach_gate(&mut self, content: &Content, sheet: &Sheet) -> BotAction {
        let (here, gate) = (self.stance.position, self.gate(content, sheet));
        let far = gate.filter(|(gate, _)| !gate.reaches(here) && !self.trail.is_empty());
        let path =
            far.map(|(_, front)| find_path(content.grounds.of(&self.space), here, front.xz()));
        if let Some(path) = path.filter(|path| !path.is_empty()) {
            self.trail.clear();
            (self.intent, self.rest) = (Intent::Follow(path.iter().copied().collect()), REST);
            return BotAction::Walk(path);
        }
        (self.trip, self.until_trip) = (None, INTERVAL.mul_f32(0.75 + 0.5 * self.rng.f32()));
        BotAction::Teleport(gate.map_or(TeleportRequest::Home, |(gate, _)| gate.request()))
    }

    fn next_path(&mut self, trip: Trip, content: &Content) -> Option<Vec<Vec2>> {
        let here = self.stance.position.xz();
        let leg_time = Duration::from_secs_f32(LEG / RUN_SPEED) + STEP * REST.into();
        if trip == Trip::Station && self.until_trip <= leg_time * (self.trail.len() as u32 + 1) {
            let back: Vec<_> = self.trail.drain(..).rev().take(MOST_WAYPOINTS).collect();
            return (!back.is_empty()).then_some(back);
        }
        if let Some(camp) = self.camp(trip, content) {
            let first_leg = self.trail.is_empty().then(|| self.trail.push(here));
            return first_leg
                .map(|()| find_path(content.grounds.of(&self.space), self.stance.position, camp));
        }
        let blocked = self.trail.last().is_some_and(|start| start.distance(here) < LEG / 3.0);
        self.heading += (self.rng.f32() - 0.5) * if blocked { TAU } else { 1.0 };
        self.trail.push(here);
        let goal = here + Vec2::from_angle(self.heading) * LEG;
        Some(vec![goal.clamp(Vec2::splat(-EXTENT), Vec2::splat(EXTENT))])
    }

    fn depart(&mut self, trip: Trip, content: &Content, sheet: &Sheet) -> BotAction {
        let is_teleport =
            |id: &&_| content.catalogue.items.get(*id).is_some_and(|it| it.teleport.is_some());
        let request = match (trip, sheet.marks.iter().next()) {
            (Trip::Visit, _) => return BotAction::Visit,
            (Trip::Recall, None) => {
                // It comes back after one more walk.
                (self.trip, self.until_trip) = (Some(Trip::Recall), INTERVAL / 10);
                return BotAction::Mark("Camp".parse().expect("it is a good name"));
            }
            (Trip::Recall, Some(mark)) => Some(routes::recall(&mark.name)),
            (Trip::Return, _) => sheet.return_point.as_ref().map(|_| routes::go_back()),
            (Trip::Item, _) => sheet.items.keys().find(is_teleport).map(routes::use_item),
            _ => None,
        };
        BotAction::Teleport(request.unwrap_or_else(|| self.request(trip, content, sheet)))
    }

    /// Home, if nothing of the kind is open to it.
    fn request(&mut self, trip: Trip, content: &Content, sheet: &Sheet) -> TeleportRequest {
        let Content { atlas, catalogue, .. } = content;
        let is_open = |destination: &Destination| {
            destination.requirements.iter().all(|wanted| sheet.meets(wanted, catalogue))
        };
        let choices: Vec<_> = match (trip, self.station(content)) {
            (Trip::Home, _) => Vec::new(),
            (Trip::Station, Some(station)) => atlas
                .destinations
                .iter()
                .filter(|(_, place)| place.networks.contains(&station.network))
                .filter(|(id, place)| is_open(place) && !atlas.stands_at(station, id))
                .map(|(id, _)| TeleportRequest::Station {
                    station: station.id.clone(),
                    destination: id.clone(),
                })
                .collect(),
            _ => catalogue
                .spells
                .iter()
                .filter(|(_, spell)| sheet.can_cast(spell, atlas, catalogue))
                .map(|(id, _)| TeleportRequest::Spell(id.clone()))
                .collect(),
        };
        self.rng.choice(choices).unwrap_or(TeleportRequest::Home)
    }

    fn station<'a>(&self, content: &'a Content) -> Option<&'a Station> {
        let here = self.stance.position;
        let in_reach = content.atlas.stations.iter().filter(|it| {
            it.space.covers(&self.space) && it.position.distance(here) <= Network::REACH
        });
        in_reach.min_by_key(|station| station.position.distance(here).to_bits())
    }

    /// A camp nearby that suits this trip, if it is one that leads to a camp.
    fn camp(&self, trip: Trip, content: &Content) -> Option<Vec2> {
        let suits =
            |monster: &&Monster| trip == Trip::Hunt || (trip == Trip::Death && monster.aggressive);
        let mut camps = content
            .catalogue
            .monsters
            .values()
            .filter(suits)
            .flat_map(|monster| &monster.camps)
            .filter(|camp| camp.space.covers(&self.space))
            .map(|camp| camp.centre.xz());
        camps.find(|camp| camp.distance(self.stance.position.xz()) < BRAVADO)
    }
}
