//! Gives every request its one answer.

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Cooldowns, Journey, Phase, Refusal, Registry, Requirement, Route,
    RouteId, Routes, Sequence, TeleportRefused, TeleportRequest, TeleportStarted,
    protocol::{News, Signal},
};

use super::{
    CheckConditions, PlanTeleport, Target, TeleportSystems, Traveller, Travellers, advance,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, read_signals.in_set(TeleportSystems::Admit));
}

fn read_signals(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Signal>>>) {
    let travellers = world.resource::<Travellers>();
    let signals: Vec<_> = cursor
        .read(world.resource())
        .filter_map(|signal| Some((travellers.of(signal.client_id)?, signal.message.clone())))
        .collect();

    for (entity, signal) in signals {
        match signal {
            Signal::Request(sequence, request) => answer(world, entity, sequence, request),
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
    }
}

fn answer(world: &mut World, entity: Entity, sequence: Sequence, request: TeleportRequest) {
    let Some(mut traveller) = world.get_mut::<Traveller>(entity) else { return };
    traveller.line.answered = sequence;
    let walked_since = traveller.line.latest_movement > sequence;

    let route = request.route();
    let mut plan =
        PlanTeleport { entity, request, target: None, requirements: vec![], refusals: vec![] };
    plan_station(world, &mut plan);
    world.trigger_ref(&mut plan);
    let PlanTeleport { request, target, requirements, mut refusals, .. } = plan;

    let arrival = resolve(world, entity, target, requirements, &mut refusals);
    if start_if_allowed(world, entity, &route, Some(request), arrival, refusals).is_ok() {
        if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
            traveller.line.void_before = sequence;
        }
        // The order that would have ended this cast overtook it on the way here.
        if walked_since {
            advance::cancel_cast(world, entity, Cancellation::Moved);
        }
    }
}

fn plan_station(world: &World, plan: &mut PlanTeleport) {
    let TeleportRequest::Station { station, destination } = &plan.request else { return };
    let registry = world.resource::<Registry>();
    let network = registry.destination(destination).and_then(|found| found.network.as_ref());
    let Some(station) = registry.station(station).filter(|found| Some(&found.network) == network)
    else {
        return;
    };
    plan.target = Some(Target::Destination(destination.clone()));
    if !world.get::<Transform>(plan.entity).is_some_and(|at| station.reaches(at.translation)) {
        plan.refusals.push(Refusal::OutOfRange(station.name.clone()));
    }
}

/// A target's arrival point. Adds a refusal for whichever requirements are unmet.
pub(super) fn resolve(
    world: &mut World,
    entity: Entity,
    target: Option<Target>,
    mut requirements: Vec<Requirement>,
    refusals: &mut Vec<Refusal>,
) -> Option<Arrival> {
    let arrival = match target? {
        Target::Point(arrival) => arrival,
        Target::Destination(id) => {
            let destination = world.resource::<Registry>().destination(&id)?;
            requirements.extend(destination.requirements.iter().cloned());
            destination.arrival
        }
    };
    requirements.retain(|requirement| !requirement.is_met(world, entity));
    if !requirements.is_empty() {
        refusals.push(Refusal::Requirements(
            requirements.into_iter().map(|unmet| unmet.text).collect(),
        ));
    }
    Some(arrival)
}

/// Adds the checks that every route shares, then starts the journey or gives the first refusal.
pub(super) fn start_if_allowed(
    world: &mut World,
    entity: Entity,
    id: &RouteId,
    request: Option<TeleportRequest>,
    arrival: Option<Arrival>,
    mut refusals: Vec<Refusal>,
) -> Result<(), Refusal> {
    let route = world.resource::<Routes>().get(id).cloned();
    let escapes = route.as_ref().is_some_and(|route| route.allowed_in_combat);
    let conditions = CheckConditions::ask(world, entity).into_iter();
    refusals.extend(conditions.filter(|refusal| !(escapes && *refusal == Refusal::InCombat)));
    if world.get::<Journey>(entity).is_some() {
        refusals.push(Refusal::Busy);
    }
    let remaining = world.get::<Cooldowns>(entity).map(|cooldowns| cooldowns.remaining(id));
    if let Some(remaining) = remaining.filter(|remaining| !remaining.is_zero()) {
        refusals.push(Refusal::Cooldown { route: id.clone(), remaining });
    }

    let refusal = match (route.zip(arrival), refusals.into_iter().min()) {
        (Some((route, arrival)), None) => {
            start(world, entity, route, request, arrival);
            return Ok(());
        }
        (Some(_), Some(refusal)) => refusal,
        (None, refusal) => refusal.unwrap_or(Refusal::Unknown).min(Refusal::Unknown),
    };
    // The player is told only about what the player asked for.
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity).filter(|_| request.is_some()) {
        traveller.announce(News::Refused(id.clone(), refusal.clone()));
    }
    world.trigger(TeleportRefused { entity, route: id.clone(), refusal: refusal.clone() });
    Err(refusal)
}

pub(super) fn start(
    world: &mut World,
    entity: Entity,
    route: Route,
    request: Option<TeleportRequest>,
    arrival: Arrival,
) {
    let Some(mut traveller) = world.get_mut::<Traveller>(entity) else { return };
    let id = route.id.clone();
    traveller.attempt = traveller.attempt.next();
    traveller.announce(News::Started(id.clone()));
    let journey = Journey::new(traveller.attempt, route, request, arrival);
    world.entity_mut(entity).insert(journey);

    let paid = advance::depart_if_due(world, entity);
    world.trigger(TeleportStarted { entity, route: id });
    if !paid {
        advance::cancel(world, entity, Cancellation::Cancelled);
    }
}
