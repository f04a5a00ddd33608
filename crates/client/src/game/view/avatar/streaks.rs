//! The trail that a blink leaves behind.

use bevy::{light::NotShadowCaster, prelude::*};

use super::figure::Figure;
use crate::{
    game::{
        sculpt::{Sculpt, linear},
        view::{frame::ViewSystems, models::sculpted, paint::Paints, theme::Style},
    },
    teleport::Presence,
};

/// From one ghost to the next, in metres.
const SPACING: f32 = 0.8;
const SECONDS: f32 = 0.5;
/// No frame of a blink is longer, so a teleport that follows one leaves no trail.
const LONGEST: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    let ghost = sculpted(app.world_mut(), ghost);
    app.insert_resource(GhostMesh(ghost))
        .register_required_components::<Figure, Trail>()
        .add_systems(Update, (leave, fade).in_set(ViewSystems::Draw));
}

#[derive(Resource)]
struct GhostMesh(Mesh3d);

/// A figure's outline, in light.
fn ghost(s: &mut Sculpt) {
    let light = linear(0x54c8ff) * 2.0;
    let profile =
        [(0.42, 0.1, 0.0), (0.24, 0.95, 0.4), (0.34, 1.35, 0.5), (0.18, 1.7, 0.4), (0.0, 2.2, 0.0)];
    s.gradient(6, &profile.map(|(radius, y, share)| (radius, y, light * share)));
}

/// Where a figure's next ghost is due.
#[derive(Component, Default)]
struct Trail(Vec3);

#[derive(Component)]
struct Ghost {
    age: f32,
}

fn leave(
    mut commands: Commands,
    figures: Query<(&Transform, &Presence, &mut Trail)>,
    (mesh, paints): (Res<GhostMesh>, Res<Paints>),
) {
    for (at, presence, mut trail) in figures {
        if presence.flash() == 0.0 || trail.0.distance(at.translation) > LONGEST {
            trail.0 = at.translation;
        }
        while trail.0.distance(at.translation) > SPACING {
            let look = (mesh.0.clone(), paints.light.clone(), NotShadowCaster);
            commands.spawn((
                Ghost { age: 0.0 },
                look,
                Transform::from_translation(trail.0),
                presence.space().clone(),
            ));
            trail.0 = trail.0.move_towards(at.translation, SPACING);
        }
    }
}

fn fade(
    mut commands: Commands,
    time: Res<Time>,
    style: Res<Style>,
    ghosts: Query<(Entity, &mut Ghost, &mut Transform)>,
) {
    for (entity, mut ghost, mut transform) in ghosts {
        let left = 1.0 - ghost.age / SECONDS;
        if left <= 0.0 {
            commands.entity(entity).despawn();
        } else if !style.reduced_motion {
            transform.scale = Vec3::new(left, 1.0, left);
        }
        ghost.age += time.delta_secs();
    }
}
