//! The lens for the far side: the player's own, cut down to the opening.

use bevy::{
    camera::{CameraProjection, SubCameraView, primitives::Frustum},
    math::{Vec3A, primitives::ViewFrustum},
    prelude::*,
};
use farstep_shared::teleport::Gate;

/// A slope may uncover an opening to this many metres below its foot.
const SKIRT: f32 = 0.44;

/// The player's camera in one frame.
#[derive(Clone, Debug)]
pub(super) struct Eye {
    pub at: Transform,
    pub lens: PerspectiveProjection,
    pub pixels: UVec2,
}

impl Eye {
    /// The pixels that a gate's opening may cover; `None` if its front is out of view.
    pub fn frame(&self, gate: &Gate) -> Option<URect> {
        let (half, top, entry) = (gate.size.x / 2.0, gate.size.y, gate.entry());
        let corners = [(-half, -SKIRT), (half, -SKIRT), (half, top), (-half, top)]
            .map(|(x, y)| entry.transform_point(Vec3::new(x, y, 0.0)));
        self.bounds(corners).filter(|_| gate.clearance(self.at.translation) > 0.0)
    }

    /// The pixels that a convex polygon may cover; `None` if it is out of view.
    pub fn bounds<const N: usize>(&self, corners: [Vec3; N]) -> Option<URect> {
        let view_from_world = self.at.compute_affine().inverse();
        let corners = corners.map(|corner| view_from_world.transform_point3(corner));
        let near = -self.lens.near;
        let edges = corners.into_iter().zip(corners.into_iter().cycle().skip(1));
        let cuts = edges
            .filter(|(a, b)| (a.z < near) != (b.z < near))
            .map(|(a, b)| a.lerp(b, f32::inverse_lerp(a.z, b.z, near)));
        let (clip_from_view, size) = (self.lens.get_clip_from_view(), self.pixels.as_vec2());
        let bounds = (corners.into_iter().filter(|corner| corner.z < near).chain(cuts))
            .map(|point| {
                (clip_from_view.project_point3(point).xy() * Vec2::new(0.5, -0.5) + 0.5) * size
            })
            .fold(Rect::EMPTY, |bounds, point| bounds.union_point(point));
        let [min, max] = [bounds.min.floor() - 1.0, bounds.max.ceil() + 1.0]
            .map(|corner| corner.clamp(Vec2::ZERO, size).as_uvec2());
        min.cmplt(max).all().then_some(URect { min, max })
    }
}

/// The far camera's projection, which culls to the opening. Bevy's `sub_camera_view` would cull to the whole
/// screen, and so draw far more than the opening shows.
#[derive(Clone, Debug)]
pub(super) struct FarProjection {
    lens: PerspectiveProjection,
    clip_from_view: Mat4,
    /// What lies wholly beyond this many metres is not drawn.
    reach: Option<f32>,
}

impl FarProjection {
    /// A projection that draws all that the eye sees.
    pub fn whole(eye: &Eye) -> Self {
        let frame = URect::from_corners(UVec2::ZERO, eye.pixels);
        Self::new(eye, frame, Vec3::NEG_Z.extend(-eye.lens.near))
    }

    /// A projection that draws only the pixels of `frame`, and clips what is nearer than the view-space `plane`.
    pub fn new(eye: &Eye, frame: URect, plane: Vec4) -> Self {
        let lens = eye.lens.clone();
        let mut rows = lens.get_clip_from_view().transpose();
        // Depth is 1 on the plane, and falls slowly enough to stay above 0 along every ray in view.
        let corner = Vec3::new(1.0 / rows.x_axis.x, 1.0 / rows.y_axis.y, 1.0);
        rows.z_axis = rows.w_axis - plane / corner.length();

        let (whole, frame) = (eye.pixels.as_vec2(), frame.as_rect());
        let centre = (frame.center() / whole - 0.5) * Vec2::new(2.0, -2.0);
        let crop = Mat4::from_scale((whole / frame.size()).extend(1.0))
            * Mat4::from_translation(-centre.extend(0.0));
        Self { lens, clip_from_view: crop * rows.transpose(), reach: None }
    }

    pub fn reaching(self, metres: f32) -> Self {
        Self { reach: Some(metres), ..self }
    }
}

impl CameraProjection for FarProjection {
    fn get_clip_from_view(&self) -> Mat4 {
        self.clip_from_view
    }

    fn get_clip_from_view_for_sub(&self, _: &SubCameraView) -> Mat4 {
        self.clip_from_view
    }

    fn update(&mut self, _: f32, _: f32) {}

    fn far(&self) -> f32 {
        self.lens.far
    }

    fn compute_frustum(&self, at: &GlobalTransform) -> Frustum {
        let (clip_from_world, far) =
            (self.clip_from_view * at.affine().inverse(), self.reach.unwrap_or(self.lens.far));
        let mut frustum = ViewFrustum::from_clip_from_world_custom_far(
            &clip_from_world,
            &at.translation(),
            &at.back(),
            far,
        );
        // Bevy culls by the near plane, and never by the far one.
        if self.reach.is_some() {
            frustum.half_spaces.swap(ViewFrustum::NEAR_PLANE_IDX, ViewFrustum::FAR_PLANE_IDX);
        }
        Frustum(frustum)
    }

    /// The corners of the whole view's frustum, so that shadows are the same on both sides of the cut.
    fn get_frustum_corners(&self, z_near: f32, z_far: f32) -> [Vec3A; 8] {
        let within = |z: f32| self.reach.map_or(z, |reach| z.clamp(-reach, reach));
        self.lens.get_frustum_corners(z_near, within(z_far))
    }
}
