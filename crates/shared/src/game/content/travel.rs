//! Reads everything that starts a teleport or ends one.

use std::collections::BTreeSet;

use bevy::prelude::*;

use super::{
    fields::{Table, Value},
    places::{self, Site},
    possessions::{self, Tags},
    reader::{Folder, Reader},
};
use crate::{
    game::{
        catalogue::{Catalogue, Hearth, Origins, Spell},
        skills::{Level, MAGIC},
    },
    teleport::{
        Atlas, Destination, DestinationId, Network, NetworkId, SpellId, Station, StationId,
    },
};

/// A hearth's fire and a body's width: the room that an arrival must leave.
const HEARTH_CLEARANCE: f32 = 1.2;

/// Networks, stations and hearths, which stand on the ground and so come before arrivals.
pub(super) fn read_fixtures(
    reader: &Reader,
    site: &Site,
    atlas: &mut Atlas,
    catalogue: &mut Catalogue,
) {
    atlas.networks = reader.each(Folder::NETWORKS, |id: &NetworkId, network| {
        let model = network.optional("model").and_then(Value::choice).unwrap_or_default();
        catalogue.station_models.insert(id.clone(), model);
        Network { name: network.name("name"), emblem: reader.icon(network.required("emblem")) }
    });
    let stations = reader.each(Folder::STATIONS, |id: &StationId, station| Station {
        id: id.clone(),
        name: station.name("name"),
        description: station.prose("examine"),
        network: station
            .required("network")
            .map_or("".into(), |id| reader.reference(Folder::NETWORKS, id)),
        position: site.stance(station, "at").position,
    });
    atlas.stations = stations.into_values().collect();

    catalogue.hearths = reader.each(Folder::HEARTHS, |_, hearth| {
        let (position, arrival) =
            (site.stance(hearth, "at").position, site.stance(hearth, "arrival"));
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
        let [start, home, respawn] =
            ["start", "home", "respawn"].map(|key| site.stance(origins, key));
        Origins { start, home, respawn }
    });
    catalogue.origins = origins.unwrap_or_default();

    catalogue.spells =
        reader.each(Folder::SPELLS, |id, spell| read_spell(reader, catalogue, id, spell));

    let by_spell: BTreeSet<_> = catalogue.spells.values().map(|spell| &spell.destination).collect();
    let with_stations: BTreeSet<_> =
        atlas.stations.iter().map(|station| &station.network).collect();
    let tags = possessions::wearable_tags(catalogue);
    atlas.destinations = reader.each(Folder::DESTINATIONS, |id: &DestinationId, table| {
        let destination = read_destination(reader, site, catalogue, &tags, table);
        let advice = match &destination.network {
            _ if by_spell.contains(id) => None,
            None => Some("give it a `network`, or add a spell that leads to it".into()),
            Some(network)
                if atlas.networks.contains_key(network) && !with_stations.contains(network) =>
            {
                Some(format!("the network `{network}` has no station"))
            }
            Some(_) => None,
        };
        if advice.is_some() {
            table.fault("nothing leads to this destination", || advice);
        }
        destination
    });
}

fn read_spell(reader: &Reader, catalogue: &Catalogue, id: &SpellId, spell: &Table) -> Spell {
    let level = Level(spell.count_or("level", 1..=Level::HIGHEST.0, 1));
    let destination = spell.required("destination");
    Spell {
        name: spell.name("name"),
        icon: reader.icon(spell.required("icon")),
        destination: destination
            .map_or(id.as_str().into(), |id| reader.reference(Folder::DESTINATIONS, id)),
        level: possessions::skill_requirement(catalogue, &MAGIC, level),
        runes: possessions::stacks(reader, spell, "runes"),
        experience: possessions::experience(spell),
    }
}

fn read_destination(
    reader: &Reader,
    site: &Site,
    catalogue: &Catalogue,
    tags: &Tags,
    table: &Table,
) -> Destination {
    let arrival = table.required("arrival").and_then(Value::table).map(|point| {
        // An unfilled template looks like this, and home already leads to the origin.
        if ["x", "z"].into_iter().all(|key| point.optional(key).is_some_and(Value::is_zero))
            && point.optional("y").is_none_or(Value::is_zero)
        {
            let help = "stand there in the game and type `here` at the console";
            point.fault("`arrival` is all zero", || Some(help.into()));
        }
        site.stand(&point, "arrival")
    });
    let requires = table.optional("requires").and_then(Value::table);
    Destination {
        name: table.name("name"),
        icon: reader.icon(table.required("icon")),
        arrival: arrival.unwrap_or_default(),
        network: table.optional("network").map(|id| reader.reference(Folder::NETWORKS, id)),
        requirements: requires
            .map(|requires| possessions::requirements(reader, catalogue, tags, &requires))
            .unwrap_or_default(),
    }
}
