//! Keeps a warm point at the end of each journey.

use bevy::prelude::*;
use farstep_shared::teleport::{Journey, WarmPoint};

use super::{sets::TeleportClientSystems, status::TeleportStatus, transition::Transition};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (set_out_warm_points, presume_warm)
            .chain()
            .after(TeleportClientSystems::Receive)
            .before(TeleportClientSystems::Warm),
    );
}

/// A journey's warm point lasts from its start to its reveal, across the move.
fn set_out_warm_points(
    mut commands: Commands,
    status: Res<TeleportStatus>,
    transition: Res<Transition>,
    points: Query<(Entity, &mut WarmPoint)>,
) {
    let mut wanted: Vec<_> = status.journey().into_iter().chain(transition.landed()).collect();
    for (entity, mut point) in points {
        let Some(attempt) = point.attempt() else { continue };
        match wanted.iter().position(|journey| journey.attempt() == attempt) {
            Some(index) => point.position = wanted.swap_remove(index).arrival().position,
            None => commands.entity(entity).despawn(),
        }
    }
    for journey in wanted {
        commands.spawn(WarmPoint::for_journey(journey.attempt(), journey.arrival().position));
    }
}

fn presume_warm(points: Query<&mut WarmPoint>) {
    for mut point in points {
        point.presume_warm();
    }
}

pub(super) fn is_warm(points: &Query<&WarmPoint>, journey: &Journey) -> bool {
    points.iter().any(|point| point.attempt() == Some(journey.attempt()) && point.is_warm())
}
