//! Time passing for a journey, and its one exit.

use std::fmt;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Cancellation, Cooldowns, Interruption, Journey, Phase, Refusal, RouteId, TeleportCancelled,
    TeleportInterrupted, hook, protocol::News,
};

use super::{
    hooks::{CheckConditions, PayForTeleport},
    judge,
    rules::SecondCheck,
    sets::TeleportSystems,
    traveller::{Autonomous, Owner, Traveller, announce, report_change},
};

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
            let escapes = journey.route().allowed_in_combat;
            let reason = |refusal: &Refusal| match refusal {
                Refusal::Dead => Some(Cancellation::Dead),
                Refusal::Teleblocked(_) => Some(Cancellation::Teleblocked),
                // Paid means delivered: nothing less stops a flight.
                _ if !casting => None,
                Refusal::InCombat => (!escapes).then_some(Cancellation::InCombat),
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
/// this. If you save at payments, save here and on `TeleportStarted`.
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
    let failure = second_check(world, entity)
        .or_else(|| pay_and_depart(world, entity).err().map(Interruption::Refused));
    if let Some(reason) = failure {
        interrupt(world, entity, reason);
    } else if world.get::<Journey>(entity).is_some_and(|it| it.attempt() == attempt) {
        world.trigger(CastFinished { entity, route });
    }
}

fn second_check(world: &mut World, entity: Entity) -> Option<Interruption> {
    let check = *world.resource::<SecondCheck>();
    let journey = world.get::<Journey>(entity)?;
    if check == SecondCheck::Off || journey.route().unstoppable {
        return None;
    }
    let abroad = journey.world().cloned();
    let (wish, planned) = world.get::<Traveller>(entity)?.admitted.clone()?;
    match judge::carry_on(world, entity, &wish) {
        Err(refusal) => Some(Interruption::Refused(refusal)),
        Ok(way) => (check == SecondCheck::Whole && (way.arrival != planned || way.world != abroad))
            .then_some(Interruption::LeadsElsewhere),
    }
}

pub(super) fn pay_and_depart(world: &mut World, entity: Entity) -> Result<(), Refusal> {
    let Some(journey) = world.get::<Journey>(entity) else { return Ok(()) };
    let attempt = journey.attempt();
    if let Some(request) = journey.request().cloned() {
        let mut payment = PayForTeleport { entity, request, declined: false };
        let outcome = hook::ask(world, &mut payment);
        // All that the payment does is done before any listener can save it.
        world.flush();
        outcome.map_err(|_| Refusal::HookFailed)?;
        if payment.declined {
            return Err(Refusal::Declined);
        }
    }
    // A payment can have replaced the journey, for instance by killing the character.
    if let Some(mut journey) = world.get_mut::<Journey>(entity).filter(|j| j.attempt() == attempt) {
        journey.depart();
    }
    report_change(world, entity);
    Ok(())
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
pub(super) fn interrupt(world: &mut World, entity: Entity, reason: Interruption) {
    let Some(journey) = world.get::<Journey>(entity) else { return };
    let route = journey.route().id.clone();
    announce(world, entity, News::Interrupted(route.clone(), reason.clone()));
    world.trigger(TeleportInterrupted::new(entity, route, reason));
    cancel(world, entity, Cancellation::Cancelled);
}

pub(super) fn cancel(world: &mut World, entity: Entity, reason: Cancellation) {
    let Some(journey) = end(world, entity) else { return };
    let route = journey.route().id.clone();
    announce(world, entity, News::Cancelled(route.clone(), reason));
    world.trigger(TeleportCancelled { entity, route, reason });
}

/// The one exit. Pose, portal, lock and cover all follow from the journey, so they go with it.
pub(super) fn end(world: &mut World, entity: Entity) -> Option<Journey> {
    report_change(world, entity);
    world.get_entity_mut(entity).ok()?.take::<Journey>()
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
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CannotCancel {
    /// No teleport is under way.
    Idle,
    /// The move has been made.
    Arrived,
    /// The route is unstoppable.
    Unstoppable,
}

impl fmt::Display for CannotCancel {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(match self {
            Self::Idle => "no teleport is under way",
            Self::Arrived => "the teleport has arrived already",
            Self::Unstoppable => "nothing can cancel this teleport",
        })
    }
}

impl std::error::Error for CannotCancel {}
