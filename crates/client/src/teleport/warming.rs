//! Keeps a warm point at the end of each journey, and a level for each space that has a warm point.

use std::collections::BTreeSet;

use bevy::prelude::*;
use farstep_shared::teleport::{Journey, LevelLoading, LevelUser, Levels, WarmPoint};

use super::{
    far_world::Targets, sets::TeleportClientSystems, status::TeleportStatus, transition::Transition,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (set_out_warm_points, require_levels, presume_warm)
            .chain()
            .after(TeleportClientSystems::Receive)
            .before(TeleportClientSystems::Warm),
    );
}

/// A journey's warm point lasts from its start to its reveal, across the move.
fn set_out_warm_points(
    mut commands: Commands,
    status: Res<TeleportStatus>,
    (transition, targets): (Res<Transition>, Targets),
    points: Query<(Entity, &mut WarmPoint)>,
) {
    let mut wanted: Vec<_> = status.journey().into_iter().chain(transition.landed()).collect();
    let end = |journey: &Journey| targets.of(journey).unwrap_or_else(|| journey.target().clone());
    for (entity, mut point) in points {
        let Some(attempt) = point.attempt() else { continue };
        match wanted.iter().position(|journey| journey.attempt() == attempt) {
            Some(index) => point.move_to(end(wanted.swap_remove(index))),
            None => commands.entity(entity).despawn(),
        }
    }
    for journey in wanted {
        commands.spawn(WarmPoint::for_journey(journey.attempt(), end(journey)));
    }
}

fn require_levels(world: &mut World, points: &mut QueryState<&WarmPoint>) {
    let transition = world.resource::<Transition>();
    let shown = Some(transition.space()).filter(|_| transition.is_informed());
    let needed: BTreeSet<_> = points
        .iter(world)
        .map(|it| &it.space)
        .chain(shown)
        .map(|it| it.clone().in_own_world())
        .collect();
    Levels::require_only(world, LevelUser::Client, &needed);
}

fn presume_warm(
    points: Query<&mut WarmPoint>,
    levels: Res<Levels>,
    loading: Query<(), With<LevelLoading>>,
) {
    for mut point in points {
        point.presume_warm();
        if levels
            .get(&point.space.clone().in_own_world())
            .is_some_and(|level| loading.contains(level))
        {
            point.hold();
        }
    }
}

pub(super) fn is_warm(points: &Query<&WarmPoint>, journey: &Journey) -> bool {
    points.iter().any(|point| point.attempt() == Some(journey.attempt()) && point.is_warm())
}
