//! Reads the points that files name, and checks that a character can stand on them.

use std::ops::RangeInclusive;

use bevy::prelude::*;

use super::{
    fields::{Table, Value},
    folders::Folder,
    reader::Reader,
};
use crate::{
    game::{
        spaces::{ISLAND, word},
        world::{Ground, Grounds, Unfit},
    },
    teleport::{Location, Space, SpaceId},
};

const ANY: RangeInclusive<f32> = f32::MIN..=f32::MAX;

/// How far a point's `y` may be from the floor that it means, in metres.
const HEIGHT_SLACK: f32 = 1.0;

/// `None` if the point names no space.
pub(super) fn space_of(reader: &Reader, point: &Table) -> Option<Space> {
    let value = point.optional("space")?;
    Some(match value.string()? {
        ISLAND => Space::MAIN,
        _ => Space::new(reader.reference::<SpaceId>(Folder::SPACES, value)),
    })
}

pub(super) fn coordinates(table: &Table, range: RangeInclusive<f32>) -> Option<Vec2> {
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
