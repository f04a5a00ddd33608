//! Takes the player's camera into a gate, and gives it back on the other side.

use std::f32::consts::{PI, TAU};

use bevy::prelude::*;

use super::{
    cameras::{GateCamera, PlayersEye},
    projection::Eye,
};
use crate::teleport::{passage::Passage, transition::Transition};

/// Where the camera passes through: over the traveller's head, and looking a little down.
const HEIGHT: f32 = 2.8;
const PITCH: f32 = -0.2;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, give_back);
}

/// Where the host game put the camera, so that it finds it there in the next frame.
#[derive(Component)]
pub(super) struct Borrowed(Transform);

fn give_back(mut commands: Commands, cameras: Query<(Entity, &Borrowed, &mut Transform)>) {
    for (entity, borrowed, mut transform) in cameras {
        *transform = borrowed.0;
        commands.entity(entity).remove::<Borrowed>();
    }
}

pub(super) fn glide(
    mut commands: Commands,
    transition: Res<Transition>,
    camera: Option<Single<(Entity, &Camera, &Projection), With<GateCamera>>>,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut eye: ResMut<PlayersEye>,
) -> Result {
    eye.0 = None;
    let Some((entity, camera, Projection::Perspective(lens))) = camera.as_deref().copied() else {
        return Ok(());
    };
    let own = transforms.p0().compute_global_transform(entity)?;
    let at =
        transition.passage.as_ref().map_or(own.into(), |passage| pose(own.into(), passage, lens));
    if transition.passage.is_some() {
        let mut transforms = transforms.p1();
        let mut local = transforms.get_mut(entity)?;
        commands.entity(entity).insert(Borrowed(*local));
        *local = *local * GlobalTransform::from(at).reparented_to(&own);
    }
    let pixels = camera.physical_viewport_size().filter(|size| size.min_element() > 0);
    eye.0 = pixels.map(|pixels| Eye { at, lens: lens.clone(), pixels });
    Ok(())
}

/// The camera turns before it closes in, so that from any side it swings round to the front.
fn pose(own: Transform, passage: &Passage, lens: &PerspectiveProjection) -> Transform {
    let Passage { way, depth, is_through, .. } = passage;
    let threshold = Transform::from_xyz(0.0, HEIGHT, (2.0 * lens.near).max(0.3));
    let inside = way.gate.entry() * threshold.with_rotation(Quat::from_rotation_x(PITCH));
    let inside = if *is_through { way.gate.carry(inside, way.arrival) } else { inside };
    let [turn, close] =
        [1.3 * depth, *depth].map(|share| EaseFunction::SmoothStep.sample_clamped(share));

    let [from, to] = [own, inside].map(|it| Vec3::from(it.rotation.to_euler(EulerRot::YXZ)));
    let angles = from + (to - from).map(|angle| (angle + PI).rem_euclid(TAU) - PI) * turn;
    let rotation = Quat::from_euler(EulerRot::YXZ, angles.x, angles.y, angles.z);
    let offset = own.rotation.inverse() * (own.translation - inside.translation);
    let offset = offset.lerp(Vec3::Z * offset.z.abs(), turn) * (1.0 - close);
    Transform { translation: inside.translation + rotation * offset, rotation, ..own }
}
