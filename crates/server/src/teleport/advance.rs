//! Time passing for a journey, and its one exit.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Cancellation, Cooldowns, Interruption, Journey, Phase, Price, Refusal, RouteId, SecondCheck,
    TeleportCancelled, TeleportStarted, protocol::TeleportOutcome,
};
use thiserror::Error;

use super::{
    hooks::CheckConditions,
    judge, payment,
    sets::TeleportSystems,
    traveller::{Autonomous, Leaving, Owner, Traveller, announce, report_change},
};

/// A plan that has moved no farther than this during its cast leads to the same place, in metres.
pub(super) const SAME_SPOT: f32 = 0.5;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(drop_cast).add_systems(
        FixedUpdate,
        (tick.in_set(TeleportSystems::Tick), check_conditions.in_set(TeleportSystems::Interrupt)),
    );
}

fn tick(
    time: Res<Time>,
    journeys: Query<&mut Journey>,
    travellers: Query<(&mut Traveller, &mut Cooldowns)>,
) {
    for mut journey in journeys {
        journey.tick(time.delta());
    }
    for (mut traveller, mut cooldowns) in travellers {
        if !cooldowns.is_empty() {
            cooldowns.tick(time.delta());
            traveller.bypass_change_detection().session.cooldowns.tick(time.delta());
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

fn check_conditions(world: &mut World, journeys: &mut QueryState<Entity, With<Journey>>) {
    for entity in under_way(world, journeys) {
        let Some(journey) = world.get::<Journey>(entity) else { continue };
        if journey.phase() == Phase::Arriving {
            if journey.protection_has_lapsed() || world.get::<Autonomous>(entity).is_some() {
                end(world, entity);
            }
        } else if !journey.route().unstoppable {
            let casting = journey.phase() == Phase::Casting;
            let route = journey.route().clone();
            let reason = |refusal: &Refusal| match refusal {
                _ if route.ignores(refusal) => None,
                Refusal::Dead => Some(Cancellation::Dead),
                Refusal::Teleblocked(_) => Some(Cancellation::Teleblocked),
                // Paid means delivered: nothing less stops a flight.
                _ if !casting => None,
                Refusal::InCombat => Some(Cancellation::InCombat),
                _ => Some(Cancellation::Cancelled),
            };
            let refusals = CheckConditions::ask(world, entity).into_iter();
            match refusals.filter_map(|refusal| Some((reason(&refusal)?, refusal))).min() {
                Some((Cancellation::Cancelled, refusal)) => {
                    interrupt(world, entity, Interruption::Refused(refusal));
                }
                Some((reason, _)) => cancel(world, entity, reason),
                None => (),
            }
        }
    }
}

/// A cast has run its course and been paid for, and its journey is departing. Only the server triggers
/// this.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CastFinished {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
}

/// If the cast is over, checks it again and takes its price. If either fails it is cancelled.
pub(super) fn finish_cast(world: &mut World, entity: Entity) {
    let Some(journey) = world.get::<Journey>(entity).filter(|it| it.cast_is_over()) else { return };
    let (attempt, route) = (journey.attempt(), journey.route().id.clone());
    let paid = second_check(world, entity).and_then(|price| {
        payment::pay_and_depart(world, entity, price).map_err(Interruption::Refused)
    });
    if let Err(cause) = paid {
        interrupt(world, entity, cause);
    } else if world.get::<Journey>(entity).is_some_and(|it| it.attempt() == attempt) {
        world.trigger(CastFinished { entity, route });
    }
}

/// Returns the price to take.
fn second_check(world: &mut World, entity: Entity) -> Result<Price, Interruption> {
    let first = world.get::<Traveller>(entity).and_then(|it| it.plan.clone());
    let Some(first) = first else { return Ok(default()) };
    if first.route.unstoppable {
        return Ok(first.price);
    }
    let plan = judge::carry_on(world, entity, &first.cause).plan.map_err(Interruption::Refused)?;
    let drift = plan.arrival.position.distance(first.arrival.position);
    if drift <= SAME_SPOT
        && plan.arrival.space == first.arrival.space
        && plan.crossing == first.crossing
    {
        return Ok(plan.price);
    }
    // A copy that was the character's own as the cast began may be another's now.
    let has_lost_copy =
        first.arrival.space.copy.is_some() && plan.arrival.space != first.arrival.space;
    if first.route.second_check == SecondCheck::Whole || has_lost_copy {
        return Err(Interruption::LeadsElsewhere);
    }
    // The journey keeps its first arrival, and so that place's requirements and price.
    match judge::unmet(world, entity, &first.requirements) {
        Some(refusal) => Err(Interruption::Refused(refusal)),
        None => Ok(first.price),
    }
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

/// Cancels a journey for a reason that [`Cancellation`] has no word for.
pub(super) fn interrupt(world: &mut World, entity: Entity, cause: Interruption) {
    announce_start(world, entity);
    if let Some(journey) = end(world, entity) {
        report_cancellation(world, entity, &journey, Cancellation::Cancelled, Some(cause));
    }
}

/// Cancels a paid journey that the server cannot deliver. It has ended by the time of its refund, so a save
/// made then does not say that it arrived.
pub(super) fn call_off(world: &mut World, entity: Entity, cause: Interruption) {
    let Some(journey) = end(world, entity) else { return };
    payment::refund(world, entity);
    report_cancellation(world, entity, &journey, Cancellation::Cancelled, Some(cause));
}

pub(super) fn cancel(world: &mut World, entity: Entity, reason: Cancellation) {
    announce_start(world, entity);
    if let Some(journey) = end(world, entity) {
        report_cancellation(world, entity, &journey, reason, None);
    }
}

/// Announces a journey's start, once. An observer of its payment may cancel it first, and the start must
/// still come before the cancellation.
pub(super) fn announce_start(world: &mut World, entity: Entity) {
    let route = world.get_mut::<Traveller>(entity).and_then(|mut it| it.unannounced.take());
    if let Some((route, is_in_view)) = route.zip(world.get(entity).map(Journey::is_in_view)) {
        announce(world, entity, TeleportOutcome::Started(route.clone()));
        world.trigger(TeleportStarted::new(entity, route).in_view(is_in_view));
    }
}

fn report_cancellation(
    world: &mut World,
    entity: Entity,
    journey: &Journey,
    reason: Cancellation,
    cause: Option<Interruption>,
) {
    let route = journey.route().id.clone();
    announce(world, entity, TeleportOutcome::Cancelled(route.clone(), reason, cause.clone()));
    world.trigger(TeleportCancelled::new(entity, route, reason, cause));
}

/// The one exit. Pose, portal, lock and cover all follow from the journey, so they go with it.
pub(super) fn end(world: &mut World, entity: Entity) -> Option<Journey> {
    report_change(world, entity);
    world.get_entity_mut(entity).ok()?.remove::<Leaving>().take::<Journey>()
}

fn drop_cast(discard: On<Discard, Owner>, mut commands: Commands) {
    let entity = discard.entity;
    commands.queue(move |world: &mut World| stop_cast(world, entity));
}

pub(super) fn stoppable(world: &World, character: Entity) -> Result<(), CannotCancel> {
    match world.get::<Journey>(character) {
        None => Err(CannotCancel::Idle),
        Some(journey) if journey.phase() == Phase::Arriving => Err(CannotCancel::Arrived),
        Some(journey) if journey.route().unstoppable => Err(CannotCancel::Unstoppable),
        Some(_) => Ok(()),
    }
}

/// Why [`cancel_teleport`](super::TeleportControl::cancel_teleport) did nothing.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum CannotCancel {
    /// No teleport is under way.
    #[error("no teleport is under way")]
    Idle,
    /// The move has been made.
    #[error("the teleport has arrived already")]
    Arrived,
    /// The route is unstoppable.
    #[error("nothing can cancel this teleport")]
    Unstoppable,
}
