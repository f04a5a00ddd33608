//! The island's rules as the checkers understand them. It reads the content's data and the
//! characters' fields, and calls none of the game's logic.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        sheet::{QuestStage, Sheet},
        world::Ground,
    },
    teleport::{Arrival, Atlas, Destination, Requirement, SpellId, Station, TeleportRequest},
};

use super::moment::Character;
use crate::harness::CONTENT;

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

    pub fn pay_for(&mut self, spell: &SpellId) {
        let spell = &CONTENT.catalogue.spells[spell];
        spell.runes.iter().for_each(|(rune, &count)| self.add(rune.as_str(), -i64::from(count)));
        self.experience += i64::from(spell.experience.0);
    }
}

fn meets(sheet: &Sheet, wanted: &Requirement) -> bool {
    let (key, amount) = (wanted.key.as_str(), wanted.amount);
    match wanted.kind.as_str() {
        "skills" => sheet.skills[key].0 >= 10 * (amount - 1) * (amount - 1),
        "quests" => sheet.quests.get(key) == Some(&QuestStage::Done),
        "items" => sheet.items.get(key).is_some_and(|&held| held >= amount),
        "equipped" => {
            sheet.equipped.iter().any(|worn| CONTENT.catalogue.items[worn].tags.contains(key))
        }
        kind => panic!("no requirement is of the kind {kind}"),
    }
}

fn home(sheet: &Sheet, atlas: &Atlas) -> Arrival {
    let hearth = sheet.home.as_ref().map(|id| &CONTENT.catalogue.hearths[id]);
    let town = hearth.and_then(|hearth| hearth.town.as_ref()).map(|id| &atlas.destinations[id]);
    let is_open =
        town.iter().flat_map(|town| &town.requirements).all(|wanted| meets(sheet, wanted));
    hearth.filter(|_| is_open).map_or(CONTENT.catalogue.origins.home, |hearth| hearth.arrival)
}

fn is_in_the_hollow(here: Vec3) -> bool {
    here.x.abs() <= 60.0 && (here.z + 700.0).abs() <= 60.0
}

/// Where a request should lead, or the word for why not. A cast's own journey does not make its
/// character `busy` at its second check.
pub fn ruling(
    request: &TeleportRequest,
    character: &Character,
    atlas: &Atlas,
    busy: bool,
) -> Result<Arrival, &'static str> {
    let (sheet, here) = (&character.sheet, character.stance.position);
    let (spell, station, destination) = match request {
        TeleportRequest::Spell(id) => {
            let spell = CONTENT.catalogue.spells.get(id);
            (spell, None, spell.map(|spell| &atlas.destinations[&spell.destination]))
        }
        TeleportRequest::Station { station, destination } => {
            let station = atlas.stations.iter().find(|known| known.id == *station);
            let network = station.map(|station| station.network.clone());
            let is_served = |place: &&Destination| network.is_some() && place.network == network;
            (None, station, atlas.destinations.get(destination).filter(is_served))
        }
        _ => (None, None, None),
    };
    let is_home = *request == TeleportRequest::Home;
    let requirements = destination.iter().flat_map(|place| &place.requirements);
    let mut requirements = requirements.chain(spell.map(|spell| &spell.level));
    let mut runes = spell.iter().flat_map(|spell| &spell.runes);
    // No two destinations of a network are within 100 m of each other.
    let stands_at = |(station, place): (&Station, &Destination)| {
        station.position.distance(place.arrival.position) <= 10.0
    };
    let objections = [
        ("dead", character.health == 0),
        ("busy", busy),
        ("cooldown", is_home && !character.cooldown.is_zero()),
        (
            "in_combat",
            !character.afflictions.combat.is_zero()
                && !matches!(request, TeleportRequest::Spell(_)),
        ),
        ("teleblocked", !character.afflictions.teleblock.is_zero()),
        ("restricted_zone", is_in_the_hollow(here)),
        ("unknown", !is_home && destination.is_none()),
        ("out_of_range", station.is_some_and(|station| station.position.distance(here) > 4.0)),
        ("requirements", requirements.any(|wanted| !meets(sheet, wanted))),
        ("cost", runes.any(|(rune, count)| sheet.items.get(rune).is_none_or(|held| held < count))),
        ("already_there", station.zip(destination).is_some_and(stands_at)),
    ];
    match objections.into_iter().find(|(_, holds)| *holds) {
        Some((word, _)) => Err(word),
        None => Ok(destination.map_or_else(|| home(sheet, atlas), |place| place.arrival)),
    }
}

/// What is wrong with a spot, of all that can be near the places where the script sends anyone.
pub fn objection_to(spot: Vec3, atlas: &Atlas, ground: &Ground) -> Option<&'static str> {
    let is_within = |radius: f32, centre: Vec3| centre.xz().distance(spot.xz()) < radius;
    let mut fires = CONTENT.catalogue.hearths.values().map(|hearth| hearth.position);
    let objections = [
        // The smooth height, which the terrain's triangles only approximate.
        ("off the ground", (spot.y - ground.island.terrain.height(spot.xz())).abs() > 0.25),
        (
            "inside a station",
            atlas.stations.iter().any(|station| is_within(1.25, station.position)),
        ),
        ("in a hearth's fire", fires.any(|fire| is_within(1.15, fire))),
        (
            "inside the wall at The Hollow's gate",
            (spot.x - 15.0).abs() < 1.0 && (spot.z + 622.0).abs() < 0.85,
        ),
    ];
    objections.into_iter().find(|(_, holds)| *holds).map(|(words, _)| words)
}
