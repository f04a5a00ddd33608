use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Progress,
        world::{Grounds, Intent},
    },
    teleport::{Arrival, Space},
};

use super::step::GameSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, walk.in_set(GameSystems::Walk));
}

/// In metres a second.
#[derive(Component, Clone, Copy)]
pub struct Speed(pub f32);

fn walk(
    grounds: Res<Grounds>,
    walkers: Query<(&mut Intent, &mut Transform, &mut Progress, &Speed, &Space)>,
) {
    for (mut intent, mut transform, mut progress, speed, space) in walkers {
        if *intent != Intent::Stand {
            let mut stance = Arrival::from(&*transform);
            intent.stride(grounds.of(space), &mut stance, speed.0);
            *transform = stance.into();
            progress.strides = progress.strides.wrapping_add(1);
        }
        let walking = *intent != Intent::Stand;
        if progress.walking != walking {
            progress.walking = walking;
        }
    }
}
