//! Casts rays at the triangles of models, as they were last drawn.

use bevy::{
    camera::primitives::Aabb,
    ecs::system::SystemParam,
    math::{
        Affine3A,
        bounding::{Aabb3d, RayCast3d},
    },
    mesh::{
        VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

/// Where a ray passes through a triangle.
pub struct RayHit {
    pub distance: f32,
    /// Only fronts are drawn.
    pub is_front: bool,
}

#[derive(SystemParam)]
pub struct ModelRayCast<'w, 's> {
    meshes: Res<'w, Assets<Mesh>>,
    bind_poses: Res<'w, Assets<SkinnedMeshInverseBindposes>>,
    models: Query<
        'w,
        's,
        (&'static Mesh3d, &'static Aabb, &'static GlobalTransform, Option<&'static SkinnedMesh>),
    >,
    bones: Query<'w, 's, &'static GlobalTransform>,
}

impl ModelRayCast<'_, '_> {
    /// Every hit within `reach`, in no order. The terrain has none, since only the GPU has its triangles.
    pub fn hits(&self, model: Entity, ray: Ray3d, reach: f32) -> Vec<RayHit> {
        self.try_hits(model, ray, reach).unwrap_or_default()
    }

    fn try_hits(&self, model: Entity, ray: Ray3d, reach: f32) -> Option<Vec<RayHit>> {
        let (mesh, bounds, at, skin) = self.models.get(model).ok()?;
        let own = LocalRay::new(ray, at.affine());
        if !own.meets(bounds, reach) {
            return None;
        }
        let mesh = self.meshes.get(mesh)?;
        let corners = mesh.try_attribute(Mesh::ATTRIBUTE_POSITION).ok()?.as_float3()?;
        let by_bone = skin.and_then(|skin| self.rays_by_bone(skin, ray)).unwrap_or_default();
        let joints = match mesh.try_attribute(Mesh::ATTRIBUTE_JOINT_INDEX) {
            Ok(VertexAttributeValues::Uint16x4(joints)) => joints.as_slice(),
            _ => &[],
        };
        let hits = corners.as_chunks::<3>().0.iter().enumerate().filter_map(|(index, triangle)| {
            // A sculpted triangle moves with one bone.
            let bone = joints.get(3 * index).and_then(|joint| by_bone.get(usize::from(joint[0])));
            bone.unwrap_or(&own).hit(triangle.map(Vec3::from))
        });
        Some(hits.filter(|hit| hit.distance <= reach).collect())
    }

    fn rays_by_bone(&self, skin: &SkinnedMesh, ray: Ray3d) -> Option<Vec<LocalRay>> {
        let poses = self.bind_poses.get(&skin.inverse_bindposes)?;
        let bones = self.bones.iter_many(&skin.joints).zip(poses.iter());
        let moved = bones.map(|(bone, pose)| bone.affine() * Affine3A::from_mat4(*pose));
        Some(moved.map(|to_world| LocalRay::new(ray, to_world)).collect())
    }
}

/// A ray in a model's own space. Distances along it are still the world's.
struct LocalRay {
    origin: Vec3,
    per_metre: Vec3,
}

impl LocalRay {
    fn new(ray: Ray3d, to_world: Affine3A) -> Self {
        let to_local = to_world.inverse();
        Self {
            origin: to_local.transform_point3(ray.origin),
            per_metre: to_local.transform_vector3(*ray.direction),
        }
    }

    fn meets(&self, bounds: &Aabb, reach: f32) -> bool {
        let Ok((direction, scale)) = Dir3::new_and_length(self.per_metre) else { return false };
        RayCast3d::new(self.origin, direction, reach * scale)
            .aabb_intersection_at(&Aabb3d::new(bounds.center, bounds.half_extents))
            .is_some()
    }

    /// By Möller and Trumbore's method.
    fn hit(&self, [a, b, c]: [Vec3; 3]) -> Option<RayHit> {
        let (side, other_side, offset) = (b - a, c - a, self.origin - a);
        let (p, q) = (self.per_metre.cross(other_side), offset.cross(side));
        let determinant = side.dot(p);
        let [u, v, distance] =
            [offset.dot(p), self.per_metre.dot(q), other_side.dot(q)].map(|it| it / determinant);
        (u >= 0.0 && v >= 0.0 && u + v <= 1.0 && distance >= 0.0)
            .then_some(RayHit { distance, is_front: determinant > 0.0 })
    }
}
