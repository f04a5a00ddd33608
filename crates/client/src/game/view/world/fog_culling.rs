//! Leaves undrawn whatever the fog hides wholly. Cells are built well beyond that, to be ready for a walk.

use bevy::{
    camera::{
        primitives::Aabb,
        visibility::{VisibilitySystems, VisibleEntities},
    },
    prelude::*,
};

use super::daylight::FOG_END;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PostUpdate, cull.after(VisibilitySystems::CheckVisibility));
}

/// A mesh that takes the sky's colour in the fog. Bevy's `VisibilityRange` would count height, which fog does not.
#[derive(Component)]
pub(super) struct Fogged;

fn cull(
    cameras: Query<(&Camera, &GlobalTransform, &mut VisibleEntities)>,
    meshes: Query<(&GlobalTransform, &Aabb), With<Fogged>>,
) {
    for (_, eye, mut visible) in cameras.into_iter().filter(|(camera, ..)| camera.is_active) {
        let is_hidden = |(at, bounds): (&GlobalTransform, &Aabb)| {
            let at = at.affine();
            let offset = at.transform_point3a(bounds.center) - eye.translation_vec3a();
            let gap = offset.abs() - at.matrix3.abs() * bounds.half_extents;
            gap.xz().max(Vec2::ZERO).length() >= FOG_END
        };
        for entities in visible.entities.values_mut() {
            entities.retain(|&entity| !meshes.get(entity).is_ok_and(is_hidden));
        }
    }
}
