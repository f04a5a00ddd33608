//! What every gate is drawn with.

use bevy::{
    asset::{AssetPath, RenderAssetUsages, embedded_asset, embedded_path},
    mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
        TextureFormat,
    },
    shader::ShaderRef,
};
use farstep_shared::teleport::Gate;

/// The metres round an opening that its mesh leaves for the glow, and for the overshoot as it opens.
const HALO: f32 = 0.9;
/// How far the light of a gate of the usual size falls on the ground. `gate.wgsl` has the same number.
const SPILL: f32 = 7.0;
/// The light floats this high, to clear cobbles and the creases between the terrain's triangles.
const SPILL_LIFT: f32 = 0.1;
/// The size that the patterns and the light are designed for. `gate.wgsl` has the same numbers.
pub(super) const USUAL_SIZE: Vec2 = Vec2::new(Gate::WIDTH, Gate::HEIGHT);

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "gate.wgsl");
    app.add_plugins(MaterialPlugin::<GateMaterial>::default()).init_resource::<GateAssets>();
}

/// The assets that all gates share. The resource is marked as changed when `far_side` is made anew.
#[derive(Resource)]
pub(super) struct GateAssets {
    pub spill: Handle<Mesh>,
    /// The far camera's picture. It has the screen's size, so a gate reads it at the pixel that it is drawing.
    pub far_side: Handle<Image>,
}

impl FromWorld for GateAssets {
    fn from_world(world: &mut World) -> Self {
        let on_the_ground = |at: Vec2| Vec3::new(at.x, SPILL_LIFT, at.y);
        let spill = quad(Rect::new(-SPILL, 0.0, SPILL, SPILL), Vec3::Y, on_the_ground);
        Self {
            spill: world.add_asset(spill),
            far_side: world.add_asset(Image::new_target_texture(
                1,
                1,
                TextureFormat::Rgba8UnormSrgb,
                None,
            )),
        }
    }
}

/// The mesh that an opening of this size is drawn on.
pub(super) fn surface(size: Vec2) -> Mesh {
    let (half, top) = (size.x / 2.0 + HALO, size.y + HALO);
    quad(Rect::new(-half, -HALO, half, top), Vec3::Z, |at| at.extend(0.0))
}

/// A quad whose UVs are its corners in `area`.
pub(super) fn quad(area: Rect, normal: Vec3, place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let corners = [area.min, area.min.with_x(area.max.x), area.max, area.max.with_x(area.min.x)];
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.map(place).to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![normal; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners.to_vec())
        .with_inserted_indices(Indices::U16(vec![0, 1, 2, 0, 2, 3]))
}

#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    /// The rim's colour.
    pub rim: Vec3,
    /// How far the gate has opened, from 0 to 1.
    pub open: f32,
    /// The colour of the light on the ground.
    pub light: Vec3,
    /// How far the veil has burnt away from the far side, from 0 to 1.
    pub clear: f32,
    /// The opening's width and height, in metres.
    pub size: Vec2,
    /// The share of the gate's lifetime that is left.
    pub fuse: f32,
    /// How fast the patterns move.
    pub pace: f32,
    /// The opacity of the opening and its rim.
    pub opacity: f32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct GateMaterial {
    #[uniform(0)]
    pub look: Look,
    #[texture(1, filterable = false)]
    pub far_side: Handle<Image>,
}

impl Material for GateMaterial {
    fn fragment_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("gate.wgsl")).with_source("embedded").into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        _: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        Ok(())
    }
}
