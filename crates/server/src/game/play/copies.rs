//! Private copies of a space: one for each party, and one for each character who is in none.
//!
//! A copy is a [`PrivateCopy`] in its party's document, so the worlds of a realm agree on it, and it is as safe as the
//! party is. All else follows from the documents: whose it is, which monsters stand in it, and who is owed a reward.

pub mod entry;
pub mod eviction;
mod occupancy;
pub mod ownership;
pub mod reset;
pub mod rewards;

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, former::FormerIds},
    teleport::{Registry, SpaceId},
};

use super::parties::{Party, PrivateCopy};

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((ownership::plugin, entry::plugin, occupancy::plugin)).add_plugins((
        eviction::plugin,
        rewards::plugin,
        reset::plugin,
    ));
}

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
    fn has_run_out(&self, copy: &PrivateCopy, now: Duration) -> bool {
        copy.empty_since.is_some_and(|since| now.saturating_sub(since) >= self.linger)
    }
}

/// Whether a copy is played in this world. A lone server has them all.
pub fn is_here(copy: &PrivateCopy, registry: &Registry) -> bool {
    registry.world().is_none_or(|here| copy.world.as_ref() == Some(here))
}

fn copy_of<'a>(
    party: &'a Party,
    space: &SpaceId,
    renames: &FormerIds<SpaceId>,
) -> Option<&'a PrivateCopy> {
    party.copies.iter().find(|copy| renames.today(copy.space.clone()) == *space)
}

/// What players call a space.
pub fn name_of(space: &SpaceId, catalogue: &Catalogue) -> String {
    catalogue.spaces.get(space).map_or_else(|| space.title(), |rules| rules.name.clone())
}
