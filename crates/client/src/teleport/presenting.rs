//! Derives each character's [`Presence`] afresh every frame, from its teleport's state.

use std::time::Duration;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Gate, Journey, Phase, Registry, RouteId, Routes, Space, Teleporting, TravelsWith,
};

use super::{
    passage::GateStep,
    presence::{Cue, Departed, LocalTraveller, Presence, PresenceAnimation, SUDDEN_VANISH},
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
    registry: Res<Registry>,
    gates: Query<&Gate>,
    player: Single<(&mut Presence, Option<&Transform>), With<LocalTraveller>>,
) {
    let (mut presence, at) = player.into_inner();
    let (journey, passage) =
        (transition.landed().or(status.journey()), transition.passage.as_ref());
    let cue = match transition.arrival() {
        // The camera follows the player through a gate, so the player does not vanish.
        _ if passage.is_some_and(|it| Some(it.attempt) == journey.map(Journey::attempt)) => {
            Cue::None
        }
        Some((attempt, true)) => Cue::Arrive(attempt),
        Some(_) if transition.cover() == 1.0 => Cue::Vanish(Duration::ZERO),
        Some(_) => Cue::Vanish(SUDDEN_VANISH),
        None => Cue::of(status.journey().map(|journey| journey.outline()).as_ref(), &routes),
    };
    presence.follow(cue, status.cast().map(|(route, _)| route.id.clone()), time.delta());
    presence.cast_progress = status.cast().map_or(0.0, |(_, progress)| progress);
    presence.note_route(journey.map(|it| &it.route().id));
    presence.space.clone_from(transition.space());
    presence.gate_step = match passage {
        Some(passage) => (!passage.is_through).then(|| passage.step(journey)),
        None => gate_step(&presence, journey.map(|it| &it.route().id), at, &gates, &registry),
    };
    note_side(&mut presence, at, &transition);
}

/// The player's character and its followers step into a gate's far side before the camera does.
fn note_side(presence: &mut Presence, at: Option<&Transform>, transition: &Transition) {
    if let Some((step @ GateStep::Through { .. }, at)) = presence.gate_step.zip(at) {
        let side = if step.is_beyond(at) { transition.far_space() } else { transition.space() };
        presence.space.clone_from(side);
    }
}

/// A character's step into or out of a gate. A step that has begun goes on, even if the gate closes or the
/// journey ends.
fn gate_step(
    presence: &Presence,
    route: Option<&RouteId>,
    at: Option<&Transform>,
    gates: &Query<&Gate>,
    registry: &Registry,
) -> Option<GateStep> {
    match (presence.stage(), presence.gate_step) {
        (PresenceAnimation::Vanishing, step @ Some(GateStep::In(_)))
        | (PresenceAnimation::Arriving, step @ Some(GateStep::Out(_))) => step,
        _ if route != Some(&RouteId::GATE) => None,
        (PresenceAnimation::Arriving, _) => Some(GateStep::Out(registry.ground_plane())),
        // The server does not tell watchers which gate is entered, so take the nearest.
        (PresenceAnimation::Vanishing, _) => {
            let here = at?.translation;
            let distance = |gate: &&Gate| gate.distance(here).to_bits();
            let is_in_reach =
                |gate: &&Gate| gate.space.is_level_of(&presence.space) && gate.reaches(here);
            let nearest = gates.iter().filter(is_in_reach).min_by_key(distance)?;
            Some(GateStep::into_gate(nearest, here))
        }
        _ => None,
    }
}

fn present_others(
    mut commands: Commands,
    time: Res<Time<Real>>,
    routes: Res<Routes>,
    registry: Res<Registry>,
    gates: Query<&Gate>,
    characters: Query<
        (
            Entity,
            &mut Presence,
            Option<&Teleporting>,
            Option<&Transform>,
            Option<&Space>,
            Has<Departed>,
        ),
        Without<LocalTraveller>,
    >,
) {
    for (entity, mut presence, teleporting, at, space, departed) in characters {
        if let Some(space) = space.filter(|_| presence.is_added()) {
            presence.space = space.clone();
        }
        if departed && presence.vanished() >= 1.0 {
            commands.entity(entity).despawn();
        } else if departed {
            presence.follow(Cue::Vanish(SUDDEN_VANISH), None, time.delta());
        } else {
            let casting = teleporting
                .filter(|seen| seen.phase == Phase::Casting)
                .map(|seen| seen.route.clone());
            let cast = casting.as_ref().and_then(|id| routes.get(id)).map(|route| route.cast);
            presence.cast_progress =
                match cast.filter(|_| presence.portal_route() == casting.as_ref()) {
                    Some(cast) => {
                        (presence.cast_progress + time.delta().div_duration_f32(cast)).min(1.0)
                    }
                    None => 0.0,
                };
            presence.follow(Cue::of(teleporting, &routes), casting, time.delta());
        }
        if let Some(space) =
            space.filter(|&it| *it != presence.space && !presence.holds_its_place())
        {
            presence.space = space.clone();
        }
        presence.note_route(teleporting.map(|seen| &seen.route));
        presence.gate_step =
            gate_step(&presence, teleporting.map(|seen| &seen.route), at, &gates, &registry);
    }
}

/// Gives each follower its leader's animation, unless the follower has a teleport of its own.
fn present_followers(
    followers: Query<
        (Entity, &TravelsWith, Option<&Transform>),
        (Without<LocalTraveller>, Without<Teleporting>, Without<Departed>),
    >,
    mut presences: Query<&mut Presence>,
    transition: Res<Transition>,
) {
    for (follower, &TravelsWith(leader), at) in followers {
        if let Ok([mut own, leaders]) = presences.get_many_mut([follower, leader]) {
            *own = leaders.of_follower();
            note_side(&mut own, at, &transition);
        }
    }
}
