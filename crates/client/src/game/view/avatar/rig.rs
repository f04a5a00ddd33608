//! Skeletons, and the meshes that are bound to them.

use bevy::{
    mesh::skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    platform::collections::HashMap,
    prelude::*,
};
use farstep_shared::game::catalogue::MonsterModel;

use super::{Look, beasts, people};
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

/// Sculpts a body bone by bone, all in the model's own space.
pub(super) struct Rigger {
    sculpt: Sculpt,
    bones: Vec<Bone>,
    pivots: Vec<Vec3>,
}

impl Rigger {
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

#[derive(Resource)]
pub(super) struct Rigs(HashMap<Look, Rig>);

impl Rigs {
    pub fn get(&self, look: Look) -> &Rig {
        &self.0[&look]
    }
}

impl FromWorld for Rigs {
    fn from_world(world: &mut World) -> Self {
        use MonsterModel::*;
        let people =
            (0..people::ROBES.len()).flat_map(|robe| [Look::Mage(robe), Look::Villager(robe)]);
        let looks = people.chain([Wisp, Boar, Wolf, Crab, Imp, Wraith].map(Look::Monster));
        let build = |look| {
            let mut rigger =
                Rigger { sculpt: Sculpt::new(5), bones: Vec::new(), pivots: Vec::new() };
            match look {
                Look::Mage(robe) => people::person(&mut rigger, people::ROBES[robe], true),
                Look::Villager(robe) => people::person(&mut rigger, people::ROBES[robe], false),
                Look::Monster(Wisp) => beasts::wisp(&mut rigger),
                Look::Monster(Boar) => beasts::boar(&mut rigger),
                Look::Monster(Wolf) => beasts::wolf(&mut rigger),
                Look::Monster(Crab) => beasts::crab(&mut rigger),
                Look::Monster(Imp) => beasts::imp(&mut rigger),
                Look::Monster(Wraith) => beasts::wraith(&mut rigger),
            }
            let Rigger { sculpt, bones, pivots } = rigger;
            let bind_poses: Vec<_> =
                pivots.into_iter().map(|pivot| Mat4::from_translation(-pivot)).collect();
            let mesh =
                sculpt.into_skinned_mesh().map(|mesh| world.add_asset(mesh)).unwrap_or_default();
            (look, Rig { bones, mesh, bind_poses: world.add_asset(bind_poses) })
        };
        Self(looks.map(build).collect())
    }
}
