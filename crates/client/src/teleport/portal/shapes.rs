use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

/// Gives routes portals of their own shape. It can change at any time, and holds for the portals that open afterwards.
#[derive(Resource, Clone, Debug, Default)]
pub struct PortalShapes(BTreeMap<RouteId, PortalShape>);

impl PortalShapes {
    /// The route's own shape, if it has one.
    pub fn get(&self, route: &RouteId) -> Option<PortalShape> {
        self.0.get(route).copied()
    }
}

impl FromIterator<(RouteId, PortalShape)> for PortalShapes {
    fn from_iter<I: IntoIterator<Item = (RouteId, PortalShape)>>(shapes: I) -> Self {
        Self(shapes.into_iter().collect())
    }
}

/// The outline of a portal.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct PortalShape {
    /// The outline of its veil.
    pub veil: Veil,
    /// In metres.
    pub radius: f32,
}

impl PortalShape {
    /// A portal for one character, with this veil.
    pub fn new(veil: Veil) -> Self {
        Self { veil, radius: 1.0 }
    }

    /// Sets its radius, for instance for a group to stand in.
    #[must_use]
    pub fn with_radius(self, radius: f32) -> Self {
        Self { radius, ..self }
    }
}

impl Default for PortalShape {
    fn default() -> Self {
        Self::new(Veil::Column)
    }
}

/// The outline of a portal's veil.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Veil {
    /// Straight up.
    Column,
    /// Narrow at the foot, and wide at the top.
    Funnel,
    /// Wide at the foot, and pointed.
    Spire,
    /// Pinched in the middle.
    Hourglass,
    /// Half a ball.
    Dome,
    /// A low, flaring wall.
    Bowl,
}

impl Veil {
    pub(super) const ALL: [Self; 6] =
        [Self::Column, Self::Funnel, Self::Spire, Self::Hourglass, Self::Dome, Self::Bowl];

    /// The radius at a share of the way up, and the share of the full height that it is at.
    pub(super) fn profile(self, up: f32) -> (f32, f32) {
        match self {
            Self::Column => (1.0, up),
            Self::Funnel => (0.35 + 2.6 * up * up, up),
            Self::Spire => (1.7 * (1.0 - up), 1.3 * up),
            Self::Hourglass => (0.3 + 3.0 * (up - 0.42).abs(), up),
            Self::Dome => (2.1 * (1.0 - up * up).sqrt(), 0.8 * up),
            Self::Bowl => (1.0 + 0.6 * up.sqrt(), 0.4 * up),
        }
    }
}
