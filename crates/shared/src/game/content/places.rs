//! Reads `places/`, which shape the landscape, and `zones/`.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::prelude::*;

use super::{
    bars,
    fields::{Table, Value},
    folders::Folder,
    models::Models,
    points::{coordinates, space_of},
    reader::Reader,
    space_lands,
};
use crate::{
    game::{
        catalogue::{Catalogue, Place, PlaceId, Zone},
        world::{EXTENT, Earthwork, Landscape, PlacedProp, Region},
    },
    teleport::{Space, SpaceId},
};

const ON_THE_MAP: RangeInclusive<f32> = -EXTENT..=EXTENT;
const HEIGHT: RangeInclusive<f32> = -50.0..=500.0;
const DISTANCE: RangeInclusive<f32> = 0.0..=EXTENT;

pub(super) fn read_landscapes(
    reader: &Reader,
    catalogue: &mut Catalogue,
) -> BTreeMap<SpaceId, Landscape> {
    let seed =
        reader.root("world", |world| world.required("seed").map(|seed| seed.count(0..=u32::MAX)));
    let (mut roads, mut models) = (Vec::new(), Models::new(reader));
    let mut landscapes = space_lands::read(reader, &mut models);
    landscapes.insert(SpaceId::MAIN, Landscape { seed: seed.flatten().unwrap_or(0), ..default() });

    catalogue.places = reader.each(Folder::PLACES, |_, place| {
        let (space, centre) = spot(reader, place, "at");
        let space = space.unwrap_or_default();
        place.note_spot(&space, centre);
        let mut nowhere = Landscape::default();
        let landscape = landscapes.get_mut(&space.id).unwrap_or(&mut nowhere);
        if landscape.floor_plan.is_some() {
            for outdoors in
                ["biome", "earthworks", "roads"].into_iter().filter_map(|key| place.optional(key))
            {
                outdoors.fault("a place that is indoors has no terrain");
            }
        }
        let biome = place.optional("biome").and_then(Value::choice);
        let reach = place.number_or("reach", DISTANCE, 0.0);
        if biome.is_some() && reach == 0.0 {
            place.warn("its `biome` is nowhere to be seen", "give it a `reach`, in metres");
        }
        landscape.regions.push(Region {
            centre,
            biome: biome.unwrap_or_default(),
            reach,
            clearing: place.number_or("clearing", DISTANCE, 0.0),
        });
        landscape
            .earthworks
            .extend(place.tables("earthworks").map(|work| earthwork(&work, centre)));
        landscape.props.extend(place.tables("props").map(|prop| PlacedProp {
            kind: prop.required("kind").and_then(|kind| models.kind(kind)).unwrap_or_default(),
            point: centre + coordinates(&prop, ON_THE_MAP).unwrap_or_default(),
            height: prop.optional("y").and_then(|y| y.number(HEIGHT)),
            facing: prop.facing(),
            scale: prop.number_or("scale", 0.2..=5.0, 1.0),
        }));
        for road in place.list("roads") {
            roads.push((space.clone(), centre, reader.reference::<PlaceId>(Folder::PLACES, road)));
        }
        Place {
            name: place.name("name"),
            space,
            centre,
            safe_radius: place.number_or("safe", DISTANCE, 0.0),
        }
    });
    for (space, from, to) in roads {
        if let Some(to) = catalogue.places.get(&to).filter(|it| it.space == space)
            && let Some(landscape) = landscapes.get_mut(&space.id)
        {
            landscape.roads.push([from, to.centre]);
        }
    }
    let models = models.finish();
    landscapes.values_mut().for_each(|landscape| landscape.models.clone_from(&models));
    landscapes
}

pub(super) fn read_zones(reader: &Reader, catalogue: &mut Catalogue) {
    catalogue.zones = reader.each(Folder::ZONES, |_, zone| {
        let [(space, from), (other, to)] = ["from", "to"].map(|key| spot(reader, zone, key));
        if space.is_some() && other.is_some() && space != other {
            zone.fault("`from` and `to` are in different spaces", || None);
        }
        let space = space.or(other).unwrap_or_default();
        zone.note_spot(&space, from.midpoint(to));
        Zone {
            name: zone.name("name"),
            space,
            area: Rect::from_corners(from, to),
            bars: bars::read(zone),
        }
    });
}

fn earthwork(work: &Table, centre: Vec2) -> Earthwork {
    let from = coordinates(work, ON_THE_MAP).unwrap_or_default();
    let to = work.optional("to").and_then(point).unwrap_or(from);
    let height = work.optional("height").and_then(|height| height.number(HEIGHT));
    let end_height = work.optional("to_height").and_then(|height| height.number(HEIGHT));
    let cover = work.optional("cover").and_then(Value::choice);
    if height.is_none() && (end_height.is_some() || cover.is_none()) {
        work.warn(
            "this earthwork does not shape the ground",
            "give it a `height`, or only a `cover`",
        );
    }
    Earthwork {
        line: [centre + from, centre + to],
        radius: work.number_or("radius", DISTANCE, 0.0),
        blend: work.number_or("blend", 0.1..=EXTENT, 1.5),
        heights: height.map(|height| [height, end_height.unwrap_or(height)]),
        cover,
    }
}

/// A required point on the map, and its space if it names one.
fn spot(reader: &Reader, table: &Table, key: &'static str) -> (Option<Space>, Vec2) {
    let Some(point) = table.required(key).and_then(Value::table) else { return default() };
    (space_of(reader, &point), coordinates(&point, ON_THE_MAP).unwrap_or_default())
}

fn point(value: Value) -> Option<Vec2> {
    coordinates(&value.table()?, ON_THE_MAP)
}
