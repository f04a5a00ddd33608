use thiserror::Error;

use crate::game::{
    content::files::Unreadable,
    text::{NotText, printable},
};

/// In one model, with each use of a mesh counted.
pub(super) const MOST_TRIANGLES: usize = 20_000;
pub(super) const MOST_SOLIDS: usize = 64;
/// The files that a model is made of, its own included.
pub(super) const MOST_FILES: usize = 64;
/// From the model's origin, in metres.
pub(super) const FARTHEST: f32 = 100.0;
/// In all of a model's textures together.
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
    #[error(transparent)]
    NotText(#[from] NotText),
    #[error("it refers to `{uri}`: {why}")]
    Uri { uri: String, why: BadUri },
    #[error("it is made of more than {MOST_FILES} files")]
    TooManyFiles,
    #[error("it needs the extension `{0}`")]
    Extension(String),
    #[error("it has more than {MOST_TRIANGLES} triangles")]
    TooManyTriangles,
    #[error("more than {MOST_SOLIDS} of its objects are floors or colliders")]
    TooManySolids,
    #[error("it reaches more than {FARTHEST} m from its origin")]
    TooLarge,
    #[error("it has only lines or points")]
    NotTriangles,
    #[error("there is nothing in it to see")]
    Empty,
    #[error("its texture {0} is not a whole PNG or JPEG image")]
    Texture(String),
    #[error("it has more than {} megapixels of textures", MOST_PIXELS >> 20)]
    TooManyPixels,
}

#[derive(Debug, Error)]
pub enum BadUri {
    #[error("that is outside the content's folder")]
    Outside,
    #[error("an absolute path or a URL is outside the content's folder")]
    Absolute,
    #[error("there is no file {}", excerpt(.0))]
    Missing(String),
    #[error(transparent)]
    Unreadable(Unreadable),
}

impl BadUri {
    pub(super) fn of(self, uri: &str) -> BadModel {
        BadModel::Uri { uri: excerpt(uri), why: self }
    }
}

/// As much of a file's own text as suits a message.
pub(super) fn excerpt(text: &str) -> String {
    printable(&text[..text.floor_char_boundary(200)])
}

impl BadModel {
    pub fn advice(&self) -> Option<&'static str> {
        Some(match self {
            Self::NotGlb => "export it as glTF Binary, or end its name with .gltf if it is text",
            Self::Uri { why: BadUri::Missing(_), .. } => {
                "copy that file too, to where it lay beside the model"
            }
            Self::Uri { why: BadUri::Unreadable(Unreadable::TooLarge), .. }
            | Self::TooManyPixels => "scale its textures down, or simplify its meshes",
            Self::Uri { .. } => "keep a copy beside the model, and refer to it by a relative path",
            Self::Extension(_) => "export it without compression or other extensions",
            Self::TooManyTriangles | Self::Unreadable(Unreadable::TooLarge) => {
                "simplify its meshes"
            }
            Self::TooManySolids => {
                "rename them: an object with any other name collides as it looks"
            }
            Self::TooLarge => "one unit is one metre; put its foot at the origin",
            Self::NotTriangles => "export plain triangles",
            _ => return None,
        })
    }
}
