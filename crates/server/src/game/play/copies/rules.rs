//! The operator's limits on copies, and which copy is meant.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::former::FormerIds,
    teleport::{Registry, SpaceId},
};

use crate::game::play::parties::{Party, PrivateCopy};

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct CopyRules {
    /// In one world, the empty ones too.
    pub most: u32,
    /// How long a copy lasts with nobody in it.
    pub linger: Duration,
    /// How long a character may stay in a copy that is no longer its own.
    pub grace: Duration,
}

impl Default for CopyRules {
    fn default() -> Self {
        Self { most: 200, linger: Duration::from_secs(30 * 60), grace: Duration::from_secs(60) }
    }
}

impl CopyRules {
    pub(super) fn has_run_out(&self, copy: &PrivateCopy, now: Duration) -> bool {
        copy.empty_since.is_some_and(|since| now.saturating_sub(since) >= self.linger)
    }
}

/// Whether a copy is played in this world. A lone server has them all.
pub fn is_here(copy: &PrivateCopy, registry: &Registry) -> bool {
    registry.world().is_none_or(|here| copy.world.as_ref() == Some(here))
}

pub(super) fn copy_of<'a>(
    party: &'a Party,
    space: &SpaceId,
    renames: &FormerIds<SpaceId>,
) -> Option<&'a PrivateCopy> {
    party.copies.iter().find(|copy| renames.today(copy.space.clone()) == *space)
}
