//! Reads a designer's glTF file as a prop.

mod container;
mod error;
mod mosaic;
mod paint;
mod scene;
mod sources;

use std::sync::Arc;

use bevy::prelude::*;
use container::{Container, Vertex};
pub(super) use error::BadModel;
use error::{FARTHEST, MOST_SOLIDS, MOST_TRIANGLES};
use gltf::Primitive;
use mosaic::Piece;
use paint::Painter;
use scene::{Object, Role, Scene};
pub(super) use sources::Sources;

use crate::game::{
    secret::Digest,
    world::{Facet, Hull, Model, Trimesh},
};

pub(super) struct Loaded {
    pub model: Model,
    /// Those of its own that are seen.
    pub triangles: usize,
    /// Those that were added to show its textures.
    pub detail: usize,
}

pub(super) fn read(sources: &mut Sources, spare_detail: usize) -> Result<Loaded, BadModel> {
    let container = Container::open(sources)?;
    let scene = Scene::of(&container)?;
    check_size(&container, &scene)?;
    let has_colliders = scene.objects.iter().any(|object| object.role == Role::Collider);

    let mut painter = Painter::new(&container, sources);
    // For each triangle that is seen, its corners if it collides as it looks.
    let (mut pieces, mut solid, mut hulls) = (Vec::new(), Vec::new(), Vec::new());
    for object in &scene.objects {
        let mut points = Vec::new();
        for primitive in object.mesh.primitives() {
            for vertices in container.triangles(&primitive)? {
                let vertices = placed(vertices, &scene, object, &primitive)?;
                let corners = vertices.map(|it| it.position);
                points.extend(corners);
                if object.role != Role::Collider {
                    pieces.push(Piece::new(
                        solid.len(),
                        vertices,
                        painter.paint(&primitive.material())?,
                    ));
                    solid.push((object.role == Role::Plain && !has_colliders).then_some(corners));
                }
            }
        }
        if is_wrapped(object) {
            hulls.extend(Hull::around(points, object.role == Role::Floor));
        }
    }
    mosaic::refine(&mut pieces, spare_detail);

    let facets: Arc<[Facet]> = pieces.iter().filter_map(Piece::facet).collect();
    if facets.is_empty() {
        return Err(BadModel::Empty);
    }
    let corners = facets.iter().flat_map(|facet| facet.corners);
    let footprint = corners.fold(Rect::EMPTY, |area, corner| area.union_point(corner.xz()));
    let (triangles, detail) = (solid.len(), pieces.len() - solid.len());
    let digest = Digest::of(format!("{} {detail}", sources.digest()).as_bytes());
    let trimesh = trimesh(&solid, &pieces).map(Arc::new);
    Ok(Loaded { model: Model { digest, facets, hulls, trimesh, footprint }, triangles, detail })
}

fn is_wrapped(object: &Object) -> bool {
    matches!(object.role, Role::Floor | Role::Collider)
}

/// Counts before anything is built, since a small file can repeat one mesh many times.
fn check_size(container: &Container, scene: &Scene) -> Result<(), BadModel> {
    let (mut triangles, mut primitives) = (0, 0);
    for primitive in scene.objects.iter().flat_map(|object| object.mesh.primitives()) {
        triangles += container.triangle_count(&primitive)?;
        primitives += 1;
        if triangles.max(primitives) > MOST_TRIANGLES {
            return Err(BadModel::TooManyTriangles);
        }
    }
    if triangles == 0 && primitives > 0 {
        Err(BadModel::NotTriangles)
    } else if scene.objects.iter().filter(|it| is_wrapped(it)).count() > MOST_SOLIDS {
        Err(BadModel::TooManySolids)
    } else {
        Ok(())
    }
}

fn placed(
    mut vertices: [Vertex; 3],
    scene: &Scene,
    object: &Object,
    primitive: &Primitive,
) -> Result<[Vertex; 3], BadModel> {
    let mut handedness = 0.0;
    for vertex in &mut vertices {
        let frame = scene.frame(object, primitive, vertex.index)?;
        vertex.position = (frame * vertex.position.extend(1.0)).truncate();
        handedness += frame.determinant();
    }
    if handedness < 0.0 {
        vertices.reverse();
    }
    let is_near = vertices.iter().all(|it| it.position.length() <= FARTHEST);
    is_near.then_some(vertices).ok_or(BadModel::TooLarge)
}

/// A triangle collides whole, or else by the pieces that its cut-outs have left.
fn trimesh(solid: &[Option<[Vec3; 3]>], pieces: &[Piece]) -> Option<Trimesh> {
    let mut uncut = solid.to_vec();
    pieces.iter().filter(|it| it.facet().is_none()).for_each(|it| uncut[it.whole] = None);
    let remains = pieces.iter().filter(|it| solid[it.whole].is_some() && uncut[it.whole].is_none());
    let remains = remains.filter_map(|it| Some(it.facet()?.corners));
    Trimesh::new(&uncut.iter().copied().flatten().chain(remains).collect::<Vec<_>>())
}
