//! The island's rules as the checkers understand them. It reads the content's data and the
//! characters' fields, and calls none of the game's logic.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        routes::{ChangeWorld, Lead, Recall, UseItem},
        sheet::{QuestStage, Sheet},
        world::Ground,
    },
    teleport::{
        Atlas, Destination, Gate, Journey, Location, Phase, Requirement, Space, SpellId, Station,
        TeleportRequest, WorldId,
    },
};

use super::moment::{
    Character, Request, Server, Side, WORLDS, fare_abroad, is_visit_abroad, metres, target_world,
};
use crate::harness::{CONTENT, PINNED};

/// The part of a sheet that only payments, blows and loot may change.
#[derive(Clone, Debug, PartialEq)]
pub struct Purse {
    pub items: BTreeMap<String, i64>,
    pub experience: i64,
}

impl Purse {
    pub fn of(sheet: &Sheet) -> Self {
        let count = |id| sheet.items.get(id).copied().unwrap_or(0).into();
        let items = CONTENT.catalogue.items.keys().map(|id| (id.to_string(), count(id))).collect();
        Self { items, experience: sheet.skills["magic"].0.into() }
    }

    pub fn add(&mut self, item: &str, count: i64) {
        *self.items.get_mut(item).unwrap() += count;
    }

    pub fn pay_for(&mut self, request: &TeleportRequest, is_led: bool, atlas: &Atlas) {
        price(request, is_led, atlas)
            .into_iter()
            .for_each(|(item, count)| self.add(&item, -i64::from(count)));
        if let Some(spell) = spell_of(request).filter(|_| !is_led) {
            self.experience += i64::from(CONTENT.catalogue.spells[&spell].experience.0);
        }
    }

    pub fn pay_for_a_gate(&mut self, spell: &SpellId) {
        let spell = &CONTENT.catalogue.spells[spell];
        spell
            .runes
            .iter()
            .for_each(|(rune, &count)| self.add(rune.as_str(), -3 * i64::from(count)));
        self.experience += i64::from(spell.experience.0);
    }
}

/// The one destination that scatters, and how far.
const ANYWHERE: (&str, f32) = ("anywhere", 600.0);

/// The spell that a request casts, alone or for a party.
fn spell_of(request: &TeleportRequest) -> Option<SpellId> {
    match request {
        TeleportRequest::Spell(id) => Some(id.clone()),
        _ => request.decode().map(|Lead(id)| id),
    }
}

/// `is_led` is set for one who is taken along on another's request.
fn price(request: &TeleportRequest, is_led: bool, atlas: &Atlas) -> Vec<(String, u32)> {
    match request {
        TeleportRequest::Home => Vec::new(),
        _ if let Some(id) = spell_of(request).filter(|_| !is_led) => {
            let runes =
                CONTENT.catalogue.spells.get(&id).into_iter().flat_map(|spell| &spell.runes);
            runes.map(|(rune, &count)| (rune.to_string(), count)).collect()
        }
        TeleportRequest::Station { station, destination } => {
            let from = atlas
                .stations
                .iter()
                .find(|it| it.id == *station && it.network.as_str() == "waystone");
            let trip = from.zip(atlas.destinations.get(destination));
            let metres =
                trip.map(|(from, to)| from.position.xz().distance(to.arrival.position.xz()));
            metres
                .map(|metres| ("air_rune".into(), 2 + (0.003 * metres).ceil() as u32))
                .into_iter()
                .collect()
        }
        _ => match (request.route().as_str(), request.decode()) {
            ("gate" | "world" | "blink", _) => Vec::new(),
            (_, Some(UseItem(item))) => vec![(item.to_string(), 1)],
            _ => vec![("law_rune".into(), 1)],
        },
    }
}

/// What a character lacks of the requirements of the destinations within 60 m of a point.
pub fn locks_at<'a>(point: &Location, sheet: &Sheet, atlas: &'a Atlas) -> Vec<&'a Requirement> {
    let near = atlas.destinations.values().filter(|it| {
        it.space.id == point.space.id
            && it.arrival.position.xz().distance(point.position.xz()) <= 60.0
    });
    let locks =
        near.flat_map(|place| &place.requirements).filter(|it| it.kind.as_str() != "discovery");
    locks.filter(|wanted| !meets(sheet, wanted)).collect()
}

/// A character's sheet if a gift that waits for the store goes to this side: the receiver's if it is saved, and the
/// giver's if it is undone.
pub fn with_pending(character: &Character, winner: Side) -> Sheet {
    let mut sheet = Sheet::clone(&character.sheet);
    if let Some((_, gift)) = character.pending.as_ref().filter(|(side, _)| *side == winner) {
        *sheet.items.entry(gift.item.clone()).or_default() += gift.count;
    }
    sheet
}

/// The sheet that a save must hold. A journey that is paid for counts as arrived, but a visit to another
/// world as not begun.
pub fn saved_sheet(character: &Character, winner: Side) -> Sheet {
    let mut sheet = with_pending(character, winner);
    let goes_ahead = |it: &&Journey| {
        it.phase() == Phase::Arriving || (it.phase() == Phase::Departing && character.health > 0)
    };
    if let Some(journey) = character.in_phase(Phase::Departing).filter(|it| is_visit_abroad(it)) {
        sheet.give(&"law_rune".into(), fare_abroad(journey));
    } else if let Some(journey) = character.journey.as_ref().filter(goes_ahead) {
        let origin = (journey.source().clone(), journey.origin_world().map(WorldId::as_str));
        if let Some(way_back) = way_back(journey, origin) {
            (sheet.return_point, sheet.return_world) = way_back;
        }
    }
    sheet
}

/// The return point and its world after this journey's move, unless the journey leaves them alone.
pub fn way_back(
    journey: &Journey,
    (origin, world): (Location, Option<&str>),
) -> Option<(Option<Location>, Option<WorldId>)> {
    let crosses = target_world(journey).is_some();
    match journey.request()?.route().as_str() {
        "world" | "blink" => None,
        "return" => Some((None, None)),
        _ => Some((
            Some(origin),
            world.filter(|_| crosses && !is_visit_abroad(journey)).map(Into::into),
        )),
    }
}

/// Where a request leads.
#[derive(Clone, Debug, PartialEq)]
pub struct Target {
    pub arrival: Location,
    /// The world, if it is not the one that the request is made in.
    pub world: Option<&'static str>,
}

/// Whether a journey may be bound for this spot and this world, given where its request leads.
pub fn leads_to(journey: &Journey, target: &Target, atlas: &Atlas) -> bool {
    let (spot, ruled) = (journey.target(), &target.arrival);
    if target_world(journey) != target.world {
        false
    } else if journey.route().id.as_str() == "blink" {
        // The checker of blinks judges the spot.
        spot.space == ruled.space
    } else if *ruled == atlas.destinations[ANYWHERE.0].location() {
        spot.position.xz().distance(ruled.position.xz()) <= ANYWHERE.1
            && spot.space.is_main()
            && spot.facing == ruled.facing
    } else {
        spot == ruled
    }
}

fn meets(sheet: &Sheet, wanted: &Requirement) -> bool {
    let (key, amount) = (wanted.key.as_str(), wanted.amount);
    match wanted.kind.as_str() {
        "skills" => sheet.skills[key].0 >= 10 * (amount - 1) * (amount - 1),
        "quests" => sheet.quests.get(key) == Some(&QuestStage::Done),
        "items" => sheet.items.get(key).is_some_and(|&held| held >= amount),
        "discovery" => sheet.discovered.contains(key),
        "equipped" => {
            sheet.equipped.iter().any(|worn| CONTENT.catalogue.items[worn].tags.contains(key))
        }
        kind => panic!("no requirement is of the kind {kind}"),
    }
}

fn home(sheet: &Sheet, atlas: &Atlas) -> Location {
    let hearth = sheet.home.as_ref().map(|id| &CONTENT.catalogue.hearths[id]);
    let town = hearth.and_then(|hearth| hearth.town.as_ref()).map(|id| &atlas.destinations[id]);
    let is_open =
        town.iter().flat_map(|town| &town.requirements).all(|wanted| meets(sheet, wanted));
    hearth
        .filter(|_| is_open)
        .map_or(&CONTENT.catalogue.origins.home, |hearth| &hearth.arrival)
        .clone()
}

/// How far in front of a gate's opening a point is.
pub fn in_front(gate: &Gate, point: Vec3) -> f32 {
    let (east, north) = gate.at.facing.0.to_radians().sin_cos();
    (point - gate.at.position).xz().dot(Vec2::new(east, -north))
}

pub fn is_in_the_hollow(Location { position: here, space, .. }: &Location) -> bool {
    space.is_main() && here.x.abs() <= 60.0 && (here.z + 700.0).abs() <= 60.0
}

/// Where a request should lead, or the word for why not. A cast's own journey does not make its
/// character `busy` at its second check. Whether the other world has room, or is running, is no part of this.
pub fn decide(
    Request { request, meeting, meeting_world, gate, is_walled_off, is_hemmed_in, leader }: &Request,
    character: &Character,
    server: &Server,
    busy: bool,
) -> Result<Target, &'static str> {
    let (sheet, here, atlas) = (&*character.sheet, character.stance.position, &*server.atlas);
    let (spell, station, destination) = match request {
        _ if let Some(id) = spell_of(request) => {
            let spell = CONTENT.catalogue.spells.get(&id);
            (spell, None, spell.map(|spell| &atlas.destinations[&spell.destination]))
        }
        TeleportRequest::Station { station, destination } => {
            let station = atlas.stations.iter().find(|known| known.id == *station);
            let network = station.map(|station| station.network.clone());
            let is_served = |place: &&Destination| {
                network.as_ref().is_some_and(|it| place.networks.contains(it))
            };
            (None, station, atlas.destinations.get(destination).filter(is_served))
        }
        _ if let Some(UseItem(item)) = request.decode() => (
            None,
            None,
            (item.as_str() == "haven_tablet").then(|| &atlas.destinations["haven_grove"]),
        ),
        _ => (None, None, gate.as_ref().map(|gate| &atlas.destinations[&gate.destination])),
    };
    let route = request.route();
    let point = match (route.as_str(), request.decode()) {
        ("return", _) => sheet.return_point.clone(),
        ("visit", _) => meeting.clone(),
        (_, Some(Recall(name))) => {
            let mut marks = sheet.marks.iter();
            marks
                .find(|mark| mark.name.as_str().eq_ignore_ascii_case(name.as_str()))
                .map(|it| it.spot.clone())
        }
        _ => None,
    };
    let is_home = *request == TeleportRequest::Home;
    let requirements = destination.iter().flat_map(|place| &place.requirements);
    let mut requirements =
        requirements.chain(spell.filter(|_| leader.is_none()).map(|spell| &spell.level));
    let price = price(request, leader.is_some(), atlas);
    let has_company = leader
        .as_ref()
        .map_or(character.fellows.contains(&true), |leader| character.fellows[leader.who]);
    let is_short =
        |(item, count): &(String, u32)| sheet.items.get(&**item).is_none_or(|held| held < count);
    // No two destinations of a network are within 100 m of each other.
    let stands_at = |(station, place): (&Station, &Destination)| {
        station.position.distance(place.arrival.position) <= 10.0
    };
    let end = point.clone().or(destination.map(Destination::location));
    let end = if is_home { Some(home(sheet, atlas)) } else { end };
    // Within the Undercroft a character stays in the copy that it is in. From outside, it has only its own.
    let (mut end, inside) = (end, character.space().copy);
    let mut is_anothers = false;
    if let Some(Space { copy, .. }) =
        end.as_mut().map(|it| &mut it.space).filter(|it| it.id.as_str() == "undercroft")
    {
        let copy = *copy.get_or_insert(inside.unwrap_or(character.copy));
        is_anothers = Some(copy) != inside && copy != character.copy;
    }
    let copy = end.as_ref().and_then(|it| it.space.copy);
    let world = match route.as_str() {
        _ if copy.is_some() => character.copy_world.filter(|_| copy != inside),
        "world" => request.decode().and_then(|ChangeWorld(name)| known_world(name.as_str())),
        "visit" => meeting_world.as_ref().and_then(|name| known_world(name.as_str())),
        "return" => sheet.return_world.as_ref().and_then(|it| known_world(it.as_str())),
        "home" | "recall" => end.as_ref().and_then(|end| pinned_within(60.0, end, atlas)),
        _ => end.as_ref().and_then(|end| pinned_within(0.0, end, atlas)),
    };
    let world = world.filter(|_| server.world.is_some());
    let changes_world = route.as_str() == "world" && world.is_some();
    let is_blink = route.as_str() == "blink";
    let end = if changes_world || is_blink { Some(character.stance.clone()) } else { end };
    let abroad = world.filter(|_| world != server.world);
    let is_there = station.zip(destination).is_some_and(stands_at);
    let buys_nothing = end.as_ref().is_some_and(|end| {
        metres(&character.stance, &end.space, end.position) < 3.0
            && *end != atlas.destinations[ANYWHERE.0].location()
    }) && !price.is_empty()
        && character.afflictions.combat.is_zero();
    let objections = [
        ("dead", character.health == 0),
        ("busy", busy),
        ("cooldown", is_home && !character.home_cooldown.is_zero()),
        ("cooldown", route.as_str() == "return" && !character.return_cooldown.is_zero()),
        ("cooldown", route.as_str() == "world" && !character.world_cooldown.is_zero()),
        ("cooldown", is_blink && !character.blink_cooldown.is_zero()),
        (
            "in_combat",
            !character.afflictions.combat.is_zero()
                && !["spell", "item", "blink"].contains(&route.as_str()),
        ),
        ("teleblocked", !character.afflictions.teleblock.is_zero()),
        ("restricted_zone", !is_blink && is_in_the_hollow(&character.stance)),
        (
            "restricted_zone",
            route.as_str() == "world" && server.world.is_some() && inside.is_some(),
        ),
        ("forbidden", route.as_str() == "lead" && spell.is_some() && !has_company),
        ("unknown", end.is_none()),
        (
            "out_of_range",
            leader
                .as_ref()
                .is_some_and(|it| character.metres_to(&it.origin.space, it.origin.position) > 10.0),
        ),
        (
            "out_of_range",
            station
                .is_some_and(|station| character.metres_to(&station.space, station.position) > 4.0),
        ),
        (
            "out_of_range",
            gate.as_ref().is_some_and(|it| {
                character.metres_to(&it.space, it.at.position) > 4.0 || in_front(it, here) < -1.0
            }),
        ),
        ("out_of_range", *is_walled_off),
        ("requirements", requirements.any(|wanted| !meets(sheet, wanted))),
        ("requirements", point.as_ref().is_some_and(|it| !locks_at(it, sheet, atlas).is_empty())),
        ("cost", !is_there && price.iter().any(is_short)),
        ("already_there", abroad.is_none() && (is_there || buys_nothing || changes_world)),
        // No other point here ever lacks room.
        ("no_room", *is_hemmed_in),
        ("no_entry", is_anothers || point.as_ref().is_some_and(is_in_the_hollow)),
    ];
    match objections.into_iter().find(|(_, holds)| *holds) {
        Some((word, _)) => Err(word),
        None => Ok(Target { arrival: end.unwrap(), world: abroad }),
    }
}

fn known_world(name: &str) -> Option<&'static str> {
    WORLDS.into_iter().find(|&it| it == name)
}

/// The world of the pinned destination whose arrival is within so many metres. No two are near each other.
fn pinned_within(
    metres: f32,
    Location { position: point, space, .. }: &Location,
    atlas: &Atlas,
) -> Option<&'static str> {
    let distance = |id: &str| atlas.destinations[id].arrival.position.xz().distance(point.xz());
    PINNED
        .into_iter()
        .find(|(id, _)| space.is_main() && distance(id) <= metres)
        .map(|(_, world)| world)
}

/// The terrain is drawn as two triangles to each 2 m square. On a ridge those are far from the smooth height.
fn height_of_the_mesh(point: Vec2, ground: &Ground) -> f32 {
    let corner = (point / 2.0).floor() * 2.0;
    let Vec2 { x, y: z } = (point - corner) / 2.0;
    let at = |x: f32, z: f32| ground.land.terrain.height(corner + 2.0 * Vec2::new(x, z));
    if x + z <= 1.0 {
        at(0.0, 0.0) * (1.0 - x - z) + at(1.0, 0.0) * x + at(0.0, 1.0) * z
    } else {
        at(1.0, 1.0) * (x + z - 1.0) + at(1.0, 0.0) * (1.0 - z) + at(0.0, 1.0) * (1.0 - x)
    }
}

/// What is wrong with a spot, of all that can be near the places where the script sends anyone.
pub fn objection_to(spot: Vec3, atlas: &Atlas, ground: &Ground) -> Option<&'static str> {
    let is_within = |radius: f32, centre: Vec3| centre.xz().distance(spot.xz()) < radius;
    let is_here = |space: &Space| *space == ground.space;
    let mut fires = CONTENT
        .catalogue
        .hearths
        .values()
        .filter(|it| is_here(&it.arrival.space))
        .map(|hearth| hearth.position);
    let objections = [
        ("off the ground", (spot.y - height_of_the_mesh(spot.xz(), ground)).abs() > 0.02),
        (
            "inside a station",
            atlas
                .stations
                .iter()
                .any(|station| is_here(&station.space) && is_within(1.25, station.position)),
        ),
        (
            "inside a wall",
            ground.land.floor_plan().is_some_and(|it| !it.tile_at(spot.xz()).is_floor()),
        ),
        ("in a hearth's fire", fires.any(|fire| is_within(1.15, fire))),
        (
            "inside the wall at The Hollow's gate",
            (spot.x - 15.0).abs() < 1.0 && (spot.z + 622.0).abs() < 0.85,
        ),
    ];
    objections.into_iter().find(|(_, holds)| *holds).map(|(words, _)| words)
}
