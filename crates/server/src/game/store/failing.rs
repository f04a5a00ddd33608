//! Tells a lone server's players when saving fails, and when it works again.

use bevy::prelude::*;
use farstep_shared::game::protocol::Notice;

use super::handle::Store;
use crate::{
    game::play::{
        notices::Notify,
        step::{GameSystems, between_snapshots},
    },
    teleport::Owner,
};

/// Once a second.
const SNAPSHOTS_PER_LOOK: u32 = 10;

pub(in crate::game) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        tell.run_if(between_snapshots(SNAPSHOTS_PER_LOOK)).in_set(GameSystems::Settle),
    );
}

/// A player who logs in while saving fails is told too.
fn tell(
    mut commands: Commands,
    store: Res<Store>,
    players: Query<(Entity, Ref<Owner>)>,
    mut was_failing: Local<bool>,
) {
    let is_failing = store.backlog().failure().is_some();
    let has_changed = std::mem::replace(&mut *was_failing, is_failing) != is_failing;
    for (entity, owner) in players {
        if is_failing && (has_changed || owner.is_changed()) {
            commands.trigger(Notify { entity, notice: Notice::SavingFails });
        } else if has_changed {
            commands.trigger(Notify { entity, notice: Notice::SavingWorks });
        }
    }
}
