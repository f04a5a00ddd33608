use bevy::prelude::*;

use super::{
    journey::Attempt,
    space::{Location, Space},
};

/// A place that a client should have ready to show. Any number can be live; despawn one to let
/// its place go.
///
/// Each frame a point is presumed warm, and whatever is not ready there calls
/// [`hold`](Self::hold). So a game that streams nothing has nothing to do.
#[derive(Component, Clone, Debug, Reflect)]
#[reflect(Component)]
pub struct WarmPoint {
    /// The middle of the area.
    pub position: Vec3,
    /// The space that it is in.
    pub space: Space,
    attempt: Option<Attempt>,
    warm: bool,
}

impl WarmPoint {
    /// A point that is cold until it has been checked once.
    pub fn new(at: impl Into<Location>) -> Self {
        let Location { position, space, .. } = at.into();
        Self { position, space, attempt: None, warm: false }
    }

    /// Moves it.
    pub fn move_to(&mut self, at: Location) {
        (self.position, self.space) = (at.position, at.space);
    }

    /// The journey that leads here, if the plugin made this point for one.
    pub fn attempt(&self) -> Option<Attempt> {
        self.attempt
    }

    /// Says that something here is not ready this frame.
    pub fn hold(&mut self) {
        self.warm = false;
    }

    /// Whether nothing held it at the last check.
    pub fn is_warm(&self) -> bool {
        self.warm
    }

    /// The point that the client plugin keeps at the end of a journey.
    pub fn for_journey(attempt: Attempt, at: impl Into<Location>) -> Self {
        Self { attempt: Some(attempt), ..Self::new(at) }
    }

    /// Starts a frame's check. The client plugin calls it before `TeleportClientSystems::Warm`.
    pub fn presume_warm(&mut self) {
        self.warm = true;
    }
}
