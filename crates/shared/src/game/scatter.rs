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
    let is_hunted = |point: Vec2| {
        let hunters = catalogue.monsters.values().filter(|monster| monster.aggressive);
        let mut camps = hunters.flat_map(|monster| &monster.camps);
        camps.any(|camp| camp.centre.xz().distance(point) < Camp::HUNTING_RANGE)
    };
    (0..MOST_ROLLS).find_map(|_| {
        let point = centre.xz() + Vec2::from_angle(dice.f32() * TAU) * dice.f32().sqrt() * radius;
        // What needs no cell to be built is asked first.
        let rough = Vec3::new(point.x, ground.island.terrain.height(point), point.y);
        if rough.y <= SEA_LEVEL
            || is_hunted(point)
            || catalogue.zone_at(rough).is_some()
            || is_locked(rough)
        {
            return None;
        }
        ground.footing(rough).ok().filter(|&spot| spot.y > SEA_LEVEL && !is_enclosed(ground, spot))
    })
}
