//! Avian colliders for what cannot be walked through. None of them ever moves, so they are
//! queried directly and cost nothing in a step that does not touch them.

use std::{ops::Range, sync::Arc};

use avian3d::prelude::Collider;
use bevy::prelude::*;

use super::trimesh::Trimesh;

/// Walls and trunks reach this far under their foot, so that a slope leaves no gap beneath.
const FOUNDATION: f32 = 2.0;

/// A part of a prop, in the prop's own space.
#[derive(Clone, Copy)]
pub(super) struct Shape {
    centre: Vec3,
    size: Vec3,
    round: bool,
    deck: bool,
}

impl Shape {
    pub(super) fn block(foot: Vec2, size: Vec3) -> Self {
        Self {
            centre: Vec3::new(foot.x, (size.y - FOUNDATION) / 2.0, foot.y),
            size: size + Vec3::Y * FOUNDATION,
            round: false,
            deck: false,
        }
    }

    pub(super) fn post(foot: Vec2, radius: f32, height: f32) -> Self {
        Self { round: true, ..Self::block(foot, Vec3::new(2.0 * radius, height, 2.0 * radius)) }
    }

    /// A block whose top can be stood on.
    pub(super) fn deck(top: Vec3, size: Vec2, thickness: f32) -> Self {
        Self {
            centre: top - Vec3::Y * thickness / 2.0,
            size: Vec3::new(size.x + 0.02, thickness, size.y + 0.02),
            round: false,
            deck: true,
        }
    }

    pub(super) fn placed(self, transform: &Transform) -> Solid {
        let size = self.size * transform.scale;
        let (collider, radius) = if self.round {
            (Collider::cylinder(size.x / 2.0, size.y), size.x / 2.0)
        } else {
            (Collider::cuboid(size.x, size.y, size.z), size.xz().length() / 2.0)
        };
        let centre = transform.transform_point(self.centre);
        Solid {
            form: Form::Convex(collider.into()),
            centre,
            rotation: transform.rotation,
            scale: 1.0,
            radius,
            deck: self.deck,
        }
    }
}

/// What a part of a model would fill if it were wrapped up tightly.
#[derive(Clone, Debug)]
pub struct Hull {
    /// About its centre.
    collider: Arc<Collider>,
    centre: Vec3,
    radius: f32,
    deck: bool,
}

impl Hull {
    /// A flat part is given this much body, in metres.
    const THINNEST: f32 = 0.05;

    /// A `deck` can be stood on. `None` for no points.
    pub fn around(points: impl IntoIterator<Item = Vec3>, deck: bool) -> Option<Self> {
        let mut points: Vec<_> = points.into_iter().collect();
        let [least, most] = [Vec3::min, Vec3::max].map(|pick| points.iter().copied().reduce(pick));
        let (least, centre) = (least?, least?.midpoint(most?));
        // Like the built-in props, what stands on the ground reaches under it.
        let is_standing = |point: &&Vec3| !deck && point.y <= least.y.min(0.0) + Self::THINNEST;
        let roots: Vec<_> =
            points.iter().filter(is_standing).map(|it| *it - Vec3::Y * FOUNDATION).collect();
        points.extend(roots);
        let body = [Vec3::X, Vec3::NEG_Y, Vec3::Z].map(|way| centre + way * Self::THINNEST);
        let points: Vec<_> = points.into_iter().chain(body).map(|point| point - centre).collect();
        let radius = points.iter().map(|point| point.xz().length()).fold(0.0, f32::max);
        Some(Self { collider: Collider::convex_hull(points)?.into(), centre, radius, deck })
    }

    pub(super) fn placed(&self, transform: &Transform) -> Solid {
        Solid {
            form: Form::Convex(self.collider.clone()),
            centre: transform.transform_point(self.centre),
            rotation: transform.rotation,
            scale: transform.scale.x,
            radius: self.radius * transform.scale.x,
            deck: self.deck,
        }
    }
}

#[derive(Clone)]
enum Form {
    Convex(Arc<Collider>),
    Trimesh(Arc<Trimesh>),
}

#[derive(Clone)]
pub(super) struct Solid {
    /// Kept apart, since each stride looks through a cell's solids and touches few.
    form: Form,
    centre: Vec3,
    rotation: Quat,
    /// So that all the props of one model share its colliders.
    scale: f32,
    radius: f32,
    pub(super) deck: bool,
}

impl Solid {
    pub(super) fn of_trimesh(trimesh: &Arc<Trimesh>, transform: &Transform) -> Self {
        Self {
            form: Form::Trimesh(trimesh.clone()),
            centre: transform.transform_point(trimesh.centre),
            rotation: transform.rotation,
            scale: transform.scale.x,
            radius: trimesh.radius * transform.scale.x,
            deck: false,
        }
    }

    /// A square that holds it, seen from above.
    pub(super) fn bounds(&self) -> Rect {
        Rect::from_center_half_size(self.centre.xz(), Vec2::splat(self.radius))
    }

    pub(super) fn is_within(&self, distance: f32, point: Vec2) -> bool {
        self.centre.xz().distance_squared(point) <= (self.radius + distance).powi(2)
    }

    /// From its nearest point to this one; zero inside it. `None` if it is not convex.
    pub(super) fn offset_to(&self, point: Vec3) -> Option<Vec3> {
        let Form::Convex(collider) = &self.form else { return None };
        let point = (point - self.centre) / self.scale;
        let (nearest, _) = collider.project_point(Vec3::ZERO, self.rotation, point, true);
        Some((point - nearest) * self.scale)
    }

    /// The distance along a ray to it; zero from inside.
    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<f32> {
        let limit = limit / self.scale;
        let distance = match &self.form {
            Form::Convex(collider) => {
                let origin = (origin - self.centre) / self.scale;
                collider.cast_ray(Vec3::ZERO, self.rotation, origin, direction, limit, true)?.0
            }
            Form::Trimesh(trimesh) => {
                trimesh.cast_ray(self.local(origin), self.rotation.inverse() * direction, limit)?
            }
        };
        Some(distance * self.scale)
    }

    pub(super) fn as_trimesh(&self) -> Option<PlacedTrimesh<'_>> {
        let Form::Trimesh(trimesh) = &self.form else { return None };
        Some(PlacedTrimesh { trimesh, solid: self })
    }

    fn local(&self, point: Vec3) -> Vec3 {
        self.rotation.inverse() * (point - self.centre) / self.scale
    }
}

/// Answers as a [`Trimesh`] does, in the world's coordinates.
#[derive(Clone, Copy)]
pub(super) struct PlacedTrimesh<'a> {
    trimesh: &'a Trimesh,
    solid: &'a Solid,
}

impl PlacedTrimesh<'_> {
    pub(super) fn support(self, top: Vec3, reach: f32) -> Option<f32> {
        let Self { trimesh, solid } = self;
        let height = trimesh.support(solid.local(top), reach / solid.scale)?;
        Some(solid.centre.y + height * solid.scale)
    }

    /// `heights` are above the feet.
    pub(super) fn offset_to(self, feet: Vec3, heights: Range<f32>, reach: f32) -> Option<Vec3> {
        let Self { trimesh, solid } = self;
        let feet = solid.local(feet);
        let heights = feet.y + heights.start / solid.scale..feet.y + heights.end / solid.scale;
        let offset = trimesh.offset_to(feet.xz(), heights, reach / solid.scale)?;
        Some(solid.rotation * Vec3::new(offset.x, 0.0, offset.y) * solid.scale)
    }

    pub(super) fn contains(self, point: Vec3) -> bool {
        self.trimesh.contains(self.solid.local(point))
    }
}
