use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Where a character stands after a move, and which way it looks.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[serde(deny_unknown_fields)]
pub struct Arrival {
    /// The point under its feet.
    pub position: Vec3,
    /// The way it looks.
    #[serde(default)]
    pub facing: Facing,
}

impl Arrival {
    /// An arrival that faces north.
    pub fn at(position: Vec3) -> Self {
        Self { position, facing: Facing::default() }
    }

    /// Whether its position and its facing are free of NaN and infinity.
    pub fn is_finite(&self) -> bool {
        self.position.is_finite() && self.facing.0.is_finite()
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

/// The plane that characters walk on. Distances on the map are measured in it, and a [`Facing`] turns
/// about its normal. Set it with [`Registry::set_ground_plane`](super::Registry::set_ground_plane).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub enum GroundPlane {
    /// A 3D game's: +y is up, and north is −z.
    #[default]
    XZ,
    /// A 2D game's: north is +y, and an entity that is not rotated faces north. Its z is only a layer, which
    /// counts in no distance and which no move changes.
    XY,
}

impl GroundPlane {
    /// A point on the map, as (east, south).
    pub fn project(self, point: Vec3) -> Vec2 {
        match self {
            Self::XZ => point.xz(),
            Self::XY => Vec2::new(point.x, -point.y),
        }
    }

    /// The distance between two points on the map, whatever their heights.
    pub fn distance(self, from: Vec3, to: Vec3) -> f32 {
        self.project(from).distance(self.project(to))
    }

    /// The way from one point to another, with its height in 3D and without its layers in 2D.
    pub fn offset(self, from: Vec3, to: Vec3) -> Vec3 {
        match self {
            Self::XZ => to - from,
            Self::XY => (to - from).with_z(0.0),
        }
    }

    /// Puts a character at an arrival.
    pub fn place(self, transform: &mut Transform, at: Arrival) {
        transform.rotation = self.rotation(at.facing);
        transform.translation = match self {
            Self::XZ => at.position,
            Self::XY => at.position.with_z(transform.translation.z),
        };
    }

    /// The rotation of a character with this facing.
    pub fn rotation(self, facing: Facing) -> Quat {
        match self {
            Self::XZ => facing.rotation(),
            Self::XY => Quat::from_rotation_z(-facing.0.to_radians()),
        }
    }

    /// Where a character with this transform stands, and which way it looks.
    pub fn stance(self, transform: &Transform) -> Arrival {
        let ahead = match self {
            Self::XZ => transform.forward(),
            Self::XY => transform.up(),
        };
        Arrival { position: transform.translation, facing: Facing::towards(self.project(*ahead)) }
    }

    /// Axes at an arrival, with −z ahead and +y away from the ground.
    pub(super) fn axes(self, at: Arrival) -> Transform {
        let upright = match self {
            Self::XZ => return at.into(),
            Self::XY => Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        };
        Transform::from_translation(at.position).with_rotation(upright * at.facing.rotation())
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

    #[test]
    fn a_stance_comes_back_from_its_transform_on_either_plane() {
        for plane in [GroundPlane::XZ, GroundPlane::XY] {
            let at = Arrival { position: Vec3::new(1.0, 2.0, 3.0), facing: Facing(90.0) };
            let transform = Transform::from_rotation(plane.rotation(at.facing));
            assert!((plane.stance(&transform).facing.0 - 90.0).abs() < 1e-3);
            assert!(plane.axes(at).forward().abs_diff_eq(Vec3::X, 1e-6));
        }
    }
}
