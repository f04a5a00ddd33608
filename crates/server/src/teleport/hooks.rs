//! Where the host game has its say. Each is triggered on the character, and read back when its
//! observers have run.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, DestinationId, Refusal, Requirement, RouteId, TeleportRequest,
};

/// Where a request leads.
#[derive(Clone, Debug, PartialEq)]
pub enum Target {
    /// A destination of the registry, whose requirements then apply.
    Destination(DestinationId),
    /// A bare point.
    Point(Arrival),
}

/// Says where a request leads, and what it takes. Change nothing else here: it may yet be refused.
#[derive(EntityEvent, Debug)]
pub struct PlanTeleport {
    /// The character.
    pub entity: Entity,
    /// What its player asked for, unchecked.
    pub request: TeleportRequest,
    /// Filled in already for a station. A request left with none is refused as unknown.
    pub target: Option<Target>,
    /// What it demands besides the destination's own requirements.
    pub requirements: Vec<Requirement>,
    /// Reasons against it, such as its cost.
    pub refusals: Vec<Refusal>,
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
        world.trigger_ref(&mut check);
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
    /// Set this if the price went missing during a cast. The journey is then cancelled.
    pub declined: bool,
}

/// Adjusts the spot of a move that is about to be made, for instance to keep it out of a wall.
#[derive(EntityEvent, Debug)]
pub struct ChooseLanding {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// The journey's arrival point, until an observer changes it.
    pub landing: Arrival,
}
