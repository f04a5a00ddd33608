//! Reads a designer's binary glTF file as a prop.

mod container;
mod error;
mod paint;

use std::f32::consts::PI;

use bevy::prelude::*;
use gltf::{Node, Primitive, mesh::Mode};

use crate::game::{
    secret::Digest,
    world::{Facet, Hull, Model},
};
use container::Container;
pub(super) use error::BadModel;
use error::{FARTHEST, MOST_SOLIDS, MOST_TRIANGLES};
use paint::Painter;

/// What an object is for, by the first word of its name.
#[derive(Clone, Copy, PartialEq)]
enum Role {
    Wall,
    /// Seen and walked through.
    Decor,
    /// Seen and walked on.
    Floor,
    /// Unseen. If a model has any, its walls do not collide.
    Collider,
}

impl Role {
    fn of(node: &Node) -> Option<Self> {
        let word = node.name()?.split(|c: char| !c.is_alphabetic()).next()?;
        let roles = [("decor", Self::Decor), ("floor", Self::Floor), ("collider", Self::Collider)];
        roles.into_iter().find(|(name, _)| word.eq_ignore_ascii_case(name)).map(|(_, role)| role)
    }
}

struct Object<'a> {
    mesh: gltf::Mesh<'a>,
    frame: Mat4,
    role: Role,
}

pub(super) fn read(bytes: &[u8]) -> Result<Model, BadModel> {
    let container = Container::open(bytes)?;
    let objects = objects(&container.document)?;
    // Counted before any is built, since a small file can repeat one mesh many times.
    let mut triangles = 0;
    for primitive in objects.iter().flat_map(|object| object.mesh.primitives()) {
        triangles += container.corners(&primitive)?.div_ceil(3);
        if triangles > MOST_TRIANGLES {
            return Err(BadModel::TooManyTriangles);
        }
    }
    let has_colliders = objects.iter().any(|object| object.role == Role::Collider);
    let collides = |role| role != Role::Decor && (role != Role::Wall || !has_colliders);
    if objects.iter().filter(|object| collides(object.role)).count() > MOST_SOLIDS {
        return Err(BadModel::TooManySolids);
    }

    let (mut painter, mut facets, mut hulls) = (Painter::new(&container), Vec::new(), Vec::new());
    for Object { mesh, frame, role } in objects {
        let mut own = Vec::new();
        for primitive in mesh.primitives() {
            own.extend(facets_of(&container, &primitive, frame, &mut painter)?);
        }
        if collides(role) {
            hulls.extend(Hull::around(own.iter().flat_map(|it| it.corners), role == Role::Floor));
        }
        if role != Role::Collider {
            facets.append(&mut own);
        }
    }
    if facets.is_empty() {
        return Err(BadModel::Empty);
    }
    let corners = facets.iter().flat_map(|facet| facet.corners);
    let footprint = corners.fold(Rect::EMPTY, |area, corner| area.union_point(corner.xz()));
    Ok(Model { digest: Digest::of(bytes), facets: facets.into(), hulls, footprint })
}

fn objects(document: &gltf::Document) -> Result<Vec<Object<'_>>, BadModel> {
    let scene = document.default_scene().or(document.scenes().next()).ok_or(BadModel::Empty)?;
    // glTF's front is +z, and a prop's is −z.
    let about_turn = Mat4::from_rotation_y(PI);
    let mut waiting: Vec<_> = scene.nodes().map(|node| (node, about_turn, Role::Wall)).collect();
    let (mut objects, mut seen) = (Vec::new(), vec![false; document.nodes().len()]);
    while let Some((node, outer, inherited)) = waiting.pop() {
        if std::mem::replace(&mut seen[node.index()], true) {
            return Err(BadModel::Damaged("an object is inside itself, or inside two others"));
        }
        let frame = outer * Mat4::from_cols_array_2d(&node.transform().matrix());
        let role = Role::of(&node).unwrap_or(inherited);
        waiting.extend(node.children().map(|child| (child, frame, role)));
        objects.extend(node.mesh().map(|mesh| Object { mesh, frame, role }));
    }
    Ok(objects)
}

fn facets_of(
    container: &Container,
    primitive: &Primitive,
    frame: Mat4,
    painter: &mut Painter,
) -> Result<Vec<Facet>, BadModel> {
    if primitive.mode() != Mode::Triangles {
        return Err(BadModel::NotTriangles);
    }
    let vertices = container.vertices(primitive)?;
    let (triangles, _) = vertices.as_chunks::<3>();
    let facet = |triangle: &[_; 3]| {
        let mut corners = triangle.map(|it: container::Vertex| frame.transform_point3(it.position));
        if !corners.iter().all(|corner| corner.length() <= FARTHEST) {
            return Err(BadModel::TooLarge);
        }
        if frame.determinant() < 0.0 {
            corners.reverse();
        }
        let (material, is_two_sided) = (primitive.material(), primitive.material().double_sided());
        let (colour, glow) = painter.paint(&material, triangle)?;
        Ok(Facet { corners, colour, glow, is_two_sided })
    };
    triangles.iter().map(facet).collect()
}
