//! Hears what clients send, in the order sent, and gives every request its one answer.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Journey, Phase, Refusal, Route, RouteId, Routes, Sequence,
    TeleportRefused, TeleportRequest, TeleportStarted, hook,
    protocol::{News, OrderHeard, Signal},
};

use super::{
    advance::{self, CannotCancel},
    hooks::{CheckConditions, ScatterArrival},
    judge::{self, Way},
    sets::TeleportSystems,
    traveller::{Traveller, Travellers, Wish, announce},
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_signals.in_set(TeleportSystems::Admit));
}

fn read_signals(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Signal>>>) {
    let signals: Vec<_> = cursor.read(world.resource()).cloned().collect();
    for FromClient { client_id, message } in signals {
        // An earlier signal's observers may have given the client another character.
        let Some(entity) = world.resource::<Travellers>().of(client_id) else { continue };
        match message {
            Signal::Request(sequence, request) => {
                world.resource_mut::<Travellers>().note_answered(client_id, sequence);
                answer(world, entity, sequence, request);
            }
            Signal::DryRun(request) => {
                let refusal =
                    judge::start(world, entity, &Wish::Request(request.clone(), None)).err();
                announce(world, entity, News::DryRun(request, refusal));
            }
            Signal::Order(stamp, encoded) => world.trigger(OrderHeard { entity, stamp, encoded }),
            Signal::StopCast => advance::stop_cast(world, entity),
            Signal::Ready(attempt) => {
                if let Some(mut journey) = world.get_mut::<Journey>(entity) {
                    journey.mark_ready(attempt);
                }
            }
            Signal::Revealed(attempt) => {
                let revealed = |journey: &Journey| {
                    journey.attempt() == attempt && journey.phase() == Phase::Arriving
                };
                if world.get::<Journey>(entity).is_some_and(revealed) {
                    advance::end(world, entity);
                }
            }
        }
        world.flush();
    }
}

fn answer(world: &mut World, entity: Entity, sequence: Sequence, request: TeleportRequest) {
    if admit(world, entity, Wish::Request(request, None)).is_ok()
        && let Some(mut traveller) = world.get_mut::<Traveller>(entity)
    {
        traveller.session.void_before = sequence;
        // The order that would have ended this cast overtook it on the way here.
        if traveller.session.latest_movement > sequence {
            advance::cancel_cast(world, entity, Cancellation::Moved);
        }
    }
}

/// Starts the journey, or gives the first refusal.
pub(super) fn admit(world: &mut World, entity: Entity, wish: Wish) -> Result<(), Refusal> {
    world.get::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let (id, asked) = (wish.route(), wish.request().is_some());
    let started = judge::start(world, entity, &wish).and_then(|way| {
        let arrival = scatter(world, entity, &way)?;
        start(world, entity, way.route, Some((wish, way.arrival)), arrival)
    });
    if let Err(refusal) = &started {
        refuse(world, entity, id, refusal.clone(), asked);
    }
    started
}

/// The player is told only about what the player asked for.
pub(super) fn refuse(
    world: &mut World,
    entity: Entity,
    route: RouteId,
    refusal: Refusal,
    asked: bool,
) {
    if asked {
        announce(world, entity, News::Refused(route.clone(), refusal.clone()));
    }
    world.trigger(TeleportRefused { entity, route, refusal });
}

/// Starts a journey with no checks, in place of any that is under way.
pub(super) fn force(
    world: &mut World,
    entity: Entity,
    route: &RouteId,
    arrival: Arrival,
) -> Result<(), Refusal> {
    world.get::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let route = world.resource::<Routes>().get(route).cloned().ok_or(Refusal::Unknown)?;
    let conditions = CheckConditions::ask(world, entity);
    let dead = conditions.contains(&Refusal::Dead);
    // A check that has failed cannot say that the character is alive.
    if !route.unstoppable && (dead || conditions.contains(&Refusal::HookFailed)) {
        return Err(if dead { Refusal::Dead } else { Refusal::HookFailed });
    }
    match advance::stoppable(world, entity) {
        Ok(()) if dead => advance::cancel(world, entity, Cancellation::Dead),
        Ok(()) => advance::cancel(world, entity, Cancellation::Cancelled),
        Err(CannotCancel::Unstoppable) => return Err(Refusal::Busy),
        Err(CannotCancel::Arrived) => _ = advance::end(world, entity),
        Err(CannotCancel::Idle) => (),
    }
    start(world, entity, route, None, arrival)
}

fn scatter(world: &mut World, entity: Entity, way: &Way) -> Result<Arrival, Refusal> {
    let Some(radius) = way.scatter else { return Ok(way.arrival) };
    let mut choice = ScatterArrival { entity, radius, arrival: way.arrival };
    hook::ask(world, &mut choice).map_err(|_| Refusal::HookFailed)?;
    Ok(choice.arrival)
}

/// A route with no cast is paid for here, and has not started unless that succeeds.
pub(super) fn start(
    world: &mut World,
    entity: Entity,
    route: Route,
    admitted: Option<(Wish, Arrival)>,
    arrival: Arrival,
) -> Result<(), Refusal> {
    let origin = world.get::<Transform>(entity).map(Arrival::from).unwrap_or_default();
    let mut traveller = world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let (id, request) =
        (route.id.clone(), admitted.as_ref().and_then(|it| it.0.request()).cloned());
    traveller.attempt = traveller.attempt.next();
    traveller.admitted = admitted;
    let journey = Journey::new(traveller.attempt, route, request, arrival).leaving(origin);
    let departs = journey.cast_is_over();
    world.entity_mut(entity).insert(journey);
    if departs && let Err(refusal) = advance::pay_and_depart(world, entity) {
        advance::end(world, entity);
        return Err(refusal);
    }
    announce(world, entity, News::Started(id.clone()));
    world.trigger(TeleportStarted { entity, route: id });
    Ok(())
}
