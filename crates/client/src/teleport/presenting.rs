//! Derives each character's [`Presence`] afresh every frame, from its teleport's state.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{Phase, Routes, Teleporting, TravelsWith};

use super::{
    presence::{Cue, Departed, LocalTraveller, Presence, SUDDEN_VANISH},
    sets::TeleportClientSystems,
    status::TeleportStatus,
    transition::Transition,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        ((present_player, present_others), present_followers)
            .chain()
            .in_set(TeleportClientSystems::Present),
    );
}

/// The player's own character follows the view rather than the server, so that its arrival plays
/// once it can be seen.
fn present_player(
    time: Res<Time<Real>>,
    status: Res<TeleportStatus>,
    transition: Res<Transition>,
    routes: Res<Routes>,
    mut presence: Single<&mut Presence, With<LocalTraveller>>,
) {
    let cue = match transition.arrival() {
        Some((attempt, true)) => Cue::Arrive(attempt),
        Some(_) if transition.cover() == 1.0 => Cue::Vanish(Duration::ZERO),
        Some(_) => Cue::Vanish(SUDDEN_VANISH),
        None => Cue::of(status.journey().map(|journey| journey.outline()).as_ref(), &routes),
    };
    presence.follow(cue, status.cast().map(|(route, _)| route.id.clone()), time.delta());
}

fn present_others(
    mut commands: Commands,
    time: Res<Time<Real>>,
    routes: Res<Routes>,
    characters: Query<
        (Entity, &mut Presence, Option<&Teleporting>, Has<Departed>),
        Without<LocalTraveller>,
    >,
) {
    for (entity, mut presence, teleporting, departed) in characters {
        if departed && presence.vanished() >= 1.0 {
            commands.entity(entity).despawn();
        } else if departed {
            presence.follow(Cue::Vanish(SUDDEN_VANISH), None, time.delta());
        } else {
            let casting = teleporting
                .filter(|seen| seen.phase == Phase::Casting)
                .map(|seen| seen.route.clone());
            presence.follow(Cue::of(teleporting, &routes), casting, time.delta());
        }
    }
}

/// A passenger that has a teleport of its own shows that.
fn present_followers(
    followers: Query<
        (Entity, &TravelsWith),
        (Without<LocalTraveller>, Without<Teleporting>, Without<Departed>),
    >,
    mut presences: Query<&mut Presence>,
) {
    for (follower, &TravelsWith(leader)) in followers {
        if let Ok([mut own, leaders]) = presences.get_many_mut([follower, leader]) {
            *own = leaders.of_follower();
        }
    }
}
