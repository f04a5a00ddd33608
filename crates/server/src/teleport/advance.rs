//! Time passing for a journey, and its one exit.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Cancellation, Cooldowns, Journey, Phase, Refusal, TeleportCancelled, protocol::News,
};

use super::{CheckConditions, PayForTeleport, TeleportSystems, Traveller};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (tick.in_set(TeleportSystems::Tick), interrupt.in_set(TeleportSystems::Interrupt)),
    );
}

fn tick(
    time: Res<Time>,
    journeys: Query<&mut Journey>,
    cooldowns: Query<&mut Cooldowns, With<Traveller>>,
) {
    for mut journey in journeys {
        journey.tick(time.delta());
    }
    for mut cooldowns in cooldowns {
        if !cooldowns.is_empty() {
            cooldowns.tick(time.delta());
        }
    }
}

/// Everyone with a journey. Hooks need the whole world, so no query can stay borrowed.
pub(super) fn under_way(
    world: &mut World,
    journeys: &mut QueryState<Entity, With<Journey>>,
) -> Vec<Entity> {
    journeys.iter(world).collect()
}

fn interrupt(world: &mut World, journeys: &mut QueryState<Entity, With<Journey>>) {
    for entity in under_way(world, journeys) {
        let Some(journey) = world.get::<Journey>(entity) else { continue };
        if journey.protection_has_lapsed() {
            end(world, entity);
        } else if journey.phase() != Phase::Arriving && !journey.route().unstoppable {
            let casting = journey.phase() == Phase::Casting;
            let escapes = journey.route().allowed_in_combat;
            let reason = |refusal| match refusal {
                Refusal::Dead => Some(Cancellation::Dead),
                Refusal::Teleblocked(_) => Some(Cancellation::Teleblocked),
                // Paid means delivered: nothing less stops a flight.
                _ if !casting => None,
                Refusal::InCombat => (!escapes).then_some(Cancellation::InCombat),
                _ => Some(Cancellation::Cancelled),
            };
            if let Some(reason) =
                CheckConditions::ask(world, entity).into_iter().filter_map(reason).min()
            {
                cancel(world, entity, reason);
            }
        }
    }
}

/// Takes payment and departs if the cast is over. Returns `false` if payment was declined.
pub(super) fn depart_if_due(world: &mut World, entity: Entity) -> bool {
    let Some(journey) = world.get::<Journey>(entity).filter(|journey| journey.cast_is_over())
    else {
        return true;
    };
    if let Some(request) = journey.request().cloned() {
        let mut payment = PayForTeleport { entity, request, declined: false };
        world.trigger_ref(&mut payment);
        // All that the payment does is done before any listener can save it.
        world.flush();
        if payment.declined {
            return false;
        }
    }
    if let Some(mut journey) = world.get_mut::<Journey>(entity) {
        journey.depart();
    }
    report_change(world, entity);
    true
}

pub(super) fn stop_cast(world: &mut World, entity: Entity) {
    cancel_cast(world, entity, Cancellation::Cancelled);
}

pub(super) fn cancel_cast(world: &mut World, entity: Entity, reason: Cancellation) {
    let stoppable =
        |journey: &Journey| journey.phase() == Phase::Casting && !journey.route().unstoppable;
    if world.get::<Journey>(entity).is_some_and(stoppable) {
        cancel(world, entity, reason);
    }
}

pub(super) fn cancel(world: &mut World, entity: Entity, reason: Cancellation) {
    let Some(journey) = end(world, entity) else { return };
    let route = journey.route().id.clone();
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
        traveller.announce(News::Cancelled(route.clone(), reason));
    }
    world.trigger(TeleportCancelled { entity, route, reason });
}

/// The one exit. Pose, portal, lock and cover all follow from the journey, so they go with it.
pub(super) fn end(world: &mut World, entity: Entity) -> Option<Journey> {
    report_change(world, entity);
    world.get_entity_mut(entity).ok()?.take::<Journey>()
}

fn report_change(world: &mut World, entity: Entity) {
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
        traveller.line.report_due = true;
    }
}
