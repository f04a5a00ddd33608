use bevy::prelude::*;
use farstep_shared::teleport::{Arrival, Location, Space};

/// Where something that has a body stands.
pub fn of(world: &World, entity: Entity) -> Location {
    let (at, space) = world.entity(entity).components::<(&Transform, &Space)>();
    Arrival::from(at).in_space(space.clone())
}
