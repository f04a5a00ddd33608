//! The way through a gate, which hides the cut in place of the cover.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Attempt, Facing, Gate, GroundPlane, Journey, Location, Phase, Space,
};

/// A gate whose far side is ready to be drawn, with its destination's arrival.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ClearGate {
    pub gate: Gate,
    pub arrival: Arrival,
    pub space: Space,
}

impl ClearGate {
    /// Where a traveller who lands here has crossed the opening, across and up from the middle of its foot.
    fn crossing(&self, landing: Arrival) -> Vec2 {
        let offset = offset_from(self.arrival.into(), landing.position);
        if self.gate.keeps_motion { within(self.gate.size, offset) } else { Vec2::ZERO }
    }
}

/// The player's trip through a [`ClearGate`].
#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub attempt: Attempt,
    pub way: ClearGate,
    /// Where the traveller crosses the opening, across and up from the middle of its foot.
    pub crossing: Vec2,
    /// The journey's arrival when the passage began.
    landing: Arrival,
    /// How far the camera has glided, from 0 in its own place to 1 where the opening fills the view.
    pub depth: f32,
    /// Whether the cut has been made.
    pub is_through: bool,
}

impl Passage {
    /// `None` unless the journey goes through a clear gate, and lands at the far side that the gate shows.
    pub fn begin(journey: &Journey, target: Location, clear: &[ClearGate]) -> Option<Self> {
        let (attempt, landing) = (journey.attempt(), target.stance());
        let way = clear.iter().find(|way| journey.request() == Some(&way.gate.request()))?.clone();
        let crossing = way.crossing(landing);
        let ahead = Transform::from(way.arrival).transform_point(crossing.extend(0.0));
        let is_shown =
            target.space == way.space && landing.position.distance(ahead) <= Gate::STEP_OUT;
        is_shown.then_some(Self { attempt, way, crossing, landing, depth: 0.0, is_through: false })
    }

    /// The player's step through the gate. It ends at `journey`'s arrival, which the server may have moved.
    pub fn step(&self, journey: Option<&Journey>) -> GateStep {
        let own = journey.filter(|journey| journey.attempt() == self.attempt);
        // Until the move, a crossing's arrival is a point on this world's ground.
        let own = own.filter(|it| it.world().is_none() || it.phase() == Phase::Arriving);
        let shift = Transform::from_translation(self.crossing.extend(0.0));
        GateStep::Through {
            entry: self.way.gate.entry() * shift,
            exit: Gate::exit(self.way.arrival) * shift,
            end: own.map_or(self.landing, Journey::arrival).into(),
            progress: self.depth,
        }
    }
}

/// How a character is drawn on its way through a gate.
#[derive(Clone, Copy, Debug, Reflect)]
pub(super) enum GateStep {
    /// The character walks to this point of an opening, and vanishes.
    In(Transform),
    /// The character walks from the far opening to where it stands.
    Out(GroundPlane),
    /// The player's character walks to `entry`, and on from `exit` to `end`. It is seen all the way.
    Through { entry: Transform, exit: Transform, end: Transform, progress: f32 },
}

impl GateStep {
    /// The step into a gate from this position. A gate of the usual width is entered by its middle.
    pub fn into_gate(gate: &Gate, position: Vec3) -> Self {
        let spare = Vec2::X * (gate.size.x - Gate::WIDTH).max(0.0);
        let room = if gate.keeps_motion { gate.size } else { spare };
        let crossing = within(room, offset_from(gate.entry(), position));
        let point = gate.entry().transform_point(crossing.extend(0.0));
        let inwards = gate.plane.rotation(Facing(gate.at.facing.0 + 180.0));
        Self::In(Transform::from_translation(point).with_rotation(inwards))
    }

    /// Whether a character that stands at `own` is drawn on the gate's far side.
    pub fn is_beyond(self, own: &Transform) -> bool {
        let Self::Through { entry, progress, .. } = self else { return false };
        let before = own.translation.distance(entry.translation);
        progress * (before + Gate::STEP_OUT) >= before
    }

    pub fn place(self, own: &Transform, beside: Vec3, vanished: f32) -> Transform {
        let abreast = |opening: Transform| opening.transform_point(Vec3::X * beside.x);
        let walk_in = |entry: Transform, facing: Quat, share: f32| Transform {
            translation: own.translation.lerp(abreast(entry), share),
            rotation: own.rotation.slerp(facing, (3.0 * share).min(1.0)),
            scale: own.scale,
        };
        match self {
            Self::In(entry) => walk_in(entry, entry.rotation, vanished),
            Self::Out(plane) => {
                let back = if plane == GroundPlane::XY { Vec3::NEG_Y } else { Vec3::Z };
                let to_walk = (Gate::STEP_OUT - beside.dot(back)) * vanished;
                own.with_translation(own.translation + own.rotation * back * to_walk)
            }
            Self::Through { entry, exit, end, progress } => {
                let before = own.translation.distance(entry.translation);
                let walked = progress * (before + Gate::STEP_OUT);
                if !self.is_beyond(own) {
                    let facing = entry.rotation * exit.rotation.inverse() * end.rotation;
                    return walk_in(entry, facing, walked / before);
                }
                let share = (walked - before) / Gate::STEP_OUT;
                let translation = abreast(exit).lerp(end.transform_point(beside), share);
                Transform { translation, rotation: end.rotation, scale: own.scale }
            }
        }
    }
}

/// How far a point is to the right of a pose, and above it.
fn offset_from(pose: Transform, point: Vec3) -> Vec2 {
    (pose.rotation.inverse() * (point - pose.translation)).xy()
}

/// The point nearest to `offset` in an opening of this size.
fn within(size: Vec2, offset: Vec2) -> Vec2 {
    offset.min(Vec2::new(size.x / 2.0, size.y)).max(Vec2::new(-size.x / 2.0, 0.0))
}
