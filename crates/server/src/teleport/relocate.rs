//! The move.

use bevy::prelude::*;
use farstep_shared::teleport::{Cooldowns, Journey, Routes, Teleported};

use super::{
    advance,
    hooks::ChooseLanding,
    rules::SharedCooldowns,
    sets::TeleportSystems,
    traveller::{Autonomous, Traveller},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, make_due_moves.in_set(TeleportSystems::Relocate));
}

fn make_due_moves(world: &mut World, journeys: &mut QueryState<Entity, With<Journey>>) {
    for entity in advance::under_way(world, journeys) {
        advance::finish_cast(world, entity);
        move_if_due(world, entity);
    }
}

pub(super) fn move_if_due(world: &mut World, entity: Entity) {
    if world.get::<Autonomous>(entity).is_some()
        && let Some(mut journey) = world.get_mut::<Journey>(entity)
    {
        let attempt = journey.attempt();
        journey.mark_ready(attempt);
    }
    if world.get::<Journey>(entity).is_some_and(Journey::move_is_due) {
        make_move(world, entity);
    }
}

pub(super) fn make_move(world: &mut World, entity: Entity) {
    let Some(journey) = world.get::<Journey>(entity) else { return };
    let mut choice =
        ChooseLanding { entity, route: journey.route().id.clone(), landing: journey.arrival() };
    world.trigger_ref(&mut choice);
    let ChooseLanding { route, landing, .. } = choice;

    let partners = world.resource::<SharedCooldowns>().partners(&route);
    let partners: Vec<_> =
        partners.filter_map(|id| world.resource::<Routes>().get(id).cloned()).collect();
    let Ok(mut character) = world.get_entity_mut(entity) else { return };
    let Ok((mut journey, mut traveller, mut cooldowns, mut transform)) = character
        .get_components_mut::<(&mut Journey, &mut Traveller, &mut Cooldowns, &mut Transform)>()
    else {
        return;
    };
    journey.land(landing);
    partners.iter().chain([journey.route()]).for_each(|route| cooldowns.start(route));
    transform.translation = landing.position;
    transform.rotation = landing.facing.rotation();
    traveller.jumps = traveller.jumps.next();
    traveller.landed = Some(journey.clone());
    traveller.session.report_due = true;

    world.trigger(Teleported { entity, route, landing });
}
