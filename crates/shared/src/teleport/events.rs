//! Facts for listeners. The server triggers them for every character, and a client for its own.
//! Nothing needs them for clean-up: that follows from state.

use bevy::prelude::*;

use super::{
    arrival::Arrival,
    refusal::{Cancellation, Interruption, Refusal},
    route::RouteId,
};

/// A journey has begun. If its route has no cast, it has been paid for.
#[derive(EntityEvent, Clone, Debug)]
pub struct TeleportStarted {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
}

/// A request was turned down, and nothing changed.
#[derive(EntityEvent, Clone, Debug)]
pub struct TeleportRefused {
    /// The character.
    pub entity: Entity,
    /// The route asked for.
    pub route: RouteId,
    /// Why.
    pub refusal: Refusal,
}

/// A journey ended before its move.
#[derive(EntityEvent, Clone, Debug)]
pub struct TeleportCancelled {
    /// The character.
    pub entity: Entity,
    /// The route that it was on.
    pub route: RouteId,
    /// Why.
    pub reason: Cancellation,
}

/// Says why a journey is being cancelled, where [`Cancellation`] has no word for it.
/// [`TeleportCancelled`] follows at once.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TeleportInterrupted {
    /// The character.
    pub entity: Entity,
    /// The route that it was on.
    pub route: RouteId,
    /// Why.
    pub reason: Interruption,
}

impl TeleportInterrupted {
    #[doc(hidden)]
    pub fn new(entity: Entity, route: RouteId, reason: Interruption) -> Self {
        Self { entity, route, reason }
    }
}

/// The character has moved. A client triggers this as the view jumps: behind full black, or
/// inside a gate that fills it.
#[derive(EntityEvent, Clone, Debug)]
pub struct Teleported {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// Where it stands now.
    pub landing: Arrival,
}
