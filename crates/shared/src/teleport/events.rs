//! Facts for listeners. The server triggers them for every character, and a client for its own.
//! Nothing needs them for clean-up: that follows from state.

use bevy::prelude::*;

use super::{
    arrival::Arrival,
    refusal::{Cancellation, Interruption, Refusal},
    route::RouteId,
    space::{Location, Space},
};

/// A journey has begun. If its route has no cast, it has been paid for.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TeleportStarted {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// Whether it moves [in plain view](super::Route::in_view), and so stops nothing that the character is doing.
    pub is_in_view: bool,
}

impl TeleportStarted {
    /// The event, for a front end or a test that triggers its own.
    pub fn new(entity: Entity, route: RouteId) -> Self {
        Self { entity, route, is_in_view: false }
    }

    /// Sets whether it moves in plain view.
    #[must_use]
    pub fn in_view(self, is_in_view: bool) -> Self {
        Self { is_in_view, ..self }
    }
}

/// A request was turned down, and nothing changed.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TeleportRefused {
    /// The character.
    pub entity: Entity,
    /// The route asked for.
    pub route: RouteId,
    /// Why.
    pub refusal: Refusal,
}

impl TeleportRefused {
    /// The event, for a front end or a test that triggers its own.
    pub fn new(entity: Entity, route: RouteId, refusal: Refusal) -> Self {
        Self { entity, route, refusal }
    }
}

/// A journey ended before its move.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TeleportCancelled {
    /// The character.
    pub entity: Entity,
    /// The route that it was on.
    pub route: RouteId,
    /// Why.
    pub reason: Cancellation,
    /// What lay behind a [`Cancellation::Cancelled`] that the player did not ask for.
    pub cause: Option<Interruption>,
}

impl TeleportCancelled {
    /// The event, for a front end or a test that triggers its own.
    pub fn new(
        entity: Entity,
        route: RouteId,
        reason: Cancellation,
        cause: Option<Interruption>,
    ) -> Self {
        Self { entity, route, reason, cause }
    }
}

/// The character has moved. A client triggers this as the view jumps: behind full black, or
/// inside a gate that fills it.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct Teleported {
    /// The character.
    pub entity: Entity,
    /// The route taken.
    pub route: RouteId,
    /// Where it stands now.
    pub landing: Arrival,
    /// The space that it is in now.
    pub space: Space,
    /// Whether it has moved [in plain view](super::Route::in_view). Then the view has not jumped.
    pub is_in_view: bool,
}

impl Teleported {
    /// The event, for a front end or a test that triggers its own.
    pub fn new(entity: Entity, route: RouteId, landing: impl Into<Location>) -> Self {
        let landing = landing.into();
        Self { entity, route, landing: landing.stance(), space: landing.space, is_in_view: false }
    }

    /// Sets whether it has moved in plain view.
    #[must_use]
    pub fn in_view(self, is_in_view: bool) -> Self {
        Self { is_in_view, ..self }
    }
}
