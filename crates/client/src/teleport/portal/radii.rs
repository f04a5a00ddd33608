use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

/// Gives routes wider portals, such as one that a group stands in. Each is a radius in metres; the usual one is 1.
#[derive(Resource, Clone, Debug, Default)]
pub struct PortalRadii(BTreeMap<RouteId, f32>);

impl PortalRadii {
    /// The route's own radius, if it has one.
    pub fn get(&self, route: &RouteId) -> Option<f32> {
        self.0.get(route).copied()
    }
}

impl FromIterator<(RouteId, f32)> for PortalRadii {
    fn from_iter<I: IntoIterator<Item = (RouteId, f32)>>(radii: I) -> Self {
        Self(radii.into_iter().collect())
    }
}
