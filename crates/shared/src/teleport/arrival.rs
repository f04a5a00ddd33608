use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Where a character stands after a move, and which way it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
pub struct Arrival {
    /// The point under its feet.
    pub position: Vec3,
    /// The way it looks.
    pub facing: Facing,
}

impl Arrival {
    /// An arrival that faces north.
    pub fn at(position: Vec3) -> Self {
        Self { position, facing: Facing::default() }
    }
}

impl From<Arrival> for Transform {
    fn from(arrival: Arrival) -> Self {
        Self::from_translation(arrival.position).with_rotation(arrival.facing.rotation())
    }
}

impl From<&Transform> for Arrival {
    fn from(transform: &Transform) -> Self {
        Self { position: transform.translation, facing: Facing::towards(transform.forward().xz()) }
    }
}

/// A compass bearing in degrees: 0 is north (−z) and 90 is east (+x).
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
pub struct Facing(pub f32);

impl Facing {
    /// The bearing of a direction in the ground plane, given as (x, z).
    pub fn towards(direction: Vec2) -> Self {
        Self(direction.x.atan2(-direction.y).to_degrees().rem_euclid(360.0))
    }

    /// The rotation that turns Bevy's forward axis to this bearing.
    pub fn rotation(self) -> Quat {
        Quat::from_rotation_y(-self.0.to_radians())
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ninety_degrees_is_east() {
        assert!((Facing(90.0).rotation() * Vec3::NEG_Z).abs_diff_eq(Vec3::X, 1e-6));
        assert_eq!(Facing::towards(Vec2::X), Facing(90.0));
    }
}
