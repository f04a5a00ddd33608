//! The shape of a gate's opening. `gate.wgsl` draws the same shape.

use bevy::prelude::*;
use farstep_shared::teleport::Gate;

/// A gate's opening as it is drawn: a rectangle whose top corners are rounded, into a full arch if it is
/// no wider than it is high. Points are in metres across and up from the middle of its foot.
#[derive(Clone, Copy, Debug)]
pub struct GateOutline {
    size: Vec2,
}

impl GateOutline {
    /// The outline of this gate.
    pub fn of(gate: &Gate) -> Self {
        Self { size: gate.size }
    }

    /// How far a point is outside the sides and the top; negative inside. The sides go on below the foot.
    pub fn distance(self, point: Vec2) -> f32 {
        point.distance(self.nearest_in_core(point)) - self.radius()
    }

    /// The nearest point that is `margin` inside the sides and the top, or as far inside as there is room for.
    pub(super) fn bring_inside(self, point: Vec2, margin: f32) -> Vec2 {
        let core = self.nearest_in_core(point);
        core + (point - core).clamp_length_max((self.radius() - margin).max(0.0))
    }

    fn radius(self) -> f32 {
        self.size.min_element() / 2.0
    }

    /// The opening is its core, grown on every side by the radius of its corners.
    fn nearest_in_core(self, point: Vec2) -> Vec2 {
        let corner = Vec2::new(self.size.x / 2.0, self.size.y) - self.radius();
        Vec2::new(point.x.min(corner.x).max(-corner.x), point.y.min(corner.y))
    }
}
