use bevy::prelude::*;
use farstep_shared::{
    game::{
        character::Progress,
        world::{Ground, Intent},
    },
    teleport::Arrival,
};

use super::step::GameSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, walk.in_set(GameSystems::Walk));
}

/// In metres a second.
#[derive(Component, Clone, Copy)]
pub struct Speed(pub f32);

fn walk(ground: Res<Ground>, walkers: Query<(&mut Intent, &mut Transform, &mut Progress, &Speed)>) {
    for (mut intent, mut transform, mut progress, speed) in walkers {
        if *intent != Intent::Stand {
            let mut stance = Arrival::from(&*transform);
            intent.stride(&ground, &mut stance, speed.0);
            *transform = stance.into();
            progress.strides = progress.strides.wrapping_add(1);
        }
        let walking = *intent != Intent::Stand;
        if progress.walking != walking {
            progress.walking = walking;
        }
    }
}
