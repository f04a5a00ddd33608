//! Takes the player's camera into a gate, and gives it back on the other side.

use std::f32::consts::{PI, TAU};

use bevy::{camera::MainPassResolutionOverride, prelude::*};

use super::{
    cameras::{GateCamera, PlayersEye},
    outline::GateOutline,
    projection::Eye,
};
use crate::teleport::{passage::Passage, transition::Transition};

/// The camera passes through this far above the traveller's feet, where the opening has room.
const HEIGHT: f32 = 2.8;
/// The camera looks this far down as it passes through, in radians.
const PITCH: f32 = -0.2;
/// The camera keeps this far inside the opening's edge, so that the far side fills the view at the cut.
const MARGIN: f32 = 0.8;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(First, give_back);
}

/// The camera's pose before the glide moved it, which the host game gets back at the start of the next frame.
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
    camera: Option<
        Single<
            (Entity, &Camera, &Projection, Option<&MainPassResolutionOverride>),
            With<GateCamera>,
        >,
    >,
    mut transforms: ParamSet<(TransformHelper, Query<&mut Transform>)>,
    mut eye: ResMut<PlayersEye>,
) -> Result {
    eye.0 = None;
    let Some((entity, camera, Projection::Perspective(lens), reduced)) = camera.as_deref().copied()
    else {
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
    eye.0 = pixels.map(|whole| Eye {
        at,
        lens: lens.clone(),
        pixels: reduced.map_or(whole, |it| it.clamp(UVec2::ONE, whole)),
    });
    Ok(())
}

/// The camera's pose in the glide. It turns before it closes in, so that it swings round to the gate's front.
fn pose(own: Transform, passage: &Passage, lens: &PerspectiveProjection) -> Transform {
    let Passage { way, crossing, depth, is_through, .. } = passage;
    let overhead = GateOutline::of(&way.gate).bring_inside(*crossing + Vec2::Y * HEIGHT, MARGIN);
    let threshold = Transform::from_translation(overhead.extend((2.0 * lens.near).max(0.3)));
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
