//! What a host game may choose about the lifecycle. Each default leaves it as it is.

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<SecondCheck>()
        .init_resource::<SharedCooldowns>()
        .register_type::<(SecondCheck, SharedCooldowns)>();
}

/// What is checked again as a cast ends, besides the conditions that are checked at every step. A
/// cast that fails is cancelled, unpaid and with no cooldown.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub enum SecondCheck {
    /// Nothing.
    #[default]
    Off,
    /// The request is planned again, and fails if it would now be refused. The journey keeps the
    /// arrival point that it started with, so this suits a game that plans random points.
    Refusals,
    /// It fails also if it would now lead elsewhere.
    Whole,
}

/// Groups of routes that cool down together. A move by any of them starts the cooldown of each, for
/// that route's own length.
#[derive(Resource, Clone, Debug, Default, Reflect)]
#[reflect(Resource, Default)]
pub struct SharedCooldowns(Vec<Vec<RouteId>>);

impl SharedCooldowns {
    /// Adds a group.
    pub fn share(&mut self, routes: impl IntoIterator<Item = RouteId>) {
        self.0.push(routes.into_iter().collect());
    }

    /// The other routes that cool down with this one.
    pub fn partners<'a>(&'a self, route: &'a RouteId) -> impl Iterator<Item = &'a RouteId> {
        let groups = self.0.iter().filter(move |group| group.contains(route));
        groups.flatten().filter(move |&other| other != route)
    }
}
