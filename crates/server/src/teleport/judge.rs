//! Decides whether a teleport may start, and where it would lead. It changes nothing, so a request,
//! a dry run and a cast's second check all get the same answer.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cooldowns, Journey, NetworkReaches, Refusal, Registry, Requirement, Route, RouteId,
    Routes, TeleportRequest, WorldId, hook,
};

use super::{
    gates,
    hooks::{AdjustRoute, CheckConditions, ChooseWorld, PlanTeleport, Target},
    traveller::{Traveller, Wish},
};

/// The way to go, or the first reason against it.
pub(super) type Verdict = Result<Way, Refusal>;

pub(super) struct Way {
    pub route: Route,
    pub arrival: Arrival,
    /// How far from the arrival the journey may end.
    pub scatter: Option<f32>,
    /// The other world that it leads to.
    pub world: Option<WorldId>,
}

/// For a character that is to start a journey.
pub(super) fn start(world: &mut World, entity: Entity, wish: &Wish) -> Verdict {
    let busy = world.get::<Journey>(entity).map(|_| Refusal::Busy);
    judge(world, entity, wish, busy.into_iter().collect())
}

/// For a character whose journey is this wish already.
pub(super) fn carry_on(world: &mut World, entity: Entity, wish: &Wish) -> Verdict {
    judge(world, entity, wish, Vec::new())
}

fn judge(world: &mut World, entity: Entity, wish: &Wish, mut refusals: Vec<Refusal>) -> Verdict {
    world.get::<Traveller>(entity).ok_or(Refusal::NotATraveller)?;
    let id = wish.route();
    let mut route = world.resource::<Routes>().get(&id).cloned();
    let (target, requirements) = match wish {
        Wish::Request(request, target) => {
            let plan = plan(world, entity, request.clone(), target.clone());
            refusals.extend(plan.refusals);
            route = route.map(|route| adjust(world, entity, request.clone(), route, &mut refusals));
            (plan.target, plan.requirements)
        }
        Wish::Command(_, target) => (Some(target.clone()), Vec::new()),
    };
    let registry = world.resource::<Registry>();
    let (scatter, abroad) = match &target {
        Some(Target::Destination(id)) => {
            (registry.extras().scatter(id), registry.crossing_to(id).cloned())
        }
        _ => (None, None),
    };
    let request = wish.request().cloned();
    let point = match &target {
        Some(Target::Point(it)) => Some(it.position),
        _ => None,
    };
    let mut choice = ChooseWorld { entity, request, point, world: abroad, refusals: Vec::new() };
    refusals.extend(hook::ask(world, &mut choice).err().map(|_| Refusal::HookFailed));
    if choice.world.is_some() {
        refusals.retain(|refusal| !matches!(refusal, Refusal::AlreadyThere(_)));
    }
    refusals.extend(choice.refusals);
    let arrival = resolve(world, entity, target, requirements, &mut refusals);

    let escapes = route.as_ref().is_some_and(|route| route.allowed_in_combat);
    let conditions = CheckConditions::ask(world, entity).into_iter();
    refusals.extend(conditions.filter(|refusal| !(escapes && *refusal == Refusal::InCombat)));
    refusals.extend(cooldown(world, entity, id));

    let way = route.zip(arrival).map(|(route, arrival)| Way {
        route,
        arrival,
        scatter,
        world: choice.world,
    });
    refusals.extend(way.is_none().then_some(Refusal::Unknown));
    match refusals.into_iter().min() {
        Some(refusal) => Err(refusal),
        None => way.ok_or(Refusal::Unknown),
    }
}

fn plan(
    world: &mut World,
    entity: Entity,
    request: TeleportRequest,
    target: Option<Target>,
) -> PlanTeleport {
    let mut plan = PlanTeleport { entity, request, target, requirements: vec![], refusals: vec![] };
    plan_station(world, &mut plan);
    gates::plan(world, &mut plan);
    if hook::ask(world, &mut plan).is_err() {
        plan.refusals.push(Refusal::HookFailed);
    }
    plan
}

fn plan_station(world: &World, plan: &mut PlanTeleport) {
    let TeleportRequest::Station { station, destination } = &plan.request else { return };
    let registry = world.resource::<Registry>();
    let Some((station, place)) = registry.station(station).zip(registry.destination(destination))
    else {
        return;
    };
    if !registry.extras().networks_of(destination, place).any(|it| *it == station.network) {
        return;
    }
    plan.target = Some(Target::Destination(destination.clone()));
    let reaches = world.resource::<NetworkReaches>();
    let here = world.get::<Transform>(plan.entity);
    if !here.is_some_and(|here| reaches.allows(station, here.translation)) {
        plan.refusals.push(Refusal::OutOfRange(station.name.clone()));
    }
}

fn adjust(
    world: &mut World,
    entity: Entity,
    request: TeleportRequest,
    route: Route,
    refusals: &mut Vec<Refusal>,
) -> Route {
    let id = route.id.clone();
    let mut adjustment = AdjustRoute { entity, request, route };
    refusals.extend(hook::ask(world, &mut adjustment).err().map(|_| Refusal::HookFailed));
    Route { id, ..adjustment.route }
}

/// A target's arrival point. Adds a refusal for whichever requirements are unmet.
fn resolve(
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
        let unmet = requirements.into_iter().map(|unmet| unmet.text);
        refusals.push(Refusal::Requirements(unmet.collect()));
    }
    Some(arrival)
}

fn cooldown(world: &World, entity: Entity, route: RouteId) -> Option<Refusal> {
    let remaining = world.get::<Cooldowns>(entity)?.remaining(&route);
    (!remaining.is_zero()).then_some(Refusal::Cooldown { route, remaining })
}
