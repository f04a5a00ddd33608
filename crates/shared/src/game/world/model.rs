//! A prop that a designer has modelled.

use std::sync::Arc;

use bevy::prelude::*;
use serde::{Serialize, Serializer};

use super::{solid::Hull, trimesh::Trimesh};
use crate::game::secret::Digest;

/// A place in [`Landscape::models`](super::Landscape::models).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct ModelIndex(pub u16);

/// Like any prop, it has its foot at the origin and its front towards −z.
#[derive(Clone, Debug)]
pub struct Model {
    /// One digest of its file and of those that it draws on.
    pub digest: Digest,
    pub facets: Arc<[Facet]>,
    /// The objects that are named as floors or colliders.
    pub hulls: Vec<Hull>,
    /// The objects that collide as they look.
    pub trimesh: Option<Arc<Trimesh>>,
    /// A rectangle that holds it, seen from above.
    pub footprint: Rect,
}

#[derive(Clone, Copy, Debug)]
pub struct Facet {
    /// Anticlockwise, as seen from outside.
    pub corners: [Vec3; 3],
    /// Linear.
    pub colour: Vec3,
    /// From 0 to 1.
    pub glow: f32,
    /// From 0 to 1.
    pub opacity: f32,
    pub is_two_sided: bool,
}

/// Its digest stands for it in a landscape's fingerprint.
impl Serialize for Model {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.digest.serialize(serializer)
    }
}
