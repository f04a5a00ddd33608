//! Reads the landscape, and the points that other files put on it.

use std::{collections::BTreeMap, ops::RangeInclusive};

use bevy::prelude::*;

use super::{
    bars,
    fields::{Table, Value},
    folders::Folder,
    models::Models,
    reader::Reader,
    space_lands,
};
use crate::{
    game::{
        catalogue::{Catalogue, Place, PlaceId, Zone},
        spaces::{ISLAND, word},
        world::{EXTENT, Earthwork, Ground, Grounds, Landscape, PlacedProp, Region, Unfit},
    },
    teleport::{Location, Space, SpaceId},
};

const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;
const ON_THE_MAP: RangeInclusive<f32> = -EXTENT..=EXTENT;
const HEIGHT: RangeInclusive<f32> = -50.0..=500.0;
const DISTANCE: RangeInclusive<f32> = 0.0..=EXTENT;

/// How far a point's `y` may be from the floor that it means, in metres.
const HEIGHT_SLACK: f32 = 1.0;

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

fn space_of(reader: &Reader, point: &Table) -> Option<Space> {
    let value = point.optional("space")?;
    Some(match value.string()? {
        ISLAND => Space::MAIN,
        _ => Space::new(reader.reference::<SpaceId>(Folder::SPACES, value)),
    })
}

fn point(value: Value) -> Option<Vec2> {
    coordinates(&value.table()?, ON_THE_MAP)
}

fn coordinates(table: &Table, range: RangeInclusive<f32>) -> Option<Vec2> {
    let [x, z] = ["x", "z"].map(|key| table.required(key)?.number(range.clone()));
    Some(Vec2::new(x?, z?))
}

/// The ground that authored points must stand on.
pub(super) struct Site<'r, 'f> {
    pub(super) reader: &'r Reader<'f>,
    pub(super) grounds: Grounds,
    /// Whether the landscape was read without fault.
    pub(super) trusted: bool,
}

impl Site<'_, '_> {
    /// A required point with a facing, where a character can stand.
    pub(super) fn stance(&self, table: &Table, key: &'static str) -> Location {
        let point = table.required(key).and_then(Value::table);
        point.map(|point| self.stand(&point, key)).unwrap_or_default()
    }

    /// Where a character stands at the `x`, `z`, `y`, `facing` and `space` of this table.
    pub(super) fn stand(&self, table: &Table, what: &str) -> Location {
        self.stand_in(space_of(self.reader, table).unwrap_or_default(), table, what)
    }

    /// As [`stand`](Self::stand), for a point that belongs with another, and so is in that one's space.
    pub(super) fn stand_beside(&self, other: &Location, table: &Table, what: &str) -> Location {
        // One that could not be read has had its fault.
        if *other == Location::default() {
            return self.stand(table, what);
        } else if space_of(self.reader, table).is_some_and(|own| own != other.space) {
            table.fault(
                format!("`{what}` must be in the space `{}` too", word(&other.space)),
                || None,
            );
        }
        self.stand_in(other.space.clone(), table, what)
    }

    fn stand_in(&self, space: Space, table: &Table, what: &str) -> Location {
        let facing = table.facing();
        let y = table.optional("y").and_then(|y| y.number(ANY));
        let Some(point) = coordinates(table, ANY) else { return default() };
        table.note_spot(&space, point);
        // A space that is unknown has had its fault.
        let Some(ground) = self.grounds.get(&space) else { return default() };
        let terrain = ground.terrain(point).map(|surface| surface.height);
        let feet = Vec3::new(point.x, y.or(terrain).unwrap_or(0.0), point.y);

        match ground.footing(feet) {
            Ok(position) => {
                if y.is_some_and(|y| (y - position.y).abs() > HEIGHT_SLACK) && self.trusted {
                    let message =
                        format!("`{what}` has a `y`, but the ground there is at {:.1}", position.y);
                    table.warn(
                        message,
                        "`y` only chooses between floors; leave it out to stand on the terrain",
                    );
                }
                return Location { position, facing, space };
            }
            Err(unfit) if self.trusted || (unfit == Unfit::OutsideWorld && space.is_main()) => {
                table.fault(format!("`{what}` is {unfit}"), || Self::advice(ground, feet, unfit));
            }
            Err(_) => (),
        }
        Location { position: feet, facing, space }
    }

    fn advice(ground: &Ground, feet: Vec3, unfit: Unfit) -> Option<String> {
        if unfit == Unfit::OutsideWorld {
            let Rect { min, max } = ground.land.landscape().area();
            return Some(match ground.land.floor_plan() {
                Some(_) => format!("x runs from 0 to {}, and z from 0 to {}", max.x, max.y),
                None => format!("x and z run from {} to {}", min.x, max.x),
            });
        }
        if let Some(top) = ground.top(feet.xz()).and_then(|top| ground.footing(top).ok()) {
            return Some(format!("add `y = {:.1}` to stand on what is built there", top.y));
        }
        let spot = ground.nearest_footing(feet, 8.0).ok()?;
        Some(format!("there is free ground near x = {:.1}, z = {:.1}", spot.x, spot.z))
    }
}
