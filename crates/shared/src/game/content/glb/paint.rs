//! One flat colour for each triangle, as the island's own props have.

use std::{
    collections::{BTreeMap, btree_map::Entry},
    io::Cursor,
};

use bevy::math::{UVec2, Vec2, Vec3, Vec4};
use bevy_color::{ColorToComponents, LinearRgba, Srgba};
use gltf::image::Source;
use image::{ImageFormat, ImageReader, RgbImage};

use super::{
    container::{Container, Vertex},
    error::{BadModel, MOST_PIXELS},
};

pub(super) struct Painter<'a> {
    container: &'a Container,
    pictures: BTreeMap<usize, RgbImage>,
    pixels: u64,
}

impl<'a> Painter<'a> {
    pub fn new(container: &'a Container) -> Self {
        Self { container, pictures: BTreeMap::new(), pixels: 0 }
    }

    /// The linear colour at a triangle's middle, and how much it glows.
    pub fn paint(
        &mut self,
        material: &gltf::Material,
        triangle: &[Vertex; 3],
    ) -> Result<(Vec3, f32), BadModel> {
        let surface = material.pbr_metallic_roughness();
        let mut colour = Vec4::from(surface.base_color_factor()).truncate()
            * triangle.iter().map(|it| it.colour).sum::<Vec3>()
            / 3.0;
        if let Some(texture) = surface.base_color_texture() {
            let picture = self.picture(&texture.texture().source())?;
            let size = UVec2::from(picture.dimensions());
            let uv = (triangle.iter().map(|it| it.uv).sum::<Vec2>() / 3.0).fract_gl();
            let at = (uv * size.as_vec2()).as_uvec2().min(size - 1);
            let [red, green, blue] = picture.get_pixel(at.x, at.y).0;
            colour *= LinearRgba::from(Srgba::rgb_u8(red, green, blue)).to_vec3();
        }
        // A texture would say which parts glow, and without it the whole would.
        let light =
            material.emissive_texture().map_or(material.emissive_factor().into(), |_| Vec3::ZERO);
        let fit =
            |it: Vec3| if it.is_finite() { it.clamp(Vec3::ZERO, Vec3::ONE) } else { Vec3::ZERO };
        Ok((fit(colour).max(fit(light)), fit(light).max_element()))
    }

    fn picture(&mut self, image: &gltf::Image) -> Result<&RgbImage, BadModel> {
        let slot = match self.pictures.entry(image.index()) {
            Entry::Occupied(known) => return Ok(known.into_mut()),
            Entry::Vacant(slot) => slot,
        };
        let Source::View { view, .. } = image.source() else { return Err(BadModel::Texture) };
        let bytes = self.container.bytes(&view)?;
        let reader = || ImageReader::with_format(Cursor::new(bytes), ImageFormat::Png);
        let (width, height) = reader().into_dimensions().map_err(|_| BadModel::Texture)?;
        self.pixels += u64::from(width) * u64::from(height);
        let picture = (self.pixels <= MOST_PIXELS).then(|| reader().decode().ok()).flatten();
        Ok(slot.insert(picture.ok_or(BadModel::Texture)?.into_rgb8()))
    }
}
