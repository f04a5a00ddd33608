//! Where other players, monsters and loot are shown.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        STEP, STEPS_PER_SNAPSHOT,
        character::{Body, Identity},
        world::Grounds,
    },
    teleport::{JumpCount, Space},
};

use super::{
    frame::GameSystems,
    sight::{Abroad, MissedSnapshot},
};
use crate::teleport::{Departed, FarWorld, LocalTraveller, Presence, Transition};

/// A neighbour takes this many snapshots to reach its latest position, so one late packet does not
/// make it stumble.
const GLIDE: f32 = 1.5;
const TURNING: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_departure).add_systems(
        Update,
        ((greet, follow_spaces).in_set(GameSystems::Hear), glide.in_set(GameSystems::Place)),
    );
}

#[derive(Component)]
struct Glide {
    jumps: JumpCount,
    speed: f32,
}

fn space_of(body: &Body, is_abroad: bool, grounds: &Grounds) -> Space {
    match is_abroad {
        true => grounds.far().at(body.space).space.clone().in_far_world(),
        false => grounds.at(body.space).space.clone(),
    }
}

/// What the far world shows waits for that world's content.
fn greet(
    mut commands: Commands,
    (grounds, far): (Res<Grounds>, Option<Res<FarWorld>>),
    newcomers: Query<(Entity, &Body, Has<Abroad>), Without<Glide>>,
) {
    let is_showing = far.is_some_and(|far| far.is_showing);
    for (entity, body, is_abroad) in newcomers.iter().filter(|it| is_showing || !it.2) {
        let transform = Transform::from(body.stance());
        commands
            .entity(entity)
            .insert((Glide { jumps: body.jumps, speed: 0.0 }, space_of(body, is_abroad, &grounds)))
            .insert_if_new((transform, Presence::default()));
    }
}

/// Its [`Presence`] takes the new space up in the frame in which it is let go of its old place.
fn follow_spaces(
    mut commands: Commands,
    grounds: Res<Grounds>,
    neighbours: Query<
        (Entity, Ref<Body>, &Space, Has<Abroad>),
        (With<Glide>, Without<LocalTraveller>),
    >,
) {
    // New content can number the spaces anew.
    let changed = neighbours.iter().filter(|it| it.1.is_changed() || grounds.is_changed());
    for (entity, body, shown, is_abroad) in changed {
        let space = space_of(&body, is_abroad, &grounds);
        if space != *shown {
            commands.entity(entity).try_insert(space);
        }
    }
}

fn glide(
    time: Res<Time<Real>>,
    neighbours: Query<
        (Ref<Body>, Option<&MissedSnapshot>, &Presence, &mut Glide, &mut Transform),
        Without<LocalTraveller>,
    >,
) {
    for (body, missed, presence, mut glide, mut transform) in neighbours {
        if body.jumps != glide.jumps {
            if !presence.holds_its_place() {
                glide.jumps = body.jumps;
                *transform = body.stance().into();
            }
            continue;
        }
        if body.is_changed() {
            let snapshots = GLIDE + f32::from(missed.is_some_and(|it| it.0));
            let seconds = snapshots * (STEP * STEPS_PER_SNAPSHOT).as_secs_f32();
            glide.speed = (transform.translation.distance(body.position) / seconds).max(0.5);
        }
        let mut next = *transform;
        next.translation =
            next.translation.move_towards(body.position, glide.speed * time.delta_secs());
        next.rotation.smooth_nudge(&body.facing.rotation(), TURNING, time.delta_secs());
        transform.set_if_neq(next);
    }
}

/// A player whom the server stops showing has most often teleported out of sight, so a double stays
/// behind to finish vanishing.
fn show_departure(
    despawn: On<Despawn, Glide>,
    mut commands: Commands,
    others: Query<(&Identity, &Body, &Transform, &Presence, Has<Abroad>), Without<LocalTraveller>>,
    transition: Res<Transition>,
) {
    if let Ok((identity @ Identity::Player(_), body, transform, presence, is_abroad)) =
        others.get(despawn.entity)
        // A look can end before a newcomer has been drawn in its world.
        && presence.space().is_in_far_world() == is_abroad
        && presence.vanished() < 1.0
        && !transition.is_arriving()
        && !transition.is_hidden()
    {
        commands.spawn((
            (identity.clone(), body.attire),
            presence.space().clone(),
            *transform,
            presence.clone(),
            Departed,
        ));
    }
}
