//! A character that comes into the world at a login stands clear of others, as at any arrival.

use bevy::prelude::*;
use farstep_shared::teleport::{Arrival, Journey, RouteId, Space};

use crate::{
    game::play::{
        copies::eviction,
        nearby::{Kind, Nearby},
        roster::Played,
    },
    teleport::ChooseLanding,
};

/// No journey takes it. It only tells whoever chooses the landing what the occasion is.
const LOGIN: RouteId = RouteId::from_static("login");

/// A character that is in the world already stays where it is.
pub(super) fn find_room(world: &mut World, entity: Entity) {
    let character = world.entity(entity);
    if character.contains::<Played>() || character.contains::<Journey>() {
        return;
    }
    eviction::wake(world, entity);
    let landing = Arrival::from(world.entity(entity).components::<&Transform>());
    let space = Space::of(world, entity).clone();
    let mut choice = ChooseLanding { entity, route: LOGIN, landing, space };
    world.trigger_ref(&mut choice);
    let position = choice.landing.position;
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        transform.translation = position;
    }
    world.resource_mut::<Nearby>().follow(entity, Kind::Player, &choice.space, position);
}
