//! Starts a journey, or refuses it. Every request gets one answer.

use std::{task::Poll, time::Duration};

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Crossing, Facing, Journey, LevelUser, Levels, Location, Obstacle,
    Refusal, Registry, Route, RouteId, Routes, Sequence, Space, TeleportRefused, hook,
    protocol::TeleportOutcome,
};

use super::{
    advance::{self, CannotCancel},
    gates,
    hooks::{CheckConditions, ReserveCopy, ReservePlace, ScatterArrival},
    judge, payment,
    traveller::{ApprovedPlan, Momentum, TeleportCause, Traveller, announce},
};

/// How long a request waits for a reservation. A client waits a little longer for its answer.
const LONGEST_RESERVATION: Duration = Duration::from_secs(4);

/// Starts the journey, or gives the first refusal.
pub(super) fn admit(
    world: &mut World,
    entity: Entity,
    cause: TeleportCause,
) -> Result<(), Refusal> {
    match try_admit(world, entity, cause, None, false) {
        Poll::Ready(started) => started,
        Poll::Pending => unreachable!("it may not wait"),
    }
}

/// `sequence` is that of a client's own request.
pub(super) fn try_admit(
    world: &mut World,
    entity: Entity,
    cause: TeleportCause,
    sequence: Option<Sequence>,
    may_wait: bool,
) -> Poll<Result<(), Refusal>> {
    let now = world.resource::<Time<Fixed>>().elapsed();
    let mut traveller = world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let session = &mut traveller.session;
    let since = session.waiting_since.take_if(|_| sequence.is_some()).unwrap_or(now);
    // An order on another channel can overtake the request that was sent before it.
    let is_overtaken = sequence.is_some_and(|request| session.latest_movement > request);
    let mut plan = judge::start(world, entity, &cause).plan;
    match &plan {
        Ok(approved) if is_overtaken && !approved.route.cast.is_zero() => {
            plan = Err(Refusal::Moved)
        }
        Ok(approved) => match reserve(world, entity, approved) {
            Ok(()) => (),
            Err(Unreserved::Waiting(_)) if may_wait && now < since + LONGEST_RESERVATION => {
                if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
                    traveller.session.waiting_since = Some(since);
                }
                return Poll::Pending;
            }
            Err(unreserved) => plan = Err(unreserved.into()),
        },
        Err(_) => (),
    }
    let is_in_view =
        plan.as_ref().is_ok_and(|it| it.crossing.is_none() && it.stays_in_view(world, entity));
    let started = plan.and_then(|plan| {
        let (arrival, momentum) = choose_arrival(world, entity, &plan)?;
        let (route, crossing) = (plan.route.clone(), plan.crossing.clone());
        start(world, entity, Start { route, arrival, crossing, plan: Some(plan), momentum })
    });
    match (&started, sequence, world.get_mut::<Traveller>(entity)) {
        (Ok(()), Some(request), Some(mut traveller)) if !is_in_view => {
            traveller.session.void_before = request
        }
        (Ok(()), ..) => (),
        (Err(refusal), ..) => {
            refuse(world, entity, cause.route(), refusal.clone(), cause.request().is_some());
        }
    }
    Poll::Ready(started)
}

pub(super) enum Unreserved {
    Refused(Refusal),
    /// With the refusal for a teleport that cannot wait any longer.
    Waiting(Refusal),
}

impl From<Unreserved> for Refusal {
    fn from((Unreserved::Refused(refusal) | Unreserved::Waiting(refusal)): Unreserved) -> Self {
        refusal
    }
}

/// Asks for the private copy that a plan leads into, and then for its place in another world.
pub(super) fn reserve(
    world: &mut World,
    entity: Entity,
    plan: &ApprovedPlan,
) -> Result<(), Unreserved> {
    let failed = |_| Unreserved::Refused(Refusal::HookFailed);
    let (space, to) = (&plan.arrival.space, plan.crossing.as_ref().map(|it| it.world.clone()));
    if space.copy.is_some() && space != Space::of(world, entity) {
        let mut copy =
            ReserveCopy { entity, space: space.clone(), world: to.clone(), answer: Some(Ok(())) };
        hook::ask(world, &mut copy).map_err(failed)?;
        let waiting = Unreserved::Waiting(Refusal::NoCopy(space.id.title()));
        copy.answer.ok_or(waiting)?.map_err(Unreserved::Refused)?;
    }
    let Some(to) = to else { return Ok(()) };
    let mut place =
        ReservePlace { entity, world: to, route: plan.route.clone(), answer: Some(Ok(())) };
    hook::ask(world, &mut place).map_err(failed)?;
    let waiting = Unreserved::Waiting(Refusal::WorldUnavailable(place.world, Obstacle::Unreached));
    place.answer.ok_or(waiting)?.map_err(Unreserved::Refused)
}

/// The player is told only if `tells_owner`.
pub(super) fn refuse(
    world: &mut World,
    entity: Entity,
    route: RouteId,
    refusal: Refusal,
    tells_owner: bool,
) {
    if tells_owner {
        announce(world, entity, TeleportOutcome::Refused(route.clone(), refusal.clone()));
    }
    world.trigger(TeleportRefused::new(entity, route, refusal));
}

/// Starts a journey with no checks, in place of any that is under way.
pub(super) fn force(
    world: &mut World,
    entity: Entity,
    route: &RouteId,
    arrival: Location,
) -> Result<(), Refusal> {
    world.get::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let route = world.resource::<Routes>().get(route).cloned().ok_or(Refusal::Unknown)?;
    force_route(world, entity, route, arrival, None)
}

pub(super) fn force_route(
    world: &mut World,
    entity: Entity,
    route: Route,
    arrival: Location,
    crossing: Option<Crossing>,
) -> Result<(), Refusal> {
    if !arrival.stance().is_finite() {
        return Err(Refusal::NotFinite);
    }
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
    start(world, entity, Start { route, arrival, crossing, plan: None, momentum: Vec3::ZERO })
}

/// The spot that a journey is to end at, and the momentum that it lands with.
fn choose_arrival(
    world: &mut World,
    entity: Entity,
    plan: &ApprovedPlan,
) -> Result<(Location, Vec3), Refusal> {
    let (mut arrival, mut momentum) = (plan.arrival.stance(), Vec3::ZERO);
    let space = plan.arrival.space.clone();
    if let Some(radius) = plan.scatter {
        let mut choice = ScatterArrival { entity, radius, arrival, space: space.clone() };
        hook::ask(world, &mut choice).map_err(|_| Refusal::HookFailed)?;
        arrival = choice.arrival;
    }
    let gate = plan.cause.request().and_then(|request| gates::of(world, request));
    if let Some(gate) = gate.filter(|gate| gate.keeps_motion) {
        let stance = stance(world, entity);
        arrival = gate.landing(stance, arrival);
        let turn = gate.plane.rotation(Facing(arrival.facing.0 - stance.facing.0));
        momentum = turn * world.get::<Momentum>(entity).map_or(Vec3::ZERO, |it| it.0);
    }
    arrival.is_finite().then_some((arrival.in_space(space), momentum)).ok_or(Refusal::NotFinite)
}

pub(super) fn stance(world: &World, entity: Entity) -> Arrival {
    let plane = world.resource::<Registry>().ground_plane();
    world.get::<Transform>(entity).map(|at| plane.stance(at)).unwrap_or_default()
}

pub(super) fn location(world: &World, entity: Entity) -> Location {
    stance(world, entity).in_space(Space::of(world, entity).clone())
}

pub(super) struct Start {
    pub route: Route,
    pub arrival: Location,
    pub crossing: Option<Crossing>,
    pub plan: Option<ApprovedPlan>,
    pub momentum: Vec3,
}

/// A route with no cast is paid for here, and has not started unless that succeeds.
pub(super) fn start(world: &mut World, entity: Entity, start: Start) -> Result<(), Refusal> {
    let Start { route, arrival, crossing, plan, momentum } = start;
    let (price, requirements) =
        plan.as_ref().map(|it| (it.price.clone(), it.requirements.clone())).unwrap_or_default();
    let (origin, here) = (location(world, entity), world.resource::<Registry>().world().cloned());
    if crossing.is_none() {
        Levels::require(world, LevelUser::Server, &arrival.space);
    }
    let (id, request) =
        (route.id.clone(), plan.as_ref().and_then(|it| it.cause.request()).cloned());
    let is_random = plan.as_ref().is_some_and(|it| it.scatter.is_some());
    let mut traveller = world.get_mut::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    traveller.attempt = traveller.attempt.next();
    (traveller.plan, traveller.paid, traveller.momentum) = (plan, default(), momentum);
    (traveller.requirements, traveller.handoff) = (requirements, default());
    traveller.unannounced = Some(id);
    let journey = Journey::new(traveller.attempt, route, request, arrival)
        .leaving(origin)
        .bound_for(crossing)
        .setting_out_in(here)
        .at_random(is_random);
    let (departs, is_in_view) = (journey.cast_is_over(), journey.is_in_view());
    world.entity_mut(entity).insert(journey);
    if departs && let Err(refusal) = payment::pay_and_depart(world, entity, price) {
        advance::end(world, entity);
        return Err(refusal);
    }
    advance::announce_start(world, entity);
    if is_in_view {
        // At once, so that the player's next order is carried out from the landing.
        world.trigger(MoveAtOnce(entity));
        world.flush();
    }
    Ok(())
}

/// A journey in plain view has begun, whose move does not wait for the step's.
#[derive(EntityEvent)]
pub(super) struct MoveAtOnce(pub Entity);
