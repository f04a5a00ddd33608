//! What one client has been shown.

use bevy::prelude::*;
use farstep_shared::{
    game::{protocol::snapshot::Glimpse, secret::Digest},
    teleport::{Attempt, Location, Phase, Space},
};

/// A point that a client is shown the surroundings of.
#[derive(Clone)]
pub(super) struct Anchor {
    pub space: Space,
    pub position: Vec3,
}

impl Anchor {
    /// Whether something is in its space, and within so many metres.
    pub fn reaches(&self, space: &Space, point: Vec2, metres: f32) -> bool {
        self.position.xz().distance(point) <= metres && space.covers(&self.space)
    }
}

impl From<&Location> for Anchor {
    fn from(point: &Location) -> Self {
        Self { space: point.space.clone(), position: point.position }
    }
}

#[derive(Component, Default)]
pub(in crate::game::net) struct Shown {
    /// What the client knows of, and goes on seeing.
    pub kept: Vec<Entity>,
    /// This and the next three are what it has yet to be told.
    pub entered: Vec<Entity>,
    pub left: Vec<Entity>,
    /// The journey whose destination is among them for the first time.
    pub populated: Option<Attempt>,
    pub glimpse: Option<Glimpse>,
    /// A player who appears farther away than this is not among the nearest.
    pub(super) reach: f32,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    pub(super) origin: Option<Anchor>,
    /// The journey that they were chosen for.
    pub(super) journey: Option<(Attempt, Phase)>,
    /// The latest journey that has been `populated`.
    pub(super) announced: Option<Attempt>,
    /// The edition that a looker has been told of.
    pub(super) edition: Option<Digest>,
    /// The character that they were chosen for, and the points that they were chosen around.
    pub(super) viewer: Option<Entity>,
    pub(super) anchors: Vec<Anchor>,
}

impl Shown {
    pub fn count_as_told(&mut self) {
        self.kept.append(&mut self.entered);
        self.left.clear();
        (self.populated, self.glimpse) = (None, None);
    }

    /// For a journey whose destination has just been chosen around.
    pub(super) fn announce(&mut self, attempt: Option<Attempt>) {
        if attempt.is_some() && attempt != self.announced {
            (self.populated, self.announced) = (attempt, attempt);
        }
    }
}
