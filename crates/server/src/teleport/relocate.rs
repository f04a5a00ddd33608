//! The move.

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use farstep_shared::teleport::{
    Cooldowns, Entourage, Interruption, Journey, LevelUser, Levels, Location, Phase, Refusal,
    Registry, Requirement, Route, RouteId, Routes, Space, Teleported, hook,
    protocol::TeleportOutcome,
};

use super::{
    admit, advance,
    hooks::{CheckConditions, ChooseLanding, HoldMove},
    judge,
    levels::LONGEST_LOAD,
    report,
    sets::TeleportSystems,
    traveller::{Autonomous, Handoff, Leaving, Momentum, Owner, Traveller, report_change},
};

/// A follower keeps its place beside its leader, but lands no farther away than this, in metres.
const FARTHEST_FOLLOWER: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|begun: On<admit::MoveAtOnce>, mut commands: Commands| {
        let entity = begun.0;
        commands.queue(move |world: &mut World| move_if_due(world, entity));
    });
    app.add_systems(FixedUpdate, make_due_moves.in_set(TeleportSystems::Relocate));
}

pub(super) fn make_due_moves(world: &mut World, journeys: &mut QueryState<Entity, With<Journey>>) {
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
    let handoff = world.get::<Traveller>(entity).map(|it| it.handoff).unwrap_or_default();
    if handoff == Handoff::Sent {
        return;
    }
    // Only a client can take a character to another world, and the host game has only so long to send it.
    if journey.world().is_some()
        && handoff == Handoff::NotBegun
        && world.get::<Owner>(entity).is_some()
        && journey.elapsed() < journey.report_deadline()
    {
        world.entity_mut(entity).insert_if_new(Leaving);
        return;
    }
    if is_astray(journey, world.resource()) {
        return make_move(world, entity);
    }
    let (route, space) = (journey.route().clone(), journey.space().clone());
    let mut hold =
        HoldMove { entity, route: route.id, arrival: journey.arrival(), space, is_held: false };
    let longest = if !Levels::require(world, LevelUser::Server, &hold.space) {
        LONGEST_LOAD
    } else if hook::ask(world, &mut hold).is_err() || hold.is_held {
        route.max_wait
    } else {
        return make_move(world, entity);
    };
    let Some(mut journey) = world.get_mut::<Journey>(entity) else { return };
    let deadline = journey.report_deadline();
    match journey.hold(longest).is_zero() {
        // The client must hear of the hold, or it would give up waiting.
        false if journey.report_deadline() != deadline => report_change(world, entity),
        false => (),
        true if route.unstoppable => make_move(world, entity),
        true => advance::call_off(world, entity, Interruption::NotReady),
    }
}

/// Whether a journey can land only in another world than this.
pub(super) fn is_astray(journey: &Journey, registry: &Registry) -> bool {
    journey.needs_its_world() && journey.world() != registry.world()
}

/// Moves a character, and then all that travels with it.
pub(super) fn make_move(world: &mut World, leader: Entity) {
    let Some(journey) = world.get::<Journey>(leader) else { return };
    let (registry, route) = (world.resource::<Registry>(), journey.route().clone());
    if is_astray(journey, registry) {
        return advance::call_off(world, leader, Interruption::TurnedBack);
    }
    let (plane, in_view) =
        (registry.ground_plane(), journey.is_in_view().then(|| journey.attempt()));
    let Some(&from) = world.get::<Transform>(leader) else { return };
    let requirements = world.get::<Traveller>(leader).map(|it| it.requirements.clone());
    let (requirements, Some(landing)) = (requirements.unwrap_or_default(), land(world, leader))
    else {
        return;
    };

    // Each follower comes once, even if they follow each other in a ring.
    let (mut seen, mut moved) = (EntityHashSet::from([leader]), vec![leader]);
    while let Some(next) = moved.pop() {
        let followers = world.get::<Entourage>(next).into_iter().flat_map(Entourage::iter);
        for follower in followers.filter(|&it| seen.insert(it)).collect::<Vec<_>>() {
            let Some(at) = world.get::<Transform>(follower) else { continue };
            let beside = from.rotation.inverse() * plane.offset(from.translation, at.translation);
            let beside =
                plane.rotation(landing.facing) * beside.clamp_length_max(FARTHEST_FOLLOWER);
            let beside = if beside.is_finite() { beside } else { Vec3::ZERO };
            let landing = Location { position: landing.position + beside, ..landing.clone() };
            match carry(world, follower, &route, &requirements, landing) {
                Ok(()) => moved.push(follower),
                Err(refusal) => admit::refuse(world, follower, route.id.clone(), refusal, true),
            }
        }
    }
    // With no cover there is no reveal to wait for.
    if in_view.is_some() && world.get::<Journey>(leader).map(Journey::attempt) == in_view {
        report::show_arrival(world, leader);
        advance::end(world, leader);
    }
}

fn carry(
    world: &mut World,
    entity: Entity,
    route: &Route,
    requirements: &[Requirement],
    landing: Location,
) -> Result<(), Refusal> {
    if world.get::<Traveller>(entity).is_none() {
        let landing = choose_landing(world, entity, route.id.clone(), landing);
        place(world, entity, landing);
        return Ok(());
    }
    let mut refusals = CheckConditions::ask(world, entity);
    refusals.retain(|condition| !route.ignores(condition));
    // A flight of its own has been paid for.
    let is_flying = world.get::<Journey>(entity).is_some_and(|it| it.phase() == Phase::Departing);
    refusals.extend(is_flying.then_some(Refusal::Busy));
    // A pet needs no key of its own.
    if world.get::<Autonomous>(entity).is_none() {
        refusals.extend(judge::passenger(world, entity, route, &landing, requirements));
    }
    refusals.into_iter().min().map_or(Ok(()), Err)?;
    admit::force(world, entity, &RouteId::FORCED, landing)?;
    land(world, entity);
    Ok(())
}

fn choose_landing(world: &mut World, entity: Entity, route: RouteId, at: Location) -> Location {
    let mut choice = ChooseLanding { entity, route, landing: at.stance(), space: at.space.clone() };
    world.trigger_ref(&mut choice);
    if choice.landing.is_finite() { choice.landing.in_space(at.space) } else { at }
}

pub(super) fn place(world: &mut World, entity: Entity, landing: Location) {
    let plane = world.resource::<Registry>().ground_plane();
    if let Some(mut transform) = world.get_mut::<Transform>(entity) {
        plane.place(&mut transform, landing.stance());
        if *Space::of(world, entity) != landing.space {
            world.entity_mut(entity).insert(landing.space);
        }
    }
}

fn land(world: &mut World, entity: Entity) -> Option<Location> {
    let journey = world.get::<Journey>(entity)?;
    let (route, arrival) = (journey.route().clone(), journey.target().clone());
    let landing = choose_landing(world, entity, route.id.clone(), arrival);
    let mut cooldowns = world.get::<Cooldowns>(entity)?.clone();
    cooldowns.start_with_group(&route, world.resource::<Routes>());

    let mut character = world.get_entity_mut(entity).ok()?;
    let (mut journey, mut traveller, mut running) = character
        .remove::<Leaving>()
        .get_components_mut::<(&mut Journey, &mut Traveller, &mut Cooldowns)>()
        .ok()?;
    journey.land(landing.stance());
    *running = cooldowns;
    let is_in_view = journey.is_in_view();
    if is_in_view {
        let outcome = TeleportOutcome::MovedInView(route.id.clone(), landing.clone());
        traveller.session.outcomes.push(outcome);
    } else {
        traveller.jumps = traveller.jumps.next();
        traveller.landed = Some(journey.clone());
    }
    traveller.session.report_due = true;
    let carried = traveller.momentum;
    if let Some(mut momentum) = world.get_mut::<Momentum>(entity) {
        momentum.0 = carried;
    }
    place(world, entity, landing.clone());

    world.trigger(Teleported::new(entity, route.id, landing.clone()).in_view(is_in_view));
    Some(landing)
}
