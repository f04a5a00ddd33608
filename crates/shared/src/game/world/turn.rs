//! Sines and cosines that are the same on every platform. The standard library's differ in their last bits, which
//! would turn a prop differently in a browser than on its server.

use bevy::prelude::*;

/// The sine and the cosine of an angle, in radians.
pub(super) fn sin_cos(angle: f32) -> Vec2 {
    libm::sincosf(angle).into()
}

/// A rotation about the vertical.
pub(super) fn yaw(angle: f32) -> Quat {
    let half = sin_cos(angle / 2.0);
    Quat::from_xyzw(0.0, half.x, 0.0, half.y)
}
