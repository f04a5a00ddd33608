use farstep_shared::game::character::Body;

use crate::teleport::{Presence, PresenceAnimation};

/// What a character is doing. It is derived each time, so no ending can leave one stuck in a pose.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Pose {
    Idle,
    Walk,
    Cast,
    Vanish,
    Arrive,
    Dead,
}

impl Pose {
    pub fn of(body: Option<&Body>, presence: &Presence) -> Self {
        match presence.stage() {
            _ if body.is_some_and(|body| body.health.is_dead()) => Self::Dead,
            PresenceAnimation::Casting => Self::Cast,
            PresenceAnimation::Vanishing => Self::Vanish,
            PresenceAnimation::Arriving => Self::Arrive,
            PresenceAnimation::Standing if body.is_some_and(|body| body.progress.walking) => {
                Self::Walk
            }
            PresenceAnimation::Standing => Self::Idle,
        }
    }

    pub fn word(self) -> &'static str {
        match self {
            Self::Idle => "idle",
            Self::Walk => "walk",
            Self::Cast => "cast",
            Self::Vanish => "vanish",
            Self::Arrive => "arrive",
            Self::Dead => "dead",
        }
    }
}
