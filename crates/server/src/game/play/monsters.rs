//! Camps of monsters that roam, pick fights and come back.

mod behaviour;
mod camps;

pub use behaviour::{Audience, Monster};
use bevy::prelude::*;
use farstep_shared::game::catalogue::Catalogue;

use super::step::{GameSystems, between_snapshots};

const SNAPSHOTS_PER_THOUGHT: u32 = 2;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<camps::Camps>()
        .add_observer(camps::fall)
        .add_observer(camps::clear_fallen)
        .add_observer(camps::populate)
        .add_observer(camps::depopulate)
        .add_systems(
            FixedUpdate,
            (
                camps::pitch_camps.run_if(resource_changed::<Catalogue>),
                (camps::refill_camps, behaviour::think)
                    .chain()
                    .run_if(between_snapshots(SNAPSHOTS_PER_THOUGHT)),
            )
                .chain()
                .in_set(GameSystems::Think),
        );
}
