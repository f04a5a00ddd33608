//! Which monster an attack with no click is meant for.

use bevy::prelude::*;
use farstep_shared::game::{
    character::{Body, Identity, Serial},
    fighting::Attack,
    protocol::orders::Order,
    world::Ground,
};

use super::{player::Prediction, spaces::Elsewhere};

/// The order for this attack on the nearest monster within `range` metres. A fireball keeps to the
/// player's target, if that is alive.
pub fn aim(world: &mut World, attack: Attack, range: f32) -> Option<Order> {
    let player = world.query::<&Prediction>().single(world).ok()?;
    let (here, target) = (player.position(), player.target());
    let mut bodies = world.query_filtered::<(&Identity, &Body), Without<Elsewhere>>();
    let ground = world.resource::<Ground>();
    let monsters = bodies.iter(world).filter_map(|(identity, body)| match identity {
        Identity::Monster(_, serial)
            if !(body.health.is_dead() || ground.is_parted(here, body.position)) =>
        {
            Some((*serial, body.position.distance(here)))
        }
        _ => None,
    });
    let is_kept = |serial: Serial| attack == Attack::Fireball && Some(serial) == target;
    let near = monsters.filter(|&(_, distance)| distance <= range);
    let (serial, _) =
        near.min_by_key(|&(serial, distance)| (!is_kept(serial), distance.to_bits()))?;
    Some(match attack {
        Attack::Plain => Order::Attack(serial),
        Attack::Fireball => Order::Fireball(serial),
    })
}
