//! Gates: openings that show their destination, and are walked through.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::{Arrival, Facing, GroundPlane},
    destination::DestinationId,
    space::Space,
};
use crate::id::id_type;

/// A walker is this far past the opening, at most, by the time that its request is heard.
const OVERSHOOT: f32 = 1.0;

id_type! {
    /// Names a [`Gate`].
    GateId
}

/// An upright opening that leads one way. Spawn it on the server, insert
/// [`Route::gate`](super::Route::gate), and get a copy to the clients that should see it: `Replicated`
/// will do.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[non_exhaustive]
pub struct Gate {
    /// Its name in requests.
    pub id: GateId,
    /// What players call it.
    pub name: String,
    /// The middle of its foot, and the way that its front looks.
    pub at: Arrival,
    /// The space that it stands in. Its methods measure within that space.
    pub space: Space,
    /// Where it leads. That place's requirements apply.
    pub destination: DestinationId,
    /// The opening's width, and its height to the top of the arch, in metres.
    pub size: Vec2,
    /// Whether a traveller comes out as they went in: as far to the side and as high, at the same angle,
    /// and with the same `Momentum`. If not, all come to the destination's arrival.
    pub keeps_motion: bool,
    /// The ground that it stands on. The server sets this to the registry's.
    pub plane: GroundPlane,
}

impl Gate {
    /// The width of a gate that states none, in metres.
    pub const WIDTH: f32 = 3.2;
    /// The height of a gate that states none, in metres.
    pub const HEIGHT: f32 = 4.4;
    /// The greatest [`distance`](Self::distance) from which a character can enter.
    pub const REACH: f32 = 4.0;
    /// The greatest [`distance`](Self::distance) from which its far side can be seen.
    pub const SIGHT: f32 = 40.0;
    /// The far opening is this far behind the destination's arrival. To pair two gates, put each arrival
    /// this far in front of the other gate, facing as that does.
    pub const STEP_OUT: f32 = 3.0;

    /// A gate that stands until it is despawned, or until its [`GateLifetime`] is over.
    pub fn new(
        id: GateId,
        name: impl Into<String>,
        at: Arrival,
        destination: DestinationId,
    ) -> Self {
        let (size, plane) = (Vec2::new(Self::WIDTH, Self::HEIGHT), GroundPlane::default());
        Self {
            id,
            name: name.into(),
            at,
            space: Space::MAIN,
            destination,
            size,
            keeps_motion: false,
            plane,
        }
    }

    /// Puts it in a space other than the main one.
    #[must_use]
    pub fn in_space(self, space: impl Into<Space>) -> Self {
        Self { space: space.into(), ..self }
    }

    /// Sets the opening's width and height, in metres.
    #[must_use]
    pub fn with_size(self, width: f32, height: f32) -> Self {
        Self { size: Vec2::new(width, height), ..self }
    }

    /// Sets [`keeps_motion`](Self::keeps_motion).
    #[must_use]
    pub fn keeping_motion(self) -> Self {
        Self { keeps_motion: true, ..self }
    }

    /// How far a point is from the gate's foot, less what the opening has beyond the usual size.
    pub fn distance(&self, point: Vec3) -> f32 {
        let extra = (self.size - Vec2::new(Self::WIDTH, Self::HEIGHT)).max(Vec2::ZERO);
        let (entry, offset) = (self.entry(), self.offset_within(extra, point));
        self.plane.offset(entry.transform_point(offset), point).length()
    }

    /// Where a point is across and up an opening of this size, in the entry's axes.
    fn offset_within(&self, size: Vec2, point: Vec3) -> Vec3 {
        let entry = self.entry();
        let offset = entry.rotation.inverse() * self.plane.offset(entry.translation, point);
        let (lowest, highest) = (Vec2::new(-size.x / 2.0, 0.0), Vec2::new(size.x / 2.0, size.y));
        offset.xy().max(lowest).min(highest).extend(0.0)
    }

    /// How far in front of the opening a point is; negative behind it.
    pub fn clearance(&self, point: Vec3) -> f32 {
        (point - self.at.position).dot(self.plane.axes(self.at).rotation * Vec3::NEG_Z)
    }

    /// Whether a character at this position can enter.
    pub fn reaches(&self, position: Vec3) -> bool {
        self.distance(position) <= Self::REACH && self.clearance(position) >= -OVERSHOOT
    }

    /// Whether a player at this position may be shown who is beyond it.
    pub fn shows_to(&self, position: Vec3) -> bool {
        self.distance(position) <= Self::SIGHT && self.clearance(position) >= 0.0
    }

    /// How far along a ray it enters the opening's front, if it does. Use it for clicks, and for walking.
    pub fn hit(&self, ray: Ray3d) -> Option<f32> {
        let entry = self.entry();
        let distance =
            ray.intersect_plane(entry.translation, InfinitePlane3d::new(entry.back()))?;
        let offset = entry.rotation.inverse()
            * self.plane.offset(entry.translation, ray.get_point(distance));
        let is_inside =
            offset.x.abs() <= self.size.x / 2.0 && (-1e-3..=self.size.y).contains(&offset.y);
        (is_inside && self.clearance(ray.origin) > 0.0).then_some(distance)
    }

    /// The opening's foot, turned as one who walks in.
    pub fn entry(&self) -> Transform {
        self.plane.axes(Arrival { facing: Facing(self.at.facing.0 + 180.0), ..self.at })
    }

    /// The foot of the far opening for this arrival in a 3D game, turned as one who walks out.
    pub fn exit(arrival: Arrival) -> Transform {
        Transform::from(arrival) * Transform::from_xyz(0.0, 0.0, Self::STEP_OUT)
    }

    /// Where something would be, if the opening and the far opening were one.
    pub fn carry(&self, near: Transform, arrival: Arrival) -> Transform {
        let exit = self.plane.axes(arrival) * Transform::from_xyz(0.0, 0.0, Self::STEP_OUT);
        exit * Transform::from_isometry(self.entry().to_isometry().inverse()) * near
    }

    /// Where a traveller with this stance comes out, by a gate that keeps their motion.
    pub fn landing(&self, traveller: Arrival, arrival: Arrival) -> Arrival {
        let offset = self.offset_within(self.size, traveller.position);
        let facing = arrival.facing.0 + traveller.facing.0 - (self.at.facing.0 + 180.0);
        let position = self.plane.axes(arrival).transform_point(offset);
        Arrival { position, facing: Facing(facing.rem_euclid(360.0)) }
    }
}

/// Closes a [`Gate`] after a time: the server despawns it. A journey that has begun still arrives.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct GateLifetime {
    /// How long it stands in all.
    pub whole: Duration,
    /// How long it has left. Each side counts this down for itself.
    pub remaining: Duration,
}

impl GateLifetime {
    /// For a gate that opens now.
    pub fn new(whole: Duration) -> Self {
        Self { whole, remaining: whole }
    }

    /// The lifetime once this much time has passed.
    #[must_use]
    pub fn after(self, time: Duration) -> Self {
        Self { remaining: self.remaining.saturating_sub(time), ..self }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Its front looks east.
    fn gate() -> Gate {
        let at = Arrival { position: Vec3::new(10.0, 2.0, 0.0), facing: Facing(90.0) };
        Gate::new("gate".into(), "Gate", at, "far".into())
    }

    #[test]
    fn one_who_walks_in_comes_to_the_arrival_facing_its_way() {
        let arrival = Arrival { position: Vec3::new(-500.0, 40.0, 7.0), facing: Facing(30.0) };
        let walked_on = Arrival { position: Vec3::new(7.0, 2.0, 0.0), facing: Facing(270.0) };
        let carried = Arrival::from(&gate().carry(walked_on.into(), arrival));
        assert!(carried.position.distance(arrival.position) < 1e-3, "{carried:?}");
        assert!((carried.facing.0 - 30.0).abs() < 1e-3, "{carried:?}");
    }

    #[test]
    fn only_the_front_of_the_opening_is_hit() {
        let hit = |x, y, z, way| gate().hit(Ray3d::new(Vec3::new(x, y, z), way)).map(f32::round);
        assert_eq!(hit(15.0, 3.0, 1.5, Dir3::NEG_X), Some(5.0));
        let beside_above_away_and_from_behind = [
            hit(15.0, 3.0, 1.7, Dir3::NEG_X),
            hit(15.0, 6.5, 0.0, Dir3::NEG_X),
            hit(15.0, 3.0, 0.0, Dir3::X),
            hit(5.0, 3.0, 0.0, Dir3::X),
        ];
        assert_eq!(beside_above_away_and_from_behind, [None; 4]);
    }
}
