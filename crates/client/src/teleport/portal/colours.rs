use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

/// Gives routes portals of their own hue, in place of
/// [`TeleportStyle::portal`](crate::teleport::TeleportStyle::portal). Insert it before the `App` runs.
#[derive(Resource, Clone, Debug, Default)]
pub struct PortalColours(pub(super) BTreeMap<RouteId, Color>);

impl PortalColours {
    /// The route's own colour, if it has one.
    pub fn get(&self, route: &RouteId) -> Option<Color> {
        self.0.get(route).copied()
    }
}

impl FromIterator<(RouteId, Color)> for PortalColours {
    fn from_iter<I: IntoIterator<Item = (RouteId, Color)>>(colours: I) -> Self {
        Self(colours.into_iter().collect())
    }
}
