//! Where the host game has its say. Each is triggered on the character, and read back when its
//! observers have run. If one of them returns an error, the teleport is refused.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, DestinationId, Refusal, Requirement, Route, RouteId, TeleportRequest, WorldId, hook,
};

/// Where a request leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A destination of the registry, whose requirements then apply.
    Destination(DestinationId),
    /// A bare point.
    Point(Arrival),
}

/// Says where a request leads, and what it takes. Change nothing else here: it may yet be refused,
/// and dry runs and second checks ask it too.
#[derive(EntityEvent, Debug)]
pub struct PlanTeleport {
    /// The character.
    pub entity: Entity,
    /// What its player asked for, unchecked.
    pub request: TeleportRequest,
    /// Filled in already for a station, a gate or an offer. A request left with none is refused as unknown.
    pub target: Option<Target>,
    /// What it demands besides the destination's own requirements.
    pub requirements: Vec<Requirement>,
    /// Reasons against it, such as its cost.
    pub refusals: Vec<Refusal>,
}

/// Changes the route for one request, for instance to give each scroll its own cast. It is asked
/// whenever [`PlanTeleport`] is.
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

/// Chooses the spot for a destination that scatters, once, as the journey starts.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ScatterArrival {
    /// The character.
    pub entity: Entity,
    /// How far from the arrival the spot may be, in metres.
    pub radius: f32,
    /// The destination's own, until an observer changes it.
    pub arrival: Arrival,
}

/// Says what state keeps a character from teleporting: dead, in combat, teleblocked or in a
/// restricted zone.
///
/// It is asked when a teleport starts and at every step until the move, so this is also how a
/// journey is interrupted. The route decides which answers count.
#[derive(EntityEvent, Debug)]
pub struct CheckConditions {
    /// The character.
    pub entity: Entity,
    /// Every reason that holds now.
    pub refusals: Vec<Refusal>,
}

impl CheckConditions {
    pub(super) fn ask(world: &mut World, entity: Entity) -> Vec<Refusal> {
        let mut check = Self { entity, refusals: Vec::new() };
        if hook::ask(world, &mut check).is_err() {
            check.refusals.push(Refusal::HookFailed);
        }
        check.refusals
    }
}

/// Takes the price, as the journey begins to depart. It is never refunded.
#[derive(EntityEvent, Debug)]
pub struct PayForTeleport {
    /// The character.
    pub entity: Entity,
    /// The request, which has passed every check.
    pub request: TeleportRequest,
    /// Set this if the price cannot be paid. A cast is then cancelled, and a route with no cast is
    /// refused.
    pub declined: bool,
}

/// Adjusts the spot of a move that is about to be made, for instance to keep it out of a wall.
#[derive(EntityEvent, Debug)]
pub struct ChooseLanding {
    /// The character, or something that travels with it.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// The journey's arrival point, until an observer changes it.
    pub landing: Arrival,
}

/// Says which other world a teleport leads to, if any, and what stands against going there. It is asked
/// after each plan, and like that it must change nothing.
#[doc(hidden)]
#[derive(EntityEvent, Debug)]
pub struct ChooseWorld {
    pub entity: Entity,
    pub request: Option<TeleportRequest>,
    /// Where it leads, if that is a bare point.
    pub point: Option<Vec3>,
    /// The destination's own, until an observer changes it.
    pub world: Option<WorldId>,
    pub refusals: Vec<Refusal>,
}

/// Holds a place in another world, for a teleport that has passed every other check.
#[doc(hidden)]
#[derive(EntityEvent, Debug)]
pub struct HoldSeat {
    pub entity: Entity,
    pub world: WorldId,
    pub route: Route,
    /// While this is left `None`, a player's request is asked about again in each step.
    pub answer: Option<Result<(), Refusal>>,
}

/// A visit to another world cannot be made, and is about to be cancelled. Give its price back.
#[doc(hidden)]
#[derive(EntityEvent, Debug)]
pub struct VisitFailed(pub Entity);
