//! Skeletons, and the meshes that are bound to them.

use bevy::{
    ecs::system::SystemParam,
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    prelude::*,
};

use crate::game::sculpt::Sculpt;

/// What a bone is for, which is all that the animations know of it. A side is −1 on the left and
/// 1 on the right.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Limb {
    Hips,
    /// Hips that hover.
    Core,
    Chest,
    Head,
    Arm(f32),
    Forearm(f32),
    Thigh(f32),
    Shin(f32),
    Foot,
    Staff,
    Cloak,
    Hat,
    Crown,
    Amulet,
    Tail,
    /// Circles its parent.
    Halo,
}

pub(super) struct Bone {
    pub limb: Limb,
    pub parent: Option<usize>,
    /// From its parent, at rest.
    pub offset: Vec3,
}

pub(super) struct Rig {
    pub bones: Vec<Bone>,
    mesh: Handle<Mesh>,
    bind_poses: Handle<SkinnedMeshInverseBindposes>,
}

impl Rig {
    pub fn skin(&self, joints: Vec<Entity>) -> impl Bundle {
        (
            Mesh3d(self.mesh.clone()),
            SkinnedMesh { inverse_bindposes: self.bind_poses.clone(), joints },
        )
    }
}

#[derive(SystemParam)]
pub(super) struct RigAssets<'w> {
    meshes: ResMut<'w, Assets<Mesh>>,
    bind_poses: ResMut<'w, Assets<SkinnedMeshInverseBindposes>>,
}

/// Sculpts a body bone by bone, all in the model's own space.
pub(super) struct Rigger {
    sculpt: Sculpt,
    bones: Vec<Bone>,
    pivots: Vec<Vec3>,
}

impl Rigger {
    pub fn new() -> Self {
        Self { sculpt: Sculpt::new(5), bones: Vec::new(), pivots: Vec::new() }
    }

    pub fn finish(self, stores: &mut RigAssets) -> Rig {
        let Self { sculpt, bones, pivots } = self;
        let bind_poses: Vec<_> =
            pivots.into_iter().map(|pivot| Mat4::from_translation(-pivot)).collect();
        let mesh =
            sculpt.into_skinned_mesh().map(|mesh| stores.meshes.add(mesh)).unwrap_or_default();
        Rig { bones, mesh, bind_poses: stores.bind_poses.add(bind_poses) }
    }

    /// Adds a bone and the flesh that moves with it. Returns its index, for its children.
    pub fn bone(
        &mut self,
        parent: impl Into<Option<usize>>,
        limb: Limb,
        pivot: [f32; 3],
        flesh: impl FnOnce(&mut Sculpt),
    ) -> usize {
        let (index, parent, pivot) = (self.bones.len(), parent.into(), Vec3::from(pivot));
        self.bones.push(Bone {
            limb,
            parent,
            offset: pivot - parent.map_or(Vec3::ZERO, |parent| self.pivots[parent]),
        });
        self.pivots.push(pivot);
        self.sculpt.bone = index as u16;
        flesh(&mut self.sculpt);
        index
    }
}
