//! A file's structure and its vertices. The gltf crate panics on several kinds of damage, so those are
//! ruled out before it reads anything.

use bevy::prelude::*;
use gltf::{
    Accessor, Document, Gltf, Primitive, Semantic,
    accessor::{DataType, Dimensions, Item, Iter},
    buffer::View,
};

use super::error::BadModel;

const HEADER_BYTES: u32 = 12;
const OUT_OF_BOUNDS: BadModel = BadModel::Damaged("it points outside its own data");
const WRONG_TYPE: BadModel =
    BadModel::Damaged("its vertices are of a type that glTF does not allow");

pub(super) struct Container {
    pub document: Document,
    data: Vec<u8>,
}

#[derive(Clone, Copy)]
pub(super) struct Vertex {
    pub position: Vec3,
    pub colour: Vec3,
    /// In the base colour's texture.
    pub uv: Vec2,
}

impl Container {
    pub fn open(bytes: &[u8]) -> Result<Self, BadModel> {
        let is_glb = matches!(bytes.as_chunks().0, [magic, _, length, ..]
            if magic == b"glTF" && u32::from_le_bytes(*length) >= HEADER_BYTES);
        if !is_glb {
            return Err(BadModel::NotGlb);
        }
        let Gltf { document, blob } = Gltf::from_slice_without_validation(bytes)?;
        let json = document.into_json();
        let mut uris =
            (json.buffers.iter().map(|it| &it.uri)).chain(json.images.iter().map(|it| &it.uri));
        if let Some(uri) = uris.find_map(Option::as_ref) {
            let is_embedded = uri.starts_with("data:");
            return Err(if is_embedded {
                BadModel::NotGlb
            } else {
                BadModel::External(uri.clone())
            });
        }
        if let Some(extension) = json.extensions_required.first() {
            return Err(BadModel::Extension(extension.clone()));
        }
        let primitives = json.meshes.iter().flat_map(|mesh| &mesh.primitives);
        if primitives
            .flat_map(|it| it.attributes.values())
            .any(|it| it.value() >= json.accessors.len())
        {
            return Err(OUT_OF_BOUNDS);
        }
        if json.images.iter().any(|image| image.buffer_view.is_none() || image.mime_type.is_none())
        {
            return Err(BadModel::Damaged("a texture has no picture"));
        }
        Ok(Self { document: Document::from_json(json)?, data: blob.unwrap_or_default() })
    }

    pub fn bytes(&self, view: &View) -> Result<&[u8], BadModel> {
        let from_start = self.data.get(view.offset()..);
        from_start.and_then(|rest| rest.get(..view.length())).ok_or(OUT_OF_BOUNDS)
    }

    /// Three for each triangle.
    pub fn corners(&self, primitive: &Primitive) -> Result<usize, BadModel> {
        let accessor = primitive.indices().or(primitive.get(&Semantic::Positions));
        Ok(self.checked(accessor.ok_or(WRONG_TYPE)?)?.count())
    }

    /// Three for each triangle. Only those are looked up, since many primitives may share a long list.
    pub fn vertices(&self, primitive: &Primitive) -> Result<Vec<Vertex>, BadModel> {
        let indices: Vec<usize> =
            match primitive.indices().map(|it| self.checked(it)).transpose()? {
                None => (0..self.corners(primitive)?).collect(),
                Some(it) => match (it.dimensions(), it.data_type()) {
                    (Dimensions::Scalar, DataType::U8) => {
                        self.items::<u8>(&it)?.map(usize::from).collect()
                    }
                    (Dimensions::Scalar, DataType::U16) => {
                        self.items::<u16>(&it)?.map(usize::from).collect()
                    }
                    (Dimensions::Scalar, DataType::U32) => {
                        self.items::<u32>(&it)?.map(|it| it as usize).collect()
                    }
                    _ => return Err(WRONG_TYPE),
                },
            };
        let texture = primitive.material().pbr_metallic_roughness().base_color_texture();
        let attribute = |semantic| primitive.get(&semantic).map(|it| self.checked(it)).transpose();
        let (positions, colours) =
            (attribute(Semantic::Positions)?, attribute(Semantic::Colors(0))?);
        let uvs = texture.map_or(Ok(None), |it| attribute(Semantic::TexCoords(it.tex_coord())))?;
        let vertex = |index| {
            let at =
                |it: &Option<Accessor>| it.as_ref().map(|it| self.vector(it, index)).transpose();
            Ok(Vertex {
                position: at(&positions)?.ok_or(WRONG_TYPE)?,
                colour: at(&colours)?.unwrap_or(Vec3::ONE),
                uv: at(&uvs)?.unwrap_or_default().truncate(),
            })
        };
        indices.into_iter().map(vertex).collect()
    }

    /// The accessor, if all its elements lie within the file.
    fn checked<'a>(&self, accessor: Accessor<'a>) -> Result<Accessor<'a>, BadModel> {
        let view = accessor.view().filter(|_| accessor.sparse().is_none()).ok_or(WRONG_TYPE)?;
        let stride = view.stride().unwrap_or(accessor.size());
        let last = accessor.count().checked_sub(1).and_then(|last| last.checked_mul(stride));
        let end =
            last.and_then(|last| last.checked_add(accessor.offset())?.checked_add(accessor.size()));
        let length = self.bytes(&view)?.len();
        let fits = stride >= accessor.size() && end.is_some_and(|end| end <= length);
        fits.then_some(accessor).ok_or(OUT_OF_BOUNDS)
    }

    fn items<T: Item>(&self, accessor: &Accessor) -> Result<Iter<'_, T>, BadModel> {
        Iter::new(accessor.clone(), |_| Some(&self.data)).ok_or(OUT_OF_BOUNDS)
    }

    /// One element's first three numbers, with whole ones scaled to run from 0 to 1.
    fn vector(&self, accessor: &Accessor, index: usize) -> Result<Vec3, BadModel> {
        match accessor.data_type() {
            _ if index >= accessor.count() => Err(OUT_OF_BOUNDS),
            DataType::F32 => self.element(accessor, index, |it: f32| it),
            DataType::U16 => self.element(accessor, index, |it: u16| f32::from(it) / 65_535.0),
            DataType::U8 => self.element(accessor, index, |it: u8| f32::from(it) / 255.0),
            _ => Err(WRONG_TYPE),
        }
    }

    fn element<T: Item + Copy>(
        &self,
        accessor: &Accessor,
        index: usize,
        number: fn(T) -> f32,
    ) -> Result<Vec3, BadModel> {
        let numbers = match accessor.dimensions() {
            Dimensions::Vec2 => self.items(accessor)?.nth(index).map(|[x, y]: [T; 2]| [x, y, y]),
            Dimensions::Vec3 => self.items(accessor)?.nth(index),
            Dimensions::Vec4 => {
                self.items(accessor)?.nth(index).map(|[x, y, z, _]: [T; 4]| [x, y, z])
            }
            _ => return Err(WRONG_TYPE),
        };
        Ok(numbers.ok_or(OUT_OF_BOUNDS)?.map(number).into())
    }
}
