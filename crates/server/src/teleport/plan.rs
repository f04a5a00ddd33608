//! The hooks that say where a request leads and what it takes. Change nothing else in them: the request
//! may yet be refused, and dry runs and second checks ask them too.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Crossing, DestinationId, Location, Price, Refusal, Requirement, Route, RouteId,
    RouteRequest, Space, TeleportRequest, WorldId, hook,
};

/// Where a request leads.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub enum Target {
    /// A destination of the registry, whose requirements then apply.
    Destination(DestinationId),
    /// A bare point in the main space.
    Point(Arrival),
    /// A bare point in any space.
    At(Location),
    /// A bare point in the world of this name. See [`crossing`](super::crossing).
    InWorld(WorldId, Location),
}

impl Target {
    /// Where it is, if it is a bare point.
    pub fn point(&self) -> Option<Location> {
        match self {
            Self::Destination(_) => None,
            Self::Point(arrival) => Some((*arrival).into()),
            Self::At(location) | Self::InWorld(_, location) => Some(location.clone()),
        }
    }
}

/// In the main space this is a [`Point`](Self::Point), so a game with one level meets no other kind.
impl From<Location> for Target {
    fn from(at: Location) -> Self {
        if at.space.is_main() { Self::Point(at.stance()) } else { Self::At(at) }
    }
}

/// Plans any request. For a route that has a [`RouteRequest`], it comes after that route's [`Plan`].
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct PlanTeleport {
    /// The character.
    pub entity: Entity,
    /// What its player asked for, unchecked.
    pub request: TeleportRequest,
    /// Set if the character is being [taken along](super::TeleportGroups) on this other one's request.
    pub leader: Option<Entity>,
    /// Filled in already for a station, a gate or an offer. A request left with none is refused as unknown.
    pub target: Option<Target>,
    /// What it costs. A station's fare is in it already. The plugin refuses a character who cannot afford
    /// it, and gives it to [`PayForTeleport`](super::PayForTeleport).
    pub price: Price,
    /// What it demands besides the destination's own requirements.
    pub requirements: Vec<Requirement>,
    /// Reasons against it.
    pub refusals: Vec<Refusal>,
}

/// Plans the request of one of your own routes. Set `target`, `price` and the rest as in a
/// [`PlanTeleport`], which it dereferences to.
#[derive(EntityEvent, Deref, DerefMut, Debug)]
#[non_exhaustive]
pub struct Plan<R: RouteRequest> {
    /// The character.
    pub entity: Entity,
    /// What its player asked for, unchecked.
    pub request: R,
    #[deref]
    plan: PlanTeleport,
}

/// Asks the [`Plan`] hook of each route that has a request type.
#[derive(Resource, Default)]
pub(super) struct Planners(pub BTreeMap<RouteId, Planner>);

/// Fails on a request that is not well formed.
type Planner = fn(&mut World, PlanTeleport) -> Option<PlanTeleport>;

pub(super) fn plan_as<R: RouteRequest>(
    world: &mut World,
    plan: PlanTeleport,
) -> Option<PlanTeleport> {
    let mut typed = Plan::<R> { entity: plan.entity, request: plan.request.decode()?, plan };
    if hook::ask(world, &mut typed).is_err() {
        typed.refusals.push(Refusal::HookFailed);
    }
    Some(typed.plan)
}

/// Changes the route for one request, for instance to give each scroll its own cast.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct AdjustRoute {
    /// The character.
    pub entity: Entity,
    /// What its player asked for, unchecked.
    pub request: TeleportRequest,
    /// A copy of the request's route, until an observer changes it. Its id stays.
    pub route: Route,
}

/// Says which other world a plan leads to, if any, and what stands against going there. It is not asked about a move
/// [in plain view](Route::in_view).
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ChooseWorld {
    /// The character.
    pub entity: Entity,
    /// What its player asked for; `None` if the server has named the route.
    pub request: Option<TeleportRequest>,
    /// Where the plan leads.
    pub target: Target,
    /// The space that it leads to, with the character's own copy.
    pub space: Space,
    /// The crossing that the target calls for, until an observer changes it.
    pub crossing: Option<Crossing>,
    /// Reasons against it, such as [`Refusal::WorldUnavailable`].
    pub refusals: Vec<Refusal>,
}

/// Checks a finished plan, whichever observers made it. A rule that holds for every route belongs here.
/// It is asked for each passenger too, with the leader's landing and no price.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct CheckPlan {
    /// The character.
    pub entity: Entity,
    /// Where the plan leads. A change to it is ignored.
    pub target: Target,
    /// The space that it leads to, with the character's own copy. A change to it is ignored.
    pub space: Space,
    /// The route taken.
    pub route: RouteId,
    /// What it costs. A change to it is ignored.
    pub price: Price,
    /// The other world that it leads to. A change to it is ignored.
    pub world: Option<WorldId>,
    /// What it demands besides.
    pub requirements: Vec<Requirement>,
    /// Reasons against it.
    pub refusals: Vec<Refusal>,
}
