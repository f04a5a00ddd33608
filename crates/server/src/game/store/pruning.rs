//! Deletes old history, a few characters at a time.

use std::time::Duration;

use bevy::prelude::*;

use super::{clock::WallClock, handle::Store, history::EntryNumber};
use crate::game::play::step::GameSystems;

/// The wait before the first round of all characters, between its slices, and before each later round.
const FIRST_WAIT: Duration = Duration::from_secs(60);
const SLICE_WAIT: Duration = Duration::from_secs(1);
const ROUND_WAIT: Duration = Duration::from_secs(3600);
/// A slice holds up saves, so it is short.
const SLICE: usize = 100;

pub(in crate::game) fn plugin(app: &mut App) {
    let is_due = |time: Res<Time>, round: Res<Round>| round.due <= time.elapsed();
    app.insert_resource(Round { due: FIRST_WAIT, after: None })
        .add_systems(FixedUpdate, prune.run_if(is_due).in_set(GameSystems::Operate));
}

/// How long an entry of history is kept.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct HistoryLife(pub Duration);

impl HistoryLife {
    /// The lowest number of an entry that has not expired.
    pub fn horizon(world: &World) -> EntryNumber {
        EntryNumber::at(world.resource::<WallClock>().now(), world.resource::<Self>().0)
    }
}

#[derive(Resource)]
struct Round {
    due: Duration,
    /// The key of the last character that it has been through.
    after: Option<String>,
}

fn prune(world: &mut World) {
    let (archive, horizon) = (world.resource::<Store>().archive(), HistoryLife::horizon(world));
    let mut round = world.resource_mut::<Round>();
    round.due = Duration::MAX;
    let after = round.after.take().unwrap_or_default();
    // A store that fails has been logged by its saves, and the next round starts afresh.
    let work = move || archive.prune_history(&after, SLICE, horizon).ok().flatten();
    world.resource_mut::<Store>().job(work, |world, after| {
        let wait = if after.is_some() { SLICE_WAIT } else { ROUND_WAIT };
        world.insert_resource(Round { due: world.resource::<Time>().elapsed() + wait, after });
    });
}
