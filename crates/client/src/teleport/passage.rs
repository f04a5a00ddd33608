//! The way through a gate, which hides the cut in place of the cover.

use bevy::prelude::*;
use farstep_shared::teleport::{Arrival, Attempt, Gate, Journey};

/// A gate whose far side is ready to be drawn, with the arrival that it shows.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct ClearGate {
    pub gate: Gate,
    pub arrival: Arrival,
}

#[derive(Clone, Debug)]
pub(super) struct Passage {
    pub attempt: Attempt,
    pub way: ClearGate,
    /// How far the camera has glided, from 0 in its own place to 1 where the opening fills the view.
    pub depth: f32,
    /// Whether the cut has been made.
    pub is_through: bool,
}

impl Passage {
    /// `None` unless the journey goes through a clear gate, to where that shows.
    pub fn begin(journey: &Journey, clear: &[ClearGate]) -> Option<Self> {
        let is_the_way = |way: &&ClearGate| {
            journey.request() == Some(&way.gate.request())
                && journey.arrival().position.distance(way.arrival.position) <= Gate::STEP_OUT
        };
        let way = clear.iter().find(is_the_way)?.clone();
        Some(Self { attempt: journey.attempt(), way, depth: 0.0, is_through: false })
    }
}

/// How a character is drawn on its way through a gate.
#[derive(Clone, Copy, Debug, Reflect)]
pub(super) enum GateStep {
    /// Into the opening that has this entry.
    In(Transform),
    /// From the far opening, to where it stands.
    Out,
    /// The player's own, who is seen all the way.
    Through { entry: Transform, arrival: Arrival, progress: f32 },
}

impl GateStep {
    pub fn place(self, own: &Transform, beside: Vec3, vanished: f32) -> Transform {
        let walk_in = |entry: Transform, share: f32| Transform {
            translation: own.translation.lerp(entry.transform_point(Vec3::X * beside.x), share),
            rotation: own.rotation.slerp(entry.rotation, (3.0 * share).min(1.0)),
            scale: own.scale,
        };
        let walk_out = |end: Transform, share: f32| {
            end.with_translation(
                end.translation + end.back() * (Gate::STEP_OUT - beside.z) * (1.0 - share),
            )
        };
        match self {
            Self::In(entry) => walk_in(entry, vanished),
            Self::Out => walk_out(*own, 1.0 - vanished),
            Self::Through { entry, arrival, progress } => {
                let before = own.translation.distance(entry.translation);
                let walked = progress * (before + Gate::STEP_OUT);
                if walked < before {
                    return walk_in(entry, walked / before);
                }
                let end = Transform::from(arrival)
                    * Transform::from_translation(beside).with_scale(own.scale);
                walk_out(end, (walked - before) / Gate::STEP_OUT)
            }
        }
    }
}
