//! The room that a character takes up, and how it meets a model's triangles.

use bevy::prelude::*;

use super::solid::PlacedTrimesh;

/// A body meets convex props as a ball of this radius, at [`WAIST`] height.
pub(super) const BODY_RADIUS: f32 = 0.4;
pub(super) const WAIST: f32 = 1.0;
/// The highest ledge that a character steps onto.
pub(super) const STEP_UP: f32 = 0.55;
/// [`STEP_UP`], with room for rounding.
pub(super) const KNEE: f32 = STEP_UP + 0.002;
/// Among triangles, it is as wide as that ball from the waist to the shoulders, and otherwise has this radius. So
/// the stairs ahead and the curve of an arch leave it room.
const SLIM_RADIUS: f32 = 0.2;
const SHOULDERS: f32 = WAIST + BODY_RADIUS;
const HEAD: f32 = 1.6;
/// Feet rest on whatever is this near, and so bridge the gaps between planks.
pub(super) const SOLE: f32 = 0.1;
/// Among triangles, a step is taken in parts of this length. Each climbs one stair at most, and none brings a sole
/// to what the legs have not met first.
pub(super) const SHUFFLE: f32 = 0.075;

/// As from a convex prop to the waist, for the part of the body that is farthest in; zero inside the model.
pub(super) fn offset_from(model: PlacedTrimesh, feet: Vec3) -> Option<Vec3> {
    let trunk = model.offset_to(feet, WAIST + 0.002..SHOULDERS, BODY_RADIUS);
    let slim = model.offset_to(feet, KNEE..HEAD, SLIM_RADIUS);
    let slim = slim.map(|it| it + it.normalize_or_zero() * (BODY_RADIUS - SLIM_RADIUS));
    let inside = model.contains(feet + Vec3::Y * KNEE).then_some(Vec3::ZERO);
    [trunk, slim, inside].into_iter().flatten().min_by(|a, b| a.length().total_cmp(&b.length()))
}
