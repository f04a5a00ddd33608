use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::RouteId;

use crate::teleport::style::TeleportStyle;

/// Gives routes portals of their own hue, in place of
/// [`TeleportStyle::portal`]. Insert it before the `App` runs.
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

/// Turns the blue portal's colours to another hue.
#[derive(Clone, Copy)]
pub(super) struct HueShift(f32);

impl HueShift {
    pub fn new(colour: Color) -> Self {
        Self(Hsva::from(colour).hue - Hsva::from(TeleportStyle::default().portal).hue)
    }

    pub fn of(self, colour: impl Into<LinearRgba>) -> Vec4 {
        LinearRgba::from(Hsva::from(colour.into()).rotate_hue(self.0)).to_vec4()
    }
}
