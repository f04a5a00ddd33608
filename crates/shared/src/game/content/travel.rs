//! Reads everything that starts a teleport or ends one.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::RangeInclusive,
};

use bevy::prelude::*;

use super::{
    fields::{Table, Value},
    folders::Folder,
    places,
    points::Site,
    possessions::{self, MOST_IN_A_STACK, Tags},
    reader::Reader,
    seasons,
};
use crate::{
    game::{
        catalogue::{Catalogue, Hearth, Origins, Spell},
        realm::world_name,
        skills::Level,
        world::EXTENT,
    },
    teleport::{
        Atlas, Destination, DestinationId, Fare, Gate, GateId, Location, Network, NetworkId,
        Requirement, SpellId, Station, StationId,
    },
};

/// A hearth's fire and a body's width: the room that an arrival must leave.
const HEARTH_CLEARANCE: f32 = 1.2;
/// The least leaves room for a character between the pillars and under the arch.
const GATE_WIDTH: RangeInclusive<f32> = 1.5..=20.0;
const GATE_HEIGHT: RangeInclusive<f32> = 2.0..=20.0;

/// Networks, stations, gates and hearths, which stand on the ground and so come before arrivals.
pub(super) fn read_fixtures(
    reader: &Reader,
    site: &Site,
    atlas: &mut Atlas,
    catalogue: &mut Catalogue,
) {
    atlas.networks = reader.each(Folder::NETWORKS, |id: &NetworkId, network| {
        let model = network.optional("model").and_then(Value::choice).unwrap_or_default();
        catalogue.station_models.insert(id.clone(), model);
        let fare = network.optional("fare").and_then(|fare| read_fare(reader, catalogue, fare));
        let mut read = Network::new(network.name("name"));
        (read.emblem, read.fare) = (reader.icon(network.required("emblem")), fare);
        read
    });
    let stations = reader.each(Folder::STATIONS, |id: &StationId, station| {
        let (name, description) = (station.name("name"), station.prose("examine"));
        let network: NetworkId = station
            .required("network")
            .map_or("".into(), |id| reader.reference(Folder::NETWORKS, id));
        let at = site.stance(station, "at");
        Station::new(id.clone(), name, network, at.position)
            .in_space(at.space)
            .with_description(description)
    });
    atlas.stations = stations.into_values().collect();

    catalogue.gates = reader.each(Folder::GATES, |id: &GateId, gate| {
        let destination = gate.required("destination");
        let destination =
            destination.map_or("".into(), |id| reader.reference(Folder::DESTINATIONS, id));
        let (name, at) = (gate.name("name"), site.stance(gate, "at"));
        let toll = possessions::stacks(reader, gate, "toll");
        catalogue.tolls.extend((!toll.is_empty()).then(|| (id.clone(), toll)));
        let size = gate.optional("size").and_then(Value::table);
        let (width, height) = size.map_or((Gate::WIDTH, Gate::HEIGHT), |size| {
            (
                size.number_or("width", GATE_WIDTH, Gate::WIDTH),
                size.number_or("height", GATE_HEIGHT, Gate::HEIGHT),
            )
        });
        Gate::new(id.clone(), name, at.stance(), destination)
            .in_space(at.space)
            .with_size(width, height)
    });

    catalogue.hearths = reader.each(Folder::HEARTHS, |_, hearth| {
        let at = site.stance(hearth, "at");
        let arrival = hearth.required("arrival").and_then(Value::table);
        let arrival = arrival.map(|it| site.stand_beside(&at, &it, "arrival")).unwrap_or_default();
        let position = at.position;
        refuse_copies(hearth, catalogue, &at, "at");
        if position != Vec3::ZERO && position.distance(arrival.position) < HEARTH_CLEARANCE {
            hearth.fault("`arrival` is inside the hearth's own fire", || None);
        }
        let town = hearth.optional("town").map(|id| reader.reference(Folder::DESTINATIONS, id));
        Hearth { name: hearth.name("name"), position, arrival, town }
    });
}

pub(super) fn read_routes(
    reader: &Reader,
    site: &Site,
    atlas: &mut Atlas,
    catalogue: &mut Catalogue,
) {
    places::read_zones(reader, catalogue);
    let origins = reader.root("origins", |origins| {
        let [start, home, respawn] = ["start", "home", "respawn"].map(|key| {
            let point = site.stance(origins, key);
            refuse_copies(origins, catalogue, &point, key);
            point
        });
        Origins { start, home, respawn }
    });
    catalogue.origins = origins.unwrap_or_default();

    catalogue.spells =
        reader.each(Folder::SPELLS, |id, spell| read_spell(reader, catalogue, id, spell));

    let by_spell = catalogue.spells.values().map(|spell| &spell.destination);
    let by_item =
        catalogue.items.values().filter_map(|item| Some(&item.teleport.as_ref()?.destination));
    let by_gate = catalogue.gates.values().map(|gate| &gate.destination);
    let by_exit = catalogue.spaces.values().filter_map(|space| space.exit.as_ref());
    let blows = catalogue.monsters.values().flat_map(|monster| &monster.blows);
    let by_blow = blows.filter_map(|blow| blow.banish.as_ref());
    // A quest may send a player to one on foot.
    let by_quest = catalogue.quests.values().flat_map(|quest| &quest.reach);
    let needs_no_network: BTreeSet<_> = by_spell
        .chain(by_item)
        .chain(by_gate)
        .chain(by_exit)
        .chain(by_blow)
        .chain(by_quest)
        .collect();
    let with_stations: BTreeSet<_> =
        atlas.stations.iter().map(|station| &station.network).collect();
    // An id that is unknown has had its fault, and may be a slip for the one that seems to lack a way.
    let has_stray_lead =
        needs_no_network.iter().any(|id| !reader.has(Folder::DESTINATIONS, id.as_str()));
    let has_stray_station =
        with_stations.iter().any(|id| !reader.has(Folder::NETWORKS, id.as_str()));
    let tags = possessions::wearable_tags(catalogue);
    let mut seasons = BTreeMap::new();
    atlas.destinations = reader.each(Folder::DESTINATIONS, |id: &DestinationId, table| {
        let mut destination = read_destination(reader, site, catalogue, &tags, id, table);
        if let Some(season) = seasons::read(table) {
            // It comes first, since nothing else that a player lacks matters while the place is closed.
            destination.requirements.insert(0, season.requirement(id));
            seasons.insert(id.clone(), season);
        }
        // One that is unknown has had its fault.
        let is_idle = |network: &NetworkId| {
            atlas.networks.contains_key(network)
                && !with_stations.contains(network)
                && !has_stray_station
                && !reader.may_have_missed(Folder::STATIONS, network.as_str())
        };
        let advice = match destination.networks.first() {
            _ if needs_no_network.contains(id) => None,
            None => Some(
                "give it a `network`, or add a spell, an item or a gate that leads to it".into(),
            ),
            Some(network) => (destination.networks.iter().all(is_idle))
                .then(|| format!("the network `{network}` has no station")),
        };
        let may_have_lead = || {
            let leads = [
                Folder::SPELLS,
                Folder::ITEMS,
                Folder::GATES,
                Folder::SPACES,
                Folder::MONSTERS,
                Folder::QUESTS,
            ];
            has_stray_lead
                || reader.may_have_missed(Folder::ITEMS, "teleport")
                || leads.into_iter().any(|it| reader.may_have_missed(it, id.as_str()))
        };
        if advice.is_some() && !may_have_lead() {
            table.fault("nothing leads to this destination", || advice);
        }
        destination
    });
    catalogue.calendar.seasons = seasons;
}

/// A character is put at such a point whatever its party, and whatever the space requires.
fn refuse_copies(table: &Table, catalogue: &Catalogue, point: &Location, key: &str) {
    if catalogue.is_private(&point.space) {
        table.fault(format!("`{key}` is in a space that has copies"), || None);
    }
}

fn read_fare(reader: &Reader, catalogue: &Catalogue, fare: Value) -> Option<Fare> {
    let fare = fare.table()?;
    let base = fare.count_or("base", 0..=MOST_IN_A_STACK, 0);
    let per_km = fare.number_or("per_km", 0.0..=MOST_IN_A_STACK as f32, 0.0);
    let item = reader.reference(Folder::ITEMS, fare.required("item")?);
    Some(Fare::new(possessions::item_requirement(catalogue, &item, 1)?, base, per_km))
}

fn read_spell(reader: &Reader, catalogue: &Catalogue, id: &SpellId, spell: &Table) -> Spell {
    let level = Level(spell.count_or("level", 1..=Level::HIGHEST.0, 1));
    let destination = spell.required("destination");
    Spell {
        name: spell.name("name"),
        icon: reader.icon(spell.required("icon")),
        destination: destination
            .map_or(id.as_str().into(), |id| reader.reference(Folder::DESTINATIONS, id)),
        level: possessions::skill_requirement(catalogue, &catalogue.magic(), level),
        runes: possessions::stacks(reader, spell, "runes"),
        experience: possessions::experience(spell),
        cast: spell.optional("cast").map(Value::duration).unwrap_or_default(),
        cooldown: spell.optional("cooldown").map(Value::duration).unwrap_or_default(),
        colour: spell.optional("colour").and_then(Value::colour),
    }
}

fn read_destination(
    reader: &Reader,
    site: &Site,
    catalogue: &Catalogue,
    tags: &Tags,
    id: &DestinationId,
    table: &Table,
) -> Destination {
    let arrival = table.required("arrival").and_then(Value::table).map(|point| {
        // An unfilled template looks like this, and home already leads to the origin.
        if ["x", "z"].into_iter().all(|key| point.optional(key).is_some_and(Value::is_zero))
            && point.optional("space").is_none()
            && point.optional("y").is_none_or(Value::is_zero)
        {
            let help = "stand there in the game and type `here` at the console";
            point.fault("`arrival` is all zero", || Some(help.into()));
        }
        site.stand(&point, "arrival")
    });
    let name = table.name("name");
    let hint = table.prose("hint");
    let mut discovery = table
        .optional("discover")
        .is_some_and(Value::flag)
        .then(|| Requirement::discovery(id, &name));
    match &mut discovery {
        _ if hint.is_empty() => (),
        Some(discovery) => discovery.hint = hint,
        None => {
            table.warn("nobody is shown its `hint`", "it is for a place with `discover = true`")
        }
    }
    let requires = table.optional("requires").and_then(Value::table);
    let requires =
        requires.map(|requires| possessions::requirements(reader, catalogue, tags, &requires));
    let arrival = arrival.unwrap_or_default();
    let mut destination = Destination::new(name, arrival.stance()).in_space(arrival.space);
    destination.scatter = table.optional("scatter").and_then(|it| it.number(1.0..=2.0 * EXTENT));
    destination.lock_radius =
        table.optional("lock_radius").and_then(|it| it.number(0.0..=2.0 * EXTENT));
    if let Some(world) = table.optional("world") {
        match world.string().map(world_name) {
            Some(Ok(name)) => destination.world = Some(name),
            Some(Err(why)) => world.fault(why),
            None => (),
        }
    }
    for network in table.one_or_more("network") {
        let network = reader.reference(Folder::NETWORKS, network);
        if !destination.networks.contains(&network) {
            destination.networks.push(network);
        }
    }
    destination.icon = reader.icon(table.required("icon"));
    destination.requirements =
        discovery.into_iter().chain(requires.into_iter().flatten()).collect();
    // So that menus and spellbooks show them too.
    for wanted in catalogue.spaces.get(&destination.space.id).iter().flat_map(|it| &it.requirements)
    {
        if !destination.requirements.contains(wanted) {
            destination.requirements.push(wanted.clone());
        }
    }
    destination
}
