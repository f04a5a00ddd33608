use thiserror::Error;

use crate::game::content::files::Unreadable;

/// With each use of a mesh counted.
pub(super) const MOST_TRIANGLES: usize = 20_000;
pub(super) const MOST_SOLIDS: usize = 64;
/// From the model's origin, in metres.
pub(super) const FARTHEST: f32 = 100.0;
/// Of all its textures together.
pub(super) const MOST_PIXELS: u64 = 4 << 20;

#[derive(Debug, Error)]
pub enum BadModel {
    #[error(transparent)]
    Unreadable(Unreadable),
    #[error("it is not a binary glTF file")]
    NotGlb,
    #[error("it is not valid glTF: {0}")]
    Invalid(#[from] gltf::Error),
    #[error("it is damaged: {0}")]
    Damaged(&'static str),
    #[error("it refers to another file, `{0}`")]
    External(String),
    #[error("it needs the extension `{0}`")]
    Extension(String),
    #[error("it has more than {MOST_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("more than {MOST_SOLIDS} of its objects collide")]
    TooManySolids,
    #[error("it reaches more than {FARTHEST} m from its origin")]
    TooLarge,
    #[error("it has lines, points or strips")]
    NotTriangles,
    #[error("there is nothing in it to see")]
    Empty,
    #[error("it has a texture that is no PNG, or more than {} megapixels of them", MOST_PIXELS >> 20)]
    Texture,
}

impl BadModel {
    pub fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Self::NotGlb | Self::External(_) => {
                "export it as glTF Binary, with its textures inside"
            }
            Self::Extension(_) => "export it without compression or other extensions",
            Self::TooManyTriangles | Self::Unreadable(Unreadable::TooLarge) => {
                "simplify its meshes"
            }
            Self::TooManySolids => {
                "join some, or add a few simple ones whose names begin with `collider`"
            }
            Self::TooLarge => "one unit is one metre; put its foot at the origin",
            Self::NotTriangles => "export plain triangles, without loose edges or points",
            _ => return None,
        })
    }
}
