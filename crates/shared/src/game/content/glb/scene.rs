//! A model's objects: what each is for, and where its vertices stand.

use bevy::prelude::*;
use gltf::{Node, Primitive, Semantic, Skin};

use super::{container::Container, error::BadModel};

/// glTF's front is +z, and a prop's is −z.
const ABOUT_TURN: Mat4 = Mat4::from_diagonal(Vec4::new(-1.0, 1.0, -1.0, 1.0));
const TANGLED: BadModel = BadModel::Damaged("an object is inside itself, or inside two others");

/// What an object is for, by the first word of its name.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// It collides as it looks.
    Plain,
    /// Seen and walked through.
    Decor,
    /// Seen and walked on.
    Floor,
    /// Unseen. If a model has any, its plain objects do not collide.
    Collider,
}

impl Role {
    fn of(node: &Node) -> Option<Self> {
        let word = node.name()?.split(|c: char| !c.is_alphabetic()).next()?;
        let roles = [("decor", Self::Decor), ("floor", Self::Floor), ("collider", Self::Collider)];
        roles.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, role)| role)
    }
}

pub(super) struct Object<'a> {
    pub mesh: gltf::Mesh<'a>,
    pub role: Role,
    frame: Mat4,
    skin: Option<Skin<'a>>,
}

pub(super) struct Scene<'a> {
    container: &'a Container,
    pub objects: Vec<Object<'a>>,
    /// Each node's transform, if it is in the scene.
    frames: Vec<Option<Mat4>>,
}

impl<'a> Scene<'a> {
    pub fn of(container: &'a Container) -> Result<Self, BadModel> {
        let document = &container.document;
        let scene = document.default_scene().or(document.scenes().next()).ok_or(BadModel::Empty)?;
        let mut waiting: Vec<_> = scene.nodes().map(|it| (it, ABOUT_TURN, Role::Plain)).collect();
        let (mut objects, mut frames) = (Vec::new(), vec![None; document.nodes().len()]);
        while let Some((node, outer, inherited)) = waiting.pop() {
            let frame = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
            if frames[node.index()].replace(frame).is_some() {
                return Err(TANGLED);
            }
            let role = Role::of(&node).unwrap_or(inherited);
            waiting.extend(node.children().map(|child| (child, frame, role)));
            objects.extend(node.mesh().map(|mesh| Object { mesh, role, frame, skin: node.skin() }));
        }
        Ok(Self { container, objects, frames })
    }

    /// What puts a vertex in its place. A rigged one follows its joints at rest, and not its object.
    pub fn frame(
        &self,
        object: &Object,
        primitive: &Primitive,
        vertex: usize,
    ) -> Result<Mat4, BadModel> {
        let Some(skin) = &object.skin else { return Ok(object.frame) };
        let (mut sum, mut total) = (Mat4::ZERO, 0.0);
        let sets = (0..2).map_while(|set| {
            primitive.get(&Semantic::Joints(set)).zip(primitive.get(&Semantic::Weights(set)))
        });
        for (joints, weights) in sets {
            let weights = self.container.vector(&weights, vertex)?.to_array();
            let pulls = self.container.joints(&joints, vertex)?.into_iter().zip(weights);
            for (joint, weight) in pulls.filter(|&(_, weight)| weight > 0.0) {
                sum += self.joint(skin, joint)? * weight;
                total += weight;
            }
        }
        Ok(if total > 0.0 { sum / total } else { ABOUT_TURN })
    }

    fn joint(&self, skin: &Skin, joint: usize) -> Result<Mat4, BadModel> {
        let node = self.container.document.as_json().skins[skin.index()].joints.get(joint);
        let node = node.ok_or(BadModel::Damaged("a vertex follows a joint that its skin lacks"))?;
        // With its skeleton left out of the scene, a mesh stays as it was bound.
        let Some(frame) = self.frames[node.value()] else { return Ok(ABOUT_TURN) };
        let unbind = skin.inverse_bind_matrices().map(|it| self.container.matrix(&it, joint));
        Ok(frame * unbind.transpose()?.unwrap_or(Mat4::IDENTITY))
    }
}
