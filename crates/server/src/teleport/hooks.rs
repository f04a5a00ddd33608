//! Where the host game has its say in a journey. Each hook is triggered on the character, and read back when
//! its observers have run.

use bevy::prelude::*;
use farstep_shared::teleport::{Arrival, Refusal, Route, RouteId, Space, WorldId, hook};

/// Chooses the spot for a destination that scatters, once, as the journey starts.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ScatterArrival {
    /// The character.
    pub entity: Entity,
    /// How far from the arrival the spot may be, in metres.
    pub radius: f32,
    /// The destination's arrival, until an observer changes it.
    pub arrival: Arrival,
    /// The space that the spot is in.
    pub space: Space,
}

/// Says what state keeps a character from teleporting: dead, in combat, teleblocked or in a
/// restricted zone.
///
/// It is asked when a teleport starts and at every step until the move, so this is also how a
/// journey is interrupted. The route decides which answers count.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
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

/// Holds a move that is due until the server is ready for it, for instance while ground streams in. It is asked
/// in each step until nothing holds the move, and the player's view stays covered meanwhile.
///
/// A move that is held for longer than its route's `max_wait` is cancelled and refunded. An unstoppable
/// one is made then.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct HoldMove {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// Where it is about to land.
    pub arrival: Arrival,
    /// The space that it is about to land in.
    pub space: Space,
    /// Set this if the place is not ready.
    pub is_held: bool,
}

/// Adjusts the spot of a move that is about to be made, for instance to keep it out of a wall.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ChooseLanding {
    /// The character, or something that travels with it.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// The journey's arrival point, until an observer changes it.
    pub landing: Arrival,
    /// The space that the landing is in.
    pub space: Space,
}

/// Reserves a place in another world, for a teleport that has passed every other check.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ReservePlace {
    /// The character.
    pub entity: Entity,
    /// The other world.
    pub world: WorldId,
    /// The route taken, which says how long the place must be kept.
    pub route: Route,
    /// A yes, until an observer changes it. Set it to `None` while you wait for the other world, and a
    /// player's request is asked about again in each step.
    pub answer: Option<Result<(), Refusal>>,
}

/// Makes sure of a private copy, for a teleport into one that has passed every other check. It is not asked
/// for a dry run, so this is the place to create the copy.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct ReserveCopy {
    /// The character.
    pub entity: Entity,
    /// The copy.
    pub space: Space,
    /// The other world that the teleport leads to.
    pub world: Option<WorldId>,
    /// A yes, until an observer changes it, for instance to [`Refusal::NoCopy`]. Set it to `None` while you
    /// wait for your database, and a player's request is planned and asked about again in each step.
    pub answer: Option<Result<(), Refusal>>,
}
