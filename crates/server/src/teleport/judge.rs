//! Decides whether a teleport may start, and where it would lead. It changes nothing, so a request,
//! a dry run and a cast's second check all get the same answer.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Cooldowns, Copies, Crossing, Journey, Location, Price, Refusal, Registry, Requirement, Route,
    RouteId, Routes, Space, TeleportRequest, hook,
};

use super::{
    gates,
    hooks::CheckConditions,
    plan::{AdjustRoute, CheckPlan, ChooseWorld, PlanTeleport, Planners, Target},
    traveller::{ApprovedPlan, TeleportCause, Traveller},
};

/// The plugin's own routes. Each has a variant in [`TeleportRequest`], or is the server's alone to start.
const BUILT_IN: [RouteId; 7] = [
    RouteId::HOME,
    RouteId::SPELL,
    RouteId::STATION,
    RouteId::GATE,
    RouteId::VISIT,
    RouteId::RESPAWN,
    RouteId::FORCED,
];

pub(super) struct Verdict {
    /// What it would cost, whether or not it is approved.
    pub price: Price,
    /// The way to go, or the first reason against it.
    pub plan: Result<ApprovedPlan, Refusal>,
}

/// Judges a teleport that is to start.
pub(super) fn start(world: &mut World, entity: Entity, cause: &TeleportCause) -> Verdict {
    let busy = world.get::<Journey>(entity).map(|_| Refusal::Busy);
    judge(world, entity, cause, busy.into_iter().collect())
}

/// Judges the teleport that a character is casting.
pub(super) fn carry_on(world: &mut World, entity: Entity, cause: &TeleportCause) -> Verdict {
    judge(world, entity, cause, Vec::new())
}

fn judge(
    world: &mut World,
    entity: Entity,
    cause: &TeleportCause,
    mut refusals: Vec<Refusal>,
) -> Verdict {
    if world.get::<Traveller>(entity).is_none() {
        return Verdict { price: default(), plan: Err(Refusal::NotATraveller) };
    }
    let id = cause.route();
    let mut route = world.resource::<Routes>().get(&id).cloned();
    let (target, price, requirements) = match cause {
        TeleportCause::Command(_, target) => (Some(target.clone()), default(), Vec::new()),
        TeleportCause::Request(request, target) => match plan(world, entity, request, target) {
            None => default(),
            Some(plan) => {
                refusals.extend(plan.refusals);
                route = route.map(|it| adjust(world, entity, request.clone(), it, &mut refusals));
                (plan.target, plan.price, plan.requirements)
            }
        },
    };
    let approved = route.clone().zip(target).and_then(|(route, target)| {
        let plan = resolve(world, cause, route, &target, requirements, price.clone())?;
        Some(check(world, entity, plan, target, &mut refusals))
    });
    refusals.extend(approved.is_none().then_some(Refusal::Unknown));

    let conditions = CheckConditions::ask(world, entity).into_iter();
    refusals.extend(conditions.filter(|it| !route.as_ref().is_some_and(|route| route.ignores(it))));
    refusals.extend(cooldown(world, entity, id));
    let missing = price.shortfall(world, entity);
    refusals.extend((!missing.is_empty()).then_some(Refusal::Cost(missing)));

    let plan = match refusals.into_iter().min() {
        Some(refusal) => Err(refusal),
        None => approved.ok_or(Refusal::Unknown),
    };
    Verdict { price, plan }
}

/// `None` if the request is not of the form that its route takes. No hook is shown such a request, so none
/// can give it a target and forget its price.
fn plan(
    world: &mut World,
    entity: Entity,
    request: &TeleportRequest,
    target: &Option<Target>,
) -> Option<PlanTeleport> {
    let route = request.route();
    let planner = world.get_resource::<Planners>().and_then(|it| it.0.get(&route).copied());
    let mut plan = PlanTeleport {
        entity,
        leader: world.get::<Traveller>(entity).and_then(|it| it.leader),
        request: request.clone(),
        target: target.clone(),
        price: default(),
        requirements: Vec::new(),
        refusals: Vec::new(),
    };
    match request {
        TeleportRequest::Typed(_) => plan = planner?(world, plan)?,
        TeleportRequest::Custom { .. } if planner.is_some() || BUILT_IN.contains(&route) => {
            return None;
        }
        TeleportRequest::Visit if target.is_none() => return None,
        TeleportRequest::Station { .. } => plan_station(world, &mut plan),
        TeleportRequest::Gate(_) => gates::plan(world, &mut plan),
        _ => (),
    }
    if hook::ask(world, &mut plan).is_err() {
        plan.refusals.push(Refusal::HookFailed);
    }
    Some(plan)
}

fn plan_station(world: &World, plan: &mut PlanTeleport) {
    let TeleportRequest::Station { station, destination } = &plan.request else { return };
    let registry = world.resource::<Registry>();
    let ends = registry.station(station).zip(registry.destination(destination));
    let Some((station, place)) = ends.filter(|(it, place)| place.networks.contains(&it.network))
    else {
        return;
    };
    plan.target = Some(Target::Destination(destination.clone()));
    plan.price = registry.price_between(station, place);
    let here = world.get::<Transform>(plan.entity);
    if !here.is_some_and(|here| {
        registry.reaches(station, Space::of(world, plan.entity), here.translation)
    }) {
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

/// Looks a target up. `None` if it is a destination that the registry lacks.
fn resolve(
    world: &World,
    cause: &TeleportCause,
    route: Route,
    target: &Target,
    mut requirements: Vec<Requirement>,
    price: Price,
) -> Option<ApprovedPlan> {
    let registry = world.resource::<Registry>();
    let (arrival, scatter, abroad): (Location, _, _) = match target {
        Target::Point(_) | Target::At(_) => (target.point()?, None, None),
        Target::InWorld(to, at) => (at.clone(), None, Some(to)),
        Target::Destination(id) => {
            let destination = registry.destination(id)?;
            requirements.extend(destination.requirements.iter().cloned());
            (destination.location(), destination.scatter, registry.crossing_to(id))
        }
    };
    let crossing = abroad.filter(|&to| Some(to) != registry.world()).cloned().map(Crossing::to);
    Some(ApprovedPlan {
        cause: cause.clone(),
        route,
        arrival,
        scatter,
        crossing,
        requirements,
        price,
    })
}

/// Lets the host game choose the world and check the plan, and adds each refusal that the target has.
fn check(
    world: &mut World,
    entity: Entity,
    mut plan: ApprovedPlan,
    target: Target,
    refusals: &mut Vec<Refusal>,
) -> ApprovedPlan {
    if !plan.arrival.stance().is_finite() {
        refusals.push(Refusal::NotFinite);
        return plan;
    }
    match own_copy(world, entity, &plan.arrival.space) {
        Ok(space) => plan.arrival.space = space,
        Err(refusal) => refusals.push(refusal),
    }
    let space = plan.arrival.space.clone();
    let (request, crossing) = (plan.cause.request().cloned(), plan.crossing.take());
    let mut choice = ChooseWorld {
        entity,
        request,
        target: target.clone(),
        space: space.clone(),
        crossing,
        refusals: Vec::new(),
    };
    if !plan.stays_in_view(world, entity) {
        refusals.extend(hook::ask(world, &mut choice).err().map(|_| Refusal::HookFailed));
    }
    refusals.extend(choice.refusals);
    plan.crossing = choice.crossing;

    let mut check = CheckPlan {
        entity,
        target,
        space,
        route: plan.route.id.clone(),
        price: plan.price.clone(),
        world: plan.crossing.as_ref().map(|crossing| crossing.world.clone()),
        requirements: Vec::new(),
        refusals: Vec::new(),
    };
    refusals.extend(hook::ask(world, &mut check).err().map(|_| Refusal::HookFailed));
    refusals.extend(check.refusals);
    for requirement in check.requirements {
        if !plan.requirements.contains(&requirement) {
            plan.requirements.push(requirement);
        }
    }
    refusals.extend(unmet(world, entity, &plan.requirements));
    plan
}

/// The copy of a space that a teleport into it takes this character to.
fn own_copy(world: &World, entity: Entity, target: &Space) -> Result<Space, Refusal> {
    let own =
        world.get::<Copies>(entity).and_then(|it| it.resolve(Space::of(world, entity), target));
    own.ok_or_else(|| Refusal::NoEntry(target.id.title()))
}

/// What stands against a passenger's landing beside its leader, on a trip with these requirements.
pub(super) fn passenger(
    world: &mut World,
    entity: Entity,
    route: &Route,
    landing: &Location,
    requirements: &[Requirement],
) -> Vec<Refusal> {
    let is_own = own_copy(world, entity, &landing.space).as_ref() == Ok(&landing.space);
    let mut check = CheckPlan {
        entity,
        target: landing.clone().into(),
        space: landing.space.clone(),
        route: route.id.clone(),
        price: default(),
        world: None,
        requirements: Vec::new(),
        refusals: (!is_own)
            .then(|| Refusal::NoEntry(landing.space.id.title()))
            .into_iter()
            .collect(),
    };
    if hook::ask(world, &mut check).is_err() {
        check.refusals.push(Refusal::HookFailed);
    }
    check.requirements.retain(|it| !requirements.contains(it));
    check.refusals.extend(unmet(world, entity, &[requirements, &check.requirements].concat()));
    check.refusals
}

pub(super) fn unmet(world: &mut World, entity: Entity, wanted: &[Requirement]) -> Option<Refusal> {
    let unmet = wanted.iter().filter(|requirement| !requirement.is_met(world, entity));
    let unmet: Vec<_> = unmet.map(|requirement| requirement.text.clone()).collect();
    (!unmet.is_empty()).then_some(Refusal::Requirements(unmet))
}

fn cooldown(world: &World, entity: Entity, route: RouteId) -> Option<Refusal> {
    let remaining = world.get::<Cooldowns>(entity)?.remaining(&route);
    (!remaining.is_zero()).then_some(Refusal::Cooldown { route, remaining })
}
