//! A file's structure and its vertices. The gltf crate panics on several kinds of damage, so those are
//! ruled out before it reads anything.

use std::rc::Rc;

use bevy::prelude::*;
use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic,
    accessor::{DataType, Dimensions, Item, Iter},
    buffer::View,
    mesh::Mode,
};

use super::{
    error::{BadModel, excerpt},
    sources::Sources,
};
use crate::game::{content::folders::has_extension, text};

const HEADER_BYTES: u32 = 12;
const OUT_OF_BOUNDS: BadModel = BadModel::Damaged("it points outside its own data");
const WRONG_TYPE: BadModel =
    BadModel::Damaged("its vertices are of a type that glTF does not allow");

pub(super) struct Container {
    pub document: Document,
    buffers: Vec<Rc<[u8]>>,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    /// In its primitive's attributes.
    pub index: usize,
    pub position: Vec3,
    pub colour: Vec4,
    /// In the base colour's texture.
    pub uv: Vec2,
}

impl Container {
    pub fn open(sources: &mut Sources) -> Result<Self, BadModel> {
        let bytes = sources.own()?;
        let is_glb = matches!(bytes.as_chunks().0, [magic, _, length, ..]
            if magic == b"glTF" && u32::from_le_bytes(*length) >= HEADER_BYTES);
        let (mut json, blob) = if is_glb {
            let Gltf { document, blob } = Gltf::from_slice_without_validation(&bytes)?;
            (document.into_json(), blob)
        } else if has_extension(sources.model, "gltf") {
            (serde_json::from_str(&text::decode(&bytes)?).map_err(gltf::Error::Deserialize)?, None)
        } else {
            return Err(BadModel::NotGlb);
        };
        let uris =
            (json.buffers.iter().map(|it| &it.uri)).chain(json.images.iter().map(|it| &it.uri));
        uris.flatten().try_for_each(|uri| sources.check(uri))?;
        if let Some(extension) = json.extensions_required.drain(..).find(|it| !is_met(it)) {
            return Err(BadModel::Extension(excerpt(&extension)));
        }
        let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
        if primitives
            .flat_map(|it| it.attributes.values())
            .any(|it| it.value() >= json.accessors.len())
        {
            return Err(OUT_OF_BOUNDS);
        }
        let blob: Rc<[u8]> = blob.unwrap_or_default().into();
        let buffers = json.buffers.iter().map(|buffer| match &buffer.uri {
            Some(uri) => sources.fetch(uri),
            None => Ok(blob.clone()),
        });
        let buffers = buffers.collect::<Result<_, _>>()?;
        Ok(Self { document: Document::from_json(json)?, buffers })
    }

    pub fn bytes(&self, view: &View) -> Result<&[u8], BadModel> {
        let from_start = self.buffers[view.buffer().index()].get(view.offset()..);
        from_start.and_then(|rest| rest.get(..view.length())).ok_or(OUT_OF_BOUNDS)
    }

    /// Lines and points have none.
    pub fn triangle_count(&self, primitive: &Primitive) -> Result<usize, BadModel> {
        let accessor = primitive.indices().or(primitive.get(&Semantic::Positions));
        let accessor = accessor.ok_or(WRONG_TYPE)?;
        self.check(&accessor)?;
        let corners = accessor.count();
        Ok(match primitive.mode() {
            Mode::Triangles => corners / 3,
            Mode::TriangleStrip | Mode::TriangleFan => corners.saturating_sub(2),
            Mode::Points | Mode::Lines | Mode::LineLoop | Mode::LineStrip => 0,
        })
    }

    /// Only their own vertices are looked up, since many primitives may share a long list.
    pub fn triangles(&self, primitive: &Primitive) -> Result<Vec<[Vertex; 3]>, BadModel> {
        let texture = primitive.material().pbr_metallic_roughness().base_color_texture();
        let set = texture.map(|it| {
            it.texture_transform().and_then(|it| it.tex_coord()).unwrap_or(it.tex_coord())
        });
        let (indices, positions) = (primitive.indices(), primitive.get(&Semantic::Positions));
        let colours = primitive.get(&Semantic::Colors(0));
        let uvs = set.and_then(|set| primitive.get(&Semantic::TexCoords(set)));
        let vertex = |corner| {
            let index = indices.as_ref().map_or(Ok(corner), |it| self.index(it, corner))?;
            let at =
                |it: &Option<Accessor>| it.as_ref().map(|it| self.vector(it, index)).transpose();
            Ok::<_, BadModel>(Vertex {
                index,
                position: at(&positions)?.ok_or(WRONG_TYPE)?.xyz(),
                colour: at(&colours)?.unwrap_or(Vec4::ONE),
                uv: at(&uvs)?.unwrap_or_default().xy(),
            })
        };
        let triangle = |n: usize| {
            let [a, b, c] = match primitive.mode() {
                Mode::TriangleStrip => [n, n + 1 + n % 2, n + 2 - n % 2],
                Mode::TriangleFan => [n + 1, n + 2, 0],
                _ => [3 * n, 3 * n + 1, 3 * n + 2],
            };
            Ok([vertex(a)?, vertex(b)?, vertex(c)?])
        };
        (0..self.triangle_count(primitive)?).map(triangle).collect()
    }

    /// That all its elements lie within the file.
    fn check(&self, accessor: &Accessor) -> Result<(), BadModel> {
        let view = accessor.view().filter(|_| accessor.sparse().is_none()).ok_or(WRONG_TYPE)?;
        let stride = view.stride().unwrap_or(accessor.size());
        let last = accessor.count().checked_sub(1).and_then(|last| last.checked_mul(stride));
        let end =
            last.and_then(|last| last.checked_add(accessor.offset())?.checked_add(accessor.size()));
        let length = self.bytes(&view)?.len();
        let fits = stride >= accessor.size() && end.is_some_and(|end| end <= length);
        fits.then_some(()).ok_or(OUT_OF_BOUNDS)
    }

    /// `T` is of the accessor's type.
    fn item<T: Item>(&self, accessor: &Accessor, index: usize) -> Result<T, BadModel> {
        self.check(accessor)?;
        let items = Iter::new(accessor.clone(), |buffer| Some(&*self.buffers[buffer.index()]));
        items
            .filter(|_| index < accessor.count())
            .and_then(|mut it| it.nth(index))
            .ok_or(OUT_OF_BOUNDS)
    }

    fn index(&self, accessor: &Accessor, corner: usize) -> Result<usize, BadModel> {
        match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Scalar, DataType::U8) => {
                self.item::<u8>(accessor, corner).map(usize::from)
            }
            (Dimensions::Scalar, DataType::U16) => {
                self.item::<u16>(accessor, corner).map(usize::from)
            }
            (Dimensions::Scalar, DataType::U32) => {
                self.item(accessor, corner).map(|it: u32| it as usize)
            }
            _ => Err(WRONG_TYPE),
        }
    }

    /// One element, with whole numbers scaled to run from 0 to 1.
    pub fn vector(&self, accessor: &Accessor, index: usize) -> Result<Vec4, BadModel> {
        match accessor.data_type() {
            DataType::F32 => self.element(accessor, index, |it: f32| it),
            DataType::U16 => self.element(accessor, index, |it: u16| f32::from(it) / 65_535.0),
            DataType::U8 => self.element(accessor, index, |it: u8| f32::from(it) / 255.0),
            _ => Err(WRONG_TYPE),
        }
    }

    /// The places in its skin of the joints that move a vertex.
    pub fn joints(&self, accessor: &Accessor, index: usize) -> Result<[usize; 4], BadModel> {
        match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Vec4, DataType::U8) => {
                Ok(self.item::<[u8; 4]>(accessor, index)?.map(usize::from))
            }
            (Dimensions::Vec4, DataType::U16) => {
                Ok(self.item::<[u16; 4]>(accessor, index)?.map(usize::from))
            }
            _ => Err(WRONG_TYPE),
        }
    }

    pub fn matrix(&self, accessor: &Accessor, index: usize) -> Result<Mat4, BadModel> {
        match (accessor.dimensions(), accessor.data_type()) {
            (Dimensions::Mat4, DataType::F32) => {
                Ok(Mat4::from_cols_array_2d(&self.item(accessor, index)?))
            }
            _ => Err(WRONG_TYPE),
        }
    }

    /// The numbers that it lacks are 1.
    fn element<T: Item + Copy>(
        &self,
        accessor: &Accessor,
        index: usize,
        number: fn(T) -> f32,
    ) -> Result<Vec4, BadModel> {
        Ok(match accessor.dimensions() {
            Dimensions::Vec2 => Vec2::from(self.item::<[T; 2]>(accessor, index)?.map(number))
                .extend(1.0)
                .extend(1.0),
            Dimensions::Vec3 => {
                Vec3::from(self.item::<[T; 3]>(accessor, index)?.map(number)).extend(1.0)
            }
            Dimensions::Vec4 => self.item::<[T; 4]>(accessor, index)?.map(number).into(),
            _ => return Err(WRONG_TYPE),
        })
    }
}

/// Whether a model that requires this extension can be shown. Lights and finishes make no difference to flat paint.
fn is_met(extension: &str) -> bool {
    ["KHR_texture_transform", "KHR_lights_punctual"].contains(&extension)
        || extension.strip_prefix("KHR_materials_").is_some_and(|it| it != "pbrSpecularGlossiness")
}
