//! The move.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use farstep_shared::teleport::{
    Arrival, Cancellation, Cooldowns, Entourage, Journey, Registry, RouteId, Routes, Teleported,
};

use super::{
    admit, advance,
    hooks::{ChooseLanding, VisitFailed},
    rules::SharedCooldowns,
    sets::TeleportSystems,
    traveller::{Autonomous, Leaving, Owner, Traveller},
};

/// A follower keeps its place beside its leader, but lands no farther away than this, in metres.
const FARTHEST_FOLLOWER: f32 = 3.0;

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
    let Some(journey) = world.get::<Journey>(entity).filter(|it| it.move_is_due()) else { return };
    // Only a client can take a character to another world.
    if journey.world().is_some() && world.get::<Owner>(entity).is_some() {
        world.entity_mut(entity).insert(Leaving);
    } else {
        make_move(world, entity);
    }
}

/// Moves a character, and then all that travels with it.
pub(super) fn make_move(world: &mut World, entity: Entity) {
    let here = world.resource::<Registry>().world();
    if world.get::<Journey>(entity).is_some_and(|it| it.is_visit_abroad() && it.world() != here) {
        world.trigger(VisitFailed(entity));
        return advance::cancel(world, entity, Cancellation::Cancelled);
    }
    let Some(&from) = world.get::<Transform>(entity) else { return };
    let Some((route, landing)) = land(world, entity) else { return };
    for follower in entourage(world, entity) {
        let Some(at) = world.get::<Transform>(follower) else { continue };
        let beside = from.rotation.inverse() * (at.translation - from.translation);
        let beside = landing.facing.rotation() * beside.clamp_length_max(FARTHEST_FOLLOWER);
        carry(world, follower, &route, Arrival { position: landing.position + beside, ..landing });
    }
}

/// Each follower once, and each follower's too, even if they follow each other in a ring.
fn entourage(world: &World, leader: Entity) -> Vec<Entity> {
    let (mut seen, mut found, mut open) = (EntityHashSet::from([leader]), vec![], vec![leader]);
    while let Some(next) = open.pop() {
        let followers = world.get::<Entourage>(next).into_iter().flat_map(Entourage::iter);
        for follower in followers.filter(|&follower| seen.insert(follower)) {
            found.push(follower);
            open.push(follower);
        }
    }
    found
}

fn carry(world: &mut World, entity: Entity, route: &RouteId, landing: Arrival) {
    if world.get::<Traveller>(entity).is_some() {
        // The dead stay where they are, as does one whose own journey nothing may stop.
        if admit::force(world, entity, &RouteId::FORCED, landing).is_ok() {
            land(world, entity);
        }
        return;
    }
    let mut choice = ChooseLanding { entity, route: route.clone(), landing };
    world.trigger_ref(&mut choice);
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        *transform = Transform::from(choice.landing).with_scale(transform.scale);
    }
}

fn land(world: &mut World, entity: Entity) -> Option<(RouteId, Arrival)> {
    let journey = world.get::<Journey>(entity)?;
    let mut choice =
        ChooseLanding { entity, route: journey.route().id.clone(), landing: journey.arrival() };
    world.trigger_ref(&mut choice);
    let ChooseLanding { route, landing, .. } = choice;

    let partners = world.resource::<SharedCooldowns>().partners(&route);
    let partners: Vec<_> =
        partners.filter_map(|id| world.resource::<Routes>().get(id).cloned()).collect();
    let mut character = world.get_entity_mut(entity).ok()?;
    let (mut journey, mut traveller, mut cooldowns, mut transform) = character
        .get_components_mut::<(&mut Journey, &mut Traveller, &mut Cooldowns, &mut Transform)>()
        .ok()?;
    journey.land(landing);
    partners.iter().chain([journey.route()]).for_each(|route| cooldowns.start(route));
    transform.translation = landing.position;
    transform.rotation = landing.facing.rotation();
    traveller.jumps = traveller.jumps.next();
    traveller.landed = Some(journey.clone());
    traveller.session.report_due = true;

    world.trigger(Teleported { entity, route: route.clone(), landing });
    Some((route, landing))
}
