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

use super::frame::GameSystems;
use crate::teleport::{Departed, LocalTraveller, Presence, Transition};

/// A neighbour takes this many snapshots to reach its latest position, so one late packet does not
/// make it stumble.
const GLIDE: f32 = 1.5;
const TURNING: f32 = 12.0;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(show_departure)
        .add_systems(Update, (greet.in_set(GameSystems::Hear), glide.in_set(GameSystems::Place)));
}

#[derive(Component)]
struct Glide {
    jumps: JumpCount,
    speed: f32,
}

fn greet(
    mut commands: Commands,
    grounds: Res<Grounds>,
    newcomers: Query<(Entity, &Body), Without<Glide>>,
) {
    for (entity, body) in newcomers {
        let transform = Transform::from(body.stance());
        commands
            .entity(entity)
            .insert((Glide { jumps: body.jumps, speed: 0.0 }, grounds.at(body.space).space.clone()))
            .insert_if_new((transform, Presence::default()));
    }
}

fn glide(
    mut commands: Commands,
    grounds: Res<Grounds>,
    time: Res<Time<Real>>,
    neighbours: Query<
        (Entity, Ref<Body>, &Presence, &mut Glide, &mut Transform),
        Without<LocalTraveller>,
    >,
) {
    for (entity, body, presence, mut glide, mut transform) in neighbours {
        if body.jumps != glide.jumps {
            if !presence.holds_its_place() {
                glide.jumps = body.jumps;
                *transform = body.stance().into();
                commands.entity(entity).try_insert(grounds.at(body.space).space.clone());
            }
            continue;
        }
        if body.is_changed() {
            let seconds = GLIDE * (STEP * STEPS_PER_SNAPSHOT).as_secs_f32();
            glide.speed = (transform.translation.distance(body.position) / seconds).max(0.5);
        }
        transform.translation =
            transform.translation.move_towards(body.position, glide.speed * time.delta_secs());
        transform.rotation.smooth_nudge(&body.facing.rotation(), TURNING, time.delta_secs());
    }
}

/// A player whom the server stops showing has most often teleported out of sight, so a double stays
/// behind to finish vanishing.
fn show_departure(
    despawn: On<Despawn, Glide>,
    mut commands: Commands,
    others: Query<(&Identity, &Space, &Transform, &Presence), Without<LocalTraveller>>,
    transition: Res<Transition>,
) {
    if let Ok((identity @ Identity::Player(_), space, transform, presence)) =
        others.get(despawn.entity)
        && presence.vanished() < 1.0
        && !transition.is_arriving()
        && transition.cover() < 1.0
    {
        commands.spawn((identity.clone(), space.clone(), *transform, presence.clone(), Departed));
    }
}
