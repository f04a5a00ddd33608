//! Hears what clients send, in the order sent, and gives every request its one answer.

use std::{collections::BTreeMap, task::Poll};

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Journey, Obstacle, Phase, Refusal, Registry, Route, RouteId, Routes,
    Sequence, TeleportRefused, TeleportStarted, WorldId, hook,
    protocol::{News, OrderHeard, Signal},
};

use super::{
    advance::{self, CannotCancel},
    hooks::{CheckConditions, HoldSeat, ScatterArrival},
    judge::{self, Way},
    sets::TeleportSystems,
    traveller::{Traveller, Travellers, Wish, announce},
};

/// How many of one client's signals may wait: behind a request for a seat, or for its character to come
/// back.
const MOST_HELD: usize = 64;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_signals.in_set(TeleportSystems::Admit));
}

type Held = BTreeMap<ClientId, Vec<Signal>>;

fn read_signals(
    world: &mut World,
    mut cursor: Local<MessageCursor<FromClient<Signal>>>,
    mut held: Local<Held>,
) {
    let fresh: Vec<_> = cursor.read(world.resource()).cloned().collect();
    let older = std::mem::take(&mut *held).into_iter().flat_map(|(client, signals)| {
        let may_wait = signals.len() < MOST_HELD;
        signals.into_iter().map(move |signal| (client, signal, may_wait))
    });
    let fresh = fresh.into_iter().map(|it| (it.client_id, it.message, true));
    for (client, signal, may_wait) in older.chain(fresh) {
        let travellers = world.resource::<Travellers>();
        // An earlier signal's observers may have given the client another character.
        let waits = match travellers.of(client) {
            Some(_) if held.contains_key(&client) => Some(signal),
            Some(entity) => hear(world, client, entity, signal, may_wait),
            None if travellers.awaits_return(client) => {
                Some(signal).filter(|_| held.get(&client).is_none_or(|it| it.len() < MOST_HELD))
            }
            None => None,
        };
        waits.into_iter().for_each(|signal| held.entry(client).or_default().push(signal));
        world.flush();
    }
}

/// Gives the signal back if it has to wait.
fn hear(
    world: &mut World,
    client: ClientId,
    entity: Entity,
    signal: Signal,
    may_wait: bool,
) -> Option<Signal> {
    match signal {
        Signal::Request(sequence, request) => {
            match try_admit(world, entity, Wish::Request(request.clone(), None), may_wait) {
                Poll::Pending => return Some(Signal::Request(sequence, request)),
                Poll::Ready(Ok(())) => void_earlier_orders(world, entity, sequence),
                Poll::Ready(Err(_)) => (),
            }
            world.resource_mut::<Travellers>().note_answered(client, sequence);
        }
        Signal::DryRun(request) => {
            let refusal = judge::start(world, entity, &Wish::Request(request.clone(), None)).err();
            announce(world, entity, News::DryRun(request, refusal));
        }
        Signal::Order(stamp, encoded) => world.trigger(OrderHeard { entity, stamp, encoded }),
        Signal::StopCast => advance::stop_cast(world, entity),
        Signal::Ready(attempt) => world.get_mut::<Journey>(entity)?.mark_ready(attempt),
        Signal::Revealed(attempt) => {
            let journey = world.get::<Journey>(entity)?;
            if journey.attempt() == attempt && journey.phase() == Phase::Arriving {
                advance::end(world, entity);
            }
        }
    }
    None
}

fn void_earlier_orders(world: &mut World, entity: Entity, request: Sequence) {
    let Some(mut traveller) = world.get_mut::<Traveller>(entity) else { return };
    traveller.session.void_before = request;
    // The order that would have ended this cast overtook it on the way here.
    if traveller.session.latest_movement > request {
        advance::cancel_cast(world, entity, Cancellation::Moved);
    }
}

/// Starts the journey, or gives the first refusal.
pub(super) fn admit(world: &mut World, entity: Entity, wish: Wish) -> Result<(), Refusal> {
    match try_admit(world, entity, wish, false) {
        Poll::Ready(started) => started,
        Poll::Pending => unreachable!("it may not wait"),
    }
}

fn try_admit(
    world: &mut World,
    entity: Entity,
    wish: Wish,
    may_wait: bool,
) -> Poll<Result<(), Refusal>> {
    world.get::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let (id, asked) = (wish.route(), wish.request().is_some());
    let mut way = judge::start(world, entity, &wish);
    if let Ok(Way { world: Some(to), route, .. }) = &way {
        let mut seat = HoldSeat { entity, world: to.clone(), route: route.clone(), answer: None };
        match hook::ask(world, &mut seat).map(|()| seat.answer) {
            Ok(Some(Ok(()))) => (),
            Ok(Some(Err(refusal))) => way = Err(refusal),
            Ok(None) if may_wait => return Poll::Pending,
            Ok(None) => way = Err(Refusal::WorldUnavailable(seat.world, Obstacle::Unreached)),
            Err(_) => way = Err(Refusal::HookFailed),
        }
    }
    let started = way.and_then(|way| {
        let arrival = scatter(world, entity, &way)?;
        start(world, entity, way.route, Some((wish, way.arrival)), arrival, way.world)
    });
    if let Err(refusal) = &started {
        refuse(world, entity, id, refusal.clone(), asked);
    }
    Poll::Ready(started)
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
    force_route(world, entity, route, arrival, None)
}

pub(super) fn force_route(
    world: &mut World,
    entity: Entity,
    route: Route,
    arrival: Arrival,
    abroad: Option<WorldId>,
) -> Result<(), Refusal> {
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
    start(world, entity, route, None, arrival, abroad)
}

fn scatter(world: &mut World, entity: Entity, way: &Way) -> Result<Arrival, Refusal> {
    let Some(radius) = way.scatter else { return Ok(way.arrival) };
    let mut choice = ScatterArrival { entity, radius, arrival: way.arrival };
    hook::ask(world, &mut choice).map_err(|_| Refusal::HookFailed)?;
    Ok(choice.arrival)
}

/// A route with no cast is paid for here, and has not started unless that succeeds.
fn start(
    world: &mut World,
    entity: Entity,
    route: Route,
    admitted: Option<(Wish, Arrival)>,
    arrival: Arrival,
    abroad: Option<WorldId>,
) -> Result<(), Refusal> {
    let origin = world.get::<Transform>(entity).map(Arrival::from).unwrap_or_default();
    let here = world.resource::<Registry>().world().cloned();
    let mut traveller = world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let (id, request) =
        (route.id.clone(), admitted.as_ref().and_then(|it| it.0.request()).cloned());
    traveller.attempt = traveller.attempt.next();
    traveller.admitted = admitted;
    let journey = Journey::new(traveller.attempt, route, request, arrival)
        .leaving(origin)
        .bound_for(abroad)
        .setting_out_in(here);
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
