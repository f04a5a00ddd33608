//! The triangles of a model, as something to walk on and to bump into. A tree of boxes keeps each question to the
//! triangles that are near it.

use std::{cell::Cell, ops::Range};

use avian3d::parry::{
    bounding_volume::Aabb,
    partitioning::{Bvh, BvhBuildStrategy, BvhNode},
    query::{Ray, RayCast},
    shape,
};
use bevy::prelude::*;

use super::shells;

/// The cosine of the steepest face that bears, 50°. Kits are full of ramps and bevels of 45°.
const STEEPEST: f32 = 0.643;

#[derive(Debug)]
struct Triangle {
    corners: [Vec3; 3],
    normal: Vec3,
    /// Above this height, the piece that it belongs to has an inside.
    sealed_above: f32,
}

#[derive(Debug)]
pub struct Trimesh {
    /// About the centre.
    triangles: Vec<Triangle>,
    tree: Bvh,
    pub(super) centre: Vec3,
    /// Seen from above.
    pub(super) radius: f32,
}

impl Trimesh {
    /// `None` for no triangles.
    pub fn new(triangles: &[[Vec3; 3]]) -> Option<Self> {
        let corners = || triangles.iter().flatten().copied();
        let centre = corners().reduce(Vec3::min)?.midpoint(corners().reduce(Vec3::max)?);
        let radius = corners().map(|it| it.xz().distance(centre.xz())).fold(0.0, f32::max);
        let triangles: Vec<_> = shells::weld(triangles)
            .map(|(corners, sealed_above)| {
                let corners @ [a, b, c] = corners.map(|corner| corner - centre);
                let normal = (b - a).cross(c - a).normalize_or_zero();
                Triangle { corners, normal, sealed_above: sealed_above - centre.y }
            })
            .collect();
        let boxes: Vec<_> = triangles.iter().map(|it| Aabb::from_points(it.corners)).collect();
        let tree = Bvh::from_leaves(BvhBuildStrategy::Binned, &boxes);
        Some(Self { triangles, tree, centre, radius })
    }

    /// The height of the highest gentle face that is within `reach` of the vertical through `top`, and no higher.
    pub(super) fn support(&self, top: Vec3, reach: f32) -> Option<f32> {
        let highest = Cell::new(f32::MIN);
        let may_bear = |node: &BvhNode| {
            node.mins().y <= top.y && node.maxs().y > highest.get() && gap(node, top.xz()) <= reach
        };
        for Triangle { corners, normal, .. } in self.those(may_bear) {
            if normal.y.abs() < STEEPEST {
                continue;
            }
            let height_at =
                |at: Vec2| corners[0].y - normal.xz().dot(at - corners[0].xz()) / normal.y;
            let offset = offset_from(&corners.map(Vec3::xz), top.xz());
            // So the next triangle up a ramp does not lift the feet off this one.
            let height = height_at(top.xz()).min(height_at(top.xz() - offset));
            if offset.length() <= reach && height <= top.y {
                highest.set(highest.get().max(height));
            }
        }
        Some(highest.get()).filter(|&height| height > f32::MIN)
    }

    /// Seen from above, from the nearest part that lies between two heights to a point, if that is within `reach`.
    pub(super) fn offset_to(&self, point: Vec2, heights: Range<f32>, reach: f32) -> Option<Vec2> {
        let (distance, mut nearest) = (Cell::new(reach), None);
        let may_touch = |node: &BvhNode| {
            node.mins().y <= heights.end
                && node.maxs().y >= heights.start
                && gap(node, point) < distance.get()
        };
        for triangle in self.those(may_touch) {
            let (outline, count) = slice(triangle.corners, &heights);
            let offset = offset_from(&outline[..count], point);
            if offset.length() < distance.get() {
                distance.set(offset.length());
                nearest = Some(offset);
            }
        }
        nearest
    }

    /// Whether a closed piece holds this point: a line straight up leaves more pieces than it enters.
    pub(super) fn contains(&self, point: Vec3) -> bool {
        let overhead = self.those(|node| node.maxs().y >= point.y && gap(node, point.xz()) <= 0.0);
        let crossings = overhead
            .filter(|it| it.sealed_above < point.y)
            .filter(|it| (it.corners[0] - point).dot(it.normal) * it.normal.y >= 0.0);
        crossings.map(|it| winding(&it.corners.map(Vec3::xz), point.xz())).sum::<i32>() > 0
    }

    /// The distance along a ray to it; zero from inside.
    pub(super) fn cast_ray(&self, origin: Vec3, direction: Vec3, limit: f32) -> Option<f32> {
        if self.contains(origin) {
            return Some(0.0);
        }
        let ray = Ray::new(origin, direction);
        let hit = self.tree.cast_ray(&ray, limit, |index, nearest| {
            let [a, b, c] = self.triangles[index as usize].corners;
            shape::Triangle::new(a, b, c).cast_local_ray(&ray, nearest, false)
        });
        hit.map(|(_, distance)| distance).filter(|&distance| distance < limit)
    }

    fn those(&self, is_near: impl Fn(&BvhNode) -> bool) -> impl Iterator<Item = &Triangle> {
        self.tree.leaves(is_near).map(|index| &self.triangles[index as usize])
    }
}

/// From a box to a point, seen from above.
fn gap(node: &BvhNode, point: Vec2) -> f32 {
    point.max(node.mins().xz()).min(node.maxs().xz()).distance(point)
}

/// The outline of what lies between two heights, seen from above, and how many corners it has.
fn slice([a, b, c]: [Vec3; 3], heights: &Range<f32>) -> ([Vec2; 6], usize) {
    let (mut outline, mut count) = ([Vec2::ZERO; 6], 0);
    for (from, to) in [(a, b), (b, c), (c, a)] {
        if from.y.max(to.y) < heights.start || from.y.min(to.y) > heights.end {
            continue;
        }
        for (end, other) in [(from, to), (to, from)] {
            let excess = end.y.clamp(heights.start, heights.end) - end.y;
            let share = if excess == 0.0 { 0.0 } else { excess / (other.y - end.y) };
            outline[count] = end.xz().lerp(other.xz(), share);
            count += 1;
        }
    }
    (outline, count)
}

fn sides(outline: &[Vec2]) -> impl Iterator<Item = (Vec2, Vec2)> {
    outline.iter().copied().zip(outline.iter().copied().cycle().skip(1))
}

/// From an outline's nearest point to this one: zero inside it, and infinite if it has no corners.
fn offset_from(outline: &[Vec2], point: Vec2) -> Vec2 {
    if winding(outline, point) != 0 {
        return Vec2::ZERO;
    }
    let from_side = |(from, to): (Vec2, Vec2)| {
        let share = (point - from).dot(to - from) / from.distance_squared(to).max(1e-12);
        point - from.lerp(to, share.clamp(0.0, 1.0))
    };
    let nearest = sides(outline)
        .map(from_side)
        .min_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    nearest.unwrap_or(Vec2::INFINITY)
}

/// 1 inside the outline of a face that looks up, −1 if it looks down, and 0 outside. A point on a side that two
/// outlines share is in exactly one of them.
fn winding(outline: &[Vec2], point: Vec2) -> i32 {
    let crossing = |(from, to): (Vec2, Vec2)| {
        let (low, high, sign) = if from.y < to.y { (from, to, -1) } else { (to, from, 1) };
        let crosses =
            (low.y..high.y).contains(&point.y) && (high - low).perp_dot(point - low) > 0.0;
        if crosses { sign } else { 0 }
    };
    sides(outline).map(crossing).sum()
}
