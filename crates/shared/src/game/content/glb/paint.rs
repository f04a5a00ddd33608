//! What a material looks like over a triangle. Each takes one flat colour, as on the island's own props.

use std::{collections::BTreeMap, io::Cursor, rc::Rc};

use bevy::math::{Affine2, Mat2, UVec2, Vec2, Vec3, Vec4, Vec4Swizzles};
use bevy_color::{ColorToComponents, LinearRgba, Srgba};
use gltf::{
    material::AlphaMode,
    texture::{Info, WrappingMode},
};
use image::{ImageReader, RgbaImage};

use super::{
    container::{Container, Vertex},
    error::{BadModel, MOST_PIXELS, excerpt},
    sources::Sources,
};

/// A triangle's texture is looked at in the square of this many places, at most.
const MOST_ROWS: u8 = 12;
/// What is blended and fainter than this is left out, and what is this near to opaque is so.
const FAINTEST: f32 = 0.08;

/// Reads each material and each picture once.
pub(super) struct Painter<'a, 'f> {
    container: &'a Container,
    sources: &'a mut Sources<'f>,
    pictures: BTreeMap<usize, Rc<RgbaImage>>,
    paints: BTreeMap<Option<usize>, Rc<Paint>>,
    pixels: u64,
}

impl<'a, 'f> Painter<'a, 'f> {
    pub fn new(container: &'a Container, sources: &'a mut Sources<'f>) -> Self {
        Self { container, sources, pictures: BTreeMap::new(), paints: BTreeMap::new(), pixels: 0 }
    }

    pub fn paint(&mut self, material: &gltf::Material) -> Result<Rc<Paint>, BadModel> {
        if let Some(known) = self.paints.get(&material.index()) {
            return Ok(known.clone());
        }
        let surface = material.pbr_metallic_roughness();
        // A texture would say which parts glow, and without it the whole would.
        let light =
            material.emissive_texture().map_or(material.emissive_factor().into(), |_| Vec3::ZERO);
        let paint = Rc::new(Paint {
            factor: surface.base_color_factor().into(),
            texture: surface.base_color_texture().map(|it| self.texture(&it)).transpose()?,
            light: fit(light),
            mode: material.alpha_mode(),
            cutoff: material.alpha_cutoff().unwrap_or(0.5),
            is_two_sided: material.double_sided(),
        });
        self.paints.insert(material.index(), paint.clone());
        Ok(paint)
    }

    fn texture(&mut self, info: &Info) -> Result<Texture, BadModel> {
        let transform = info.texture_transform().map_or(Affine2::IDENTITY, |it| {
            let (sin, cos) = libm::sincosf(it.rotation());
            let turn = Mat2::from_cols_array(&[cos, -sin, sin, cos]);
            let scale = Mat2::from_diagonal(it.scale().into());
            Affine2::from_mat2_translation(turn * scale, it.offset().into())
        });
        let (image, sampler) = (info.texture().source().index(), info.texture().sampler());
        if !self.pictures.contains_key(&image) {
            let picture = self.decode(image)?;
            self.pictures.insert(image, picture.into());
        }
        let wraps = [sampler.wrap_s(), sampler.wrap_t()];
        Ok(Texture { picture: self.pictures[&image].clone(), transform, wraps })
    }

    fn decode(&mut self, index: usize) -> Result<RgbaImage, BadModel> {
        let document = &self.container.document;
        let image = &document.as_json().images[index];
        let view = image.buffer_view.and_then(|view| document.views().nth(view.value()));
        let bytes = match (&image.uri, view) {
            (Some(uri), _) => self.sources.fetch(uri)?,
            (None, Some(view)) => self.container.bytes(&view)?.into(),
            (None, None) => return Err(BadModel::Damaged("a texture has no picture")),
        };
        let bad = || {
            let name = image.uri.as_ref().filter(|it| !it.contains(':')).or(image.name.as_ref());
            BadModel::Texture(name.map_or(index.to_string(), |it| format!("`{}`", excerpt(it))))
        };
        let reader = || ImageReader::new(Cursor::new(&*bytes)).with_guessed_format().ok();
        let size = reader().and_then(|it| it.into_dimensions().ok());
        let (width, height) =
            size.filter(|&(width, height)| width.min(height) > 0).ok_or_else(bad)?;
        self.pixels += u64::from(width) * u64::from(height);
        if self.pixels > MOST_PIXELS {
            return Err(BadModel::TooManyPixels);
        }
        Ok(reader().and_then(|it| it.decode().ok()).ok_or_else(bad)?.into_rgba8())
    }
}

struct Texture {
    picture: Rc<RgbaImage>,
    transform: Affine2,
    wraps: [WrappingMode; 2],
}

impl Texture {
    fn size(&self) -> UVec2 {
        self.picture.dimensions().into()
    }

    /// In sRGB, from 0 to 255.
    fn texel(&self, uv: Vec2) -> Vec4 {
        let uv = self.transform.transform_point2(uv);
        let wrapped = [0, 1].map(|axis| match self.wraps[axis] {
            WrappingMode::Repeat => uv[axis].rem_euclid(1.0),
            WrappingMode::MirroredRepeat => 1.0 - (uv[axis].rem_euclid(2.0) - 1.0).abs(),
            WrappingMode::ClampToEdge => uv[axis],
        });
        let at = (Vec2::from(wrapped) * self.size().as_vec2()).as_uvec2().min(self.size() - 1);
        self.picture.get_pixel(at.x, at.y).0.map(f32::from).into()
    }
}

pub(super) struct Paint {
    factor: Vec4,
    texture: Option<Texture>,
    light: Vec3,
    mode: AlphaMode,
    cutoff: f32,
    pub is_two_sided: bool,
}

/// The flat colour that one triangle takes.
#[derive(Clone, Copy)]
pub(super) struct Look {
    /// Linear.
    pub colour: Vec3,
    pub glow: f32,
    /// Zero if most of it is cut out.
    pub opacity: f32,
    /// How much its texture's colours differ, from 0 to 1. It is more if an edge of a cut-out crosses it.
    pub contrast: f32,
}

impl Paint {
    pub fn may_cut_out(&self) -> bool {
        self.mode != AlphaMode::Opaque && self.texture.is_some()
    }

    /// From one vertex to another.
    pub fn texels_between(&self, from: &Vertex, to: &Vertex) -> f32 {
        self.texture.as_ref().map_or(0.0, |it| {
            (it.transform.transform_vector2(to.uv - from.uv) * it.size().as_vec2()).length()
        })
    }

    pub fn look(&self, triangle: &[Vertex; 3]) -> Look {
        let [a, b, c] = triangle;
        let tint = self.factor * (a.colour + b.colour + c.colour) / 3.0;
        let across = [(a, b), (b, c), (c, a)].map(|(from, to)| self.texels_between(from, to));
        let rows = (Vec3::from(across).max_element().ceil() as u8).clamp(1, MOST_ROWS);
        let (mut sum, mut shown, mut least, mut most) = (Vec4::ZERO, 0.0, Vec4::MAX, Vec4::MIN);
        for place in places(rows * rows) {
            let uv = a.uv + (b.uv - a.uv) * place.x + (c.uv - a.uv) * place.y;
            let texel = self.texture.as_ref().map_or(Vec4::splat(255.0), |it| it.texel(uv));
            let opacity = self.opacity(tint.w * texel.w / 255.0);
            if opacity > 0.0 {
                let texel = texel.with_w(255.0 * opacity);
                (sum, shown, least, most) =
                    (sum + texel, shown + 1.0, least.min(texel), most.max(texel));
            }
        }
        if shown == 0.0 {
            return Look { colour: Vec3::ZERO, glow: 0.0, opacity: 0.0, contrast: 0.0 };
        }
        let (mean, share) = (sum / shown / 255.0, shown / f32::from(rows * rows));
        let colour = tint.xyz() * LinearRgba::from(Srgba::from_vec3(mean.xyz())).to_vec3();
        Look {
            colour: fit(colour).max(self.light),
            glow: self.light.max_element(),
            opacity: if share < 0.5 { 0.0 } else { mean.w },
            contrast: if share < 1.0 { 4.0 } else { (most - least).max_element() / 255.0 },
        }
    }

    fn opacity(&self, alpha: f32) -> f32 {
        match self.mode {
            AlphaMode::Mask if alpha < self.cutoff => 0.0,
            AlphaMode::Blend if alpha < FAINTEST => 0.0,
            AlphaMode::Blend if alpha < 1.0 - FAINTEST => alpha,
            _ => 1.0,
        }
    }
}

/// Places in a triangle, from its middle on, as shares of the two sides that leave its first corner. They are evenly
/// spread but in no rows, which could all fall between the lines of a pattern.
fn places(count: u8) -> impl Iterator<Item = Vec2> {
    (0..count).map(|index| {
        let place = (1.0 / 3.0 + f32::from(index) * Vec2::new(0.754_877_7, 0.569_840_3)).fract();
        if place.element_sum() < 1.0 { place } else { 1.0 - place }
    })
}

fn fit(colour: Vec3) -> Vec3 {
    if colour.is_finite() { colour.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ZERO }
}
