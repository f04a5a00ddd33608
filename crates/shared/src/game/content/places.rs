//! Reads the landscape, and the points that other files put on it.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{
    fields::{Table, Value},
    folders::Folder,
    models::Models,
    reader::Reader,
};
use crate::{
    game::{
        catalogue::{Catalogue, Place, PlaceId, Zone},
        world::{EXTENT, Earthwork, Ground, Landscape, PlacedProp, Region, Unfit},
    },
    teleport::{Arrival, Facing},
};

const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;
const ON_THE_MAP: RangeInclusive<f32> = -EXTENT..=EXTENT;
const HEIGHT: RangeInclusive<f32> = -50.0..=500.0;
const DISTANCE: RangeInclusive<f32> = 0.0..=EXTENT;

/// How far a point's `y` may be from the floor that it means, in metres.
const HEIGHT_SLACK: f32 = 1.0;

pub(super) fn read_landscape(reader: &Reader, catalogue: &mut Catalogue) -> Landscape {
    let seed =
        reader.root("world", |world| world.required("seed").map(|seed| seed.count(0..=u32::MAX)));
    let mut landscape = Landscape { seed: seed.flatten().unwrap_or(0), ..default() };
    let (mut roads, mut models) = (Vec::new(), Models::new(reader));

    catalogue.places = reader.each(Folder::PLACES, |_, place| {
        let centre = place.required("at").and_then(point).unwrap_or_default();
        place.note_spot(centre);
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
            facing: facing(&prop),
            scale: prop.number_or("scale", 0.2..=5.0, 1.0),
        }));
        for road in place.list("roads") {
            roads.push((centre, reader.reference::<PlaceId>(Folder::PLACES, road)));
        }
        Place {
            name: place.name("name"),
            centre,
            safe_radius: place.number_or("safe", DISTANCE, 0.0),
        }
    });
    let road = |(from, to): (Vec2, PlaceId)| Some([from, catalogue.places.get(&to)?.centre]);
    landscape.roads = roads.into_iter().filter_map(road).collect();
    landscape.models = models.finish();
    landscape
}

pub(super) fn read_zones(reader: &Reader, catalogue: &mut Catalogue) {
    catalogue.zones = reader.each(Folder::ZONES, |_, zone| {
        let [from, to] =
            ["from", "to"].map(|key| zone.required(key).and_then(point).unwrap_or_default());
        zone.note_spot(from.midpoint(to));
        Zone { name: zone.name("name"), area: Rect::from_corners(from, to) }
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

fn point(value: Value) -> Option<Vec2> {
    coordinates(&value.table()?, ON_THE_MAP)
}

fn coordinates(table: &Table, range: RangeInclusive<f32>) -> Option<Vec2> {
    let [x, z] = ["x", "z"].map(|key| table.required(key)?.number(range.clone()));
    Some(Vec2::new(x?, z?))
}

fn facing(table: &Table) -> Facing {
    Facing(table.number_or("facing", -720.0..=720.0, 0.0).rem_euclid(360.0))
}

/// The ground that authored points must stand on.
pub(super) struct Site {
    pub(super) ground: Ground,
    /// Whether the landscape was read without fault.
    pub(super) trusted: bool,
}

impl Site {
    /// A required point with a facing, where a character can stand.
    pub(super) fn stance(&self, table: &Table, key: &'static str) -> Arrival {
        let point = table.required(key).and_then(Value::table);
        point.map(|point| self.stand(&point, key)).unwrap_or_default()
    }

    /// The same for the `x`, `z`, `y` and `facing` of this table.
    pub(super) fn stand(&self, table: &Table, what: &str) -> Arrival {
        let facing = facing(table);
        let y = table.optional("y").and_then(|y| y.number(ANY));
        let Some(point) = coordinates(table, ANY) else { return default() };
        table.note_spot(point);
        let terrain = self.ground.terrain(point).map(|surface| surface.height);
        let feet = Vec3::new(point.x, y.or(terrain).unwrap_or(0.0), point.y);

        match self.ground.footing(feet) {
            Ok(position) => {
                if y.is_some_and(|y| (y - position.y).abs() > HEIGHT_SLACK) && self.trusted {
                    let message =
                        format!("`{what}` has a `y`, but the ground there is at {:.1}", position.y);
                    table.warn(
                        message,
                        "`y` only chooses between floors; leave it out to stand on the terrain",
                    );
                }
                return Arrival { position, facing };
            }
            Err(unfit) if self.trusted || unfit == Unfit::OutsideWorld => {
                table.fault(format!("`{what}` is {unfit}"), || self.advice(feet, unfit));
            }
            Err(_) => (),
        }
        Arrival { position: feet, facing }
    }

    fn advice(&self, feet: Vec3, unfit: Unfit) -> Option<String> {
        if unfit == Unfit::OutsideWorld {
            return Some(format!("x and z run from -{EXTENT} to {EXTENT}"));
        }
        if let Some(top) = self.ground.top(feet.xz()).and_then(|top| self.ground.footing(top).ok())
        {
            return Some(format!("add `y = {:.1}` to stand on what is built there", top.y));
        }
        let spot = self.ground.nearest_footing(feet, 8.0).ok()?;
        Some(format!("there is free ground near x = {:.1}, z = {:.1}", spot.x, spot.z))
    }
}
