//! Where a destination that scatters sets a traveller down.

use std::f32::consts::TAU;

use bevy::prelude::*;
use fastrand::Rng;

use super::{
    catalogue::{Camp, Catalogue},
    world::{Ground, SEA_LEVEL, is_enclosed},
};

/// After so many failures, the destination's own arrival has to do.
const MOST_ROLLS: usize = 64;

/// A random spot within `radius` that is free, dry, safe, open to all, and has a way out on foot.
pub fn roll(
    (centre, radius): (Vec3, f32),
    ground: &Ground,
    catalogue: &Catalogue,
    is_locked: impl Fn(Vec3) -> bool,
    dice: &mut Rng,
) -> Option<Vec3> {
    let (space, plan) = (&ground.space, ground.land.floor_plan());
    let is_dry = |feet: Vec3| match plan {
        Some(plan) => plan.room_at(feet.xz()) == plan.room_at(centre.xz()),
        None => feet.y > SEA_LEVEL,
    };
    let is_hunted = |point: Vec2| {
        let hunters = catalogue.monsters.values().filter(|monster| monster.aggressive);
        let mut camps =
            hunters.flat_map(|monster| &monster.camps).filter(|camp| camp.space == *space);
        camps.any(|camp| camp.centre.xz().distance(point) < Camp::HUNTING_RANGE)
    };
    (0..MOST_ROLLS).find_map(|_| {
        let point = centre.xz() + Vec2::from_angle(dice.f32() * TAU) * dice.f32().sqrt() * radius;
        // What needs no cell to be built is asked first.
        let rough = Vec3::new(point.x, ground.land.terrain.height(point), point.y);
        if !is_dry(rough)
            || is_hunted(point)
            || catalogue.zone_at(space, rough).is_some()
            || is_locked(rough)
        {
            return None;
        }
        ground.footing(rough).ok().filter(|&spot| is_dry(spot) && !is_enclosed(ground, spot))
    })
}
