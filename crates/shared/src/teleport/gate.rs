//! Gates: openings that show their destination, and are walked through.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::{Arrival, Facing},
    destination::DestinationId,
    id::id_type,
    request::TeleportRequest,
    route::RouteId,
};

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
    /// Where it leads. That place's requirements apply.
    pub destination: DestinationId,
}

impl Gate {
    /// The opening's width, in metres.
    pub const WIDTH: f32 = 3.2;
    /// Its height, to the top of the arch.
    pub const HEIGHT: f32 = 4.4;
    /// How near its foot a character must be to enter.
    pub const REACH: f32 = 4.0;
    /// From how far its far side can be seen.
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
        Self { id, name: name.into(), at, destination }
    }

    /// What a client triggers to enter it.
    pub fn request(&self) -> TeleportRequest {
        self.id.request()
    }

    /// How far in front of the opening a point is; negative behind it.
    pub fn clearance(&self, point: Vec3) -> f32 {
        (point - self.at.position).dot(self.at.facing.rotation() * Vec3::NEG_Z)
    }

    /// Whether a character at this position can enter.
    pub fn reaches(&self, position: Vec3) -> bool {
        self.at.position.distance(position) <= Self::REACH && self.clearance(position) >= -OVERSHOOT
    }

    /// Whether a player at this position may be shown who is beyond it.
    pub fn shows_to(&self, position: Vec3) -> bool {
        self.at.position.distance(position) <= Self::SIGHT && self.clearance(position) >= 0.0
    }

    /// How far along a ray it enters the opening's front, if it does. Use it for clicks, and for walking.
    pub fn hit(&self, ray: Ray3d) -> Option<f32> {
        let entry = self.entry();
        let distance =
            ray.intersect_plane(entry.translation, InfinitePlane3d::new(entry.back()))?;
        let offset = entry.rotation.inverse() * (ray.get_point(distance) - entry.translation);
        let is_inside =
            offset.x.abs() <= Self::WIDTH / 2.0 && (0.0..=Self::HEIGHT).contains(&offset.y);
        (is_inside && self.clearance(ray.origin) > 0.0).then_some(distance)
    }

    /// The opening's foot, turned as one who walks in.
    pub fn entry(&self) -> Transform {
        Arrival { facing: Facing(self.at.facing.0 + 180.0), ..self.at }.into()
    }

    /// The foot of the far opening for this arrival, turned as one who walks out.
    pub fn exit(arrival: Arrival) -> Transform {
        Transform::from(arrival) * Transform::from_xyz(0.0, 0.0, Self::STEP_OUT)
    }

    /// Where something would be, if the opening and the far opening were one.
    pub fn carry(&self, near: Transform, arrival: Arrival) -> Transform {
        Self::exit(arrival) * Transform::from_isometry(self.entry().to_isometry().inverse()) * near
    }
}

impl GateId {
    /// What a client triggers to enter the gate of this id.
    pub fn request(&self) -> TeleportRequest {
        TeleportRequest::Custom { route: RouteId::GATE, destination: Some(self.as_str().into()) }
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

    /// The same, when this much time has passed.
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
