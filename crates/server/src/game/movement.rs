use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Progress,
        world::{Ground, Intent, RUN_SPEED},
    },
    teleport::{Arrival, Cancellation, Journey, TeleportCancelled},
};

use super::{GameSystems, combat::Attacking, monsters::Monster};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(stop_the_cancelled)
        .add_systems(FixedUpdate, (stop_travellers, walk).chain().in_set(GameSystems::Walk));
}

/// Any order that is meant to outlive a journey ends that journey first.
fn stop_travellers(
    mut commands: Commands,
    travellers: Query<(Entity, &mut Intent, Has<Attacking>), With<Journey>>,
) {
    for (entity, mut intent, attacking) in travellers {
        intent.set_if_neq(Intent::Stand);
        if attacking {
            commands.entity(entity).remove::<Attacking>();
        }
    }
}

/// A journey that ends in the step that began it is never seen there. Only the order that ends a
/// cast is newer than the journey.
fn stop_the_cancelled(cancelled: On<TeleportCancelled>, mut commands: Commands) {
    if cancelled.reason != Cancellation::Moved {
        commands.entity(cancelled.entity).try_insert(Intent::Stand).try_remove::<Attacking>();
    }
}

fn walk(
    ground: Res<Ground>,
    walkers: Query<(&mut Intent, &mut Transform, &mut Progress, Option<&Monster>)>,
) {
    for (mut intent, mut transform, mut progress, monster) in walkers {
        if *intent != Intent::Stand {
            let mut stance = Arrival::from(&*transform);
            intent.stride(&ground, &mut stance, monster.map_or(RUN_SPEED, Monster::speed));
            *transform = stance.into();
            progress.strides = progress.strides.wrapping_add(1);
        }
        let walking = *intent != Intent::Stand;
        if progress.walking != walking {
            progress.walking = walking;
        }
    }
}
