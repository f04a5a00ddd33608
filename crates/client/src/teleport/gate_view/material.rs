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

/// Room round the opening for its glow, and for the overshoot as it opens.
const HALO: f32 = 0.9;
/// How far its light falls on the ground. The shader has the same number.
const SPILL: f32 = 7.0;
/// Enough to clear cobbles and the creases between the terrain's triangles.
const SPILL_LIFT: f32 = 0.1;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "gate.wgsl");
    app.add_plugins(MaterialPlugin::<GateMaterial>::default()).init_resource::<GateAssets>();
}

/// It is marked as changed when the image is made anew.
#[derive(Resource)]
pub(super) struct GateAssets {
    pub surface: Handle<Mesh>,
    pub spill: Handle<Mesh>,
    /// The size of the screen. The far camera draws each pixel where the player's will want it.
    pub far_side: Handle<Image>,
}

impl FromWorld for GateAssets {
    fn from_world(world: &mut World) -> Self {
        let (half, top) = (Gate::WIDTH / 2.0 + HALO, Gate::HEIGHT + HALO);
        let surface = quad(Rect::new(-half, -HALO, half, top), Vec3::Z, |at| at.extend(0.0));
        let on_the_ground = |at: Vec2| Vec3::new(at.x, SPILL_LIFT, at.y);
        let spill = quad(Rect::new(-SPILL, 0.0, SPILL, SPILL), Vec3::Y, on_the_ground);
        Self {
            surface: world.add_asset(surface),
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

/// Its UVs are metres from the gate's foot.
fn quad(area: Rect, normal: Vec3, place: impl Fn(Vec2) -> Vec3) -> Mesh {
    let corners = [area.min, area.min.with_x(area.max.x), area.max, area.max.with_x(area.min.x)];
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, corners.map(place).to_vec())
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, vec![normal; 4])
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners.to_vec())
        .with_inserted_indices(Indices::U16(vec![0, 1, 2, 0, 2, 3]))
}

#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(super) struct Look {
    pub rim: Vec3,
    /// From 0, shut, to 1.
    pub open: f32,
    /// The far side's.
    pub light: Vec3,
    /// From 0, the veil, to 1, the far side.
    pub clear: f32,
    pub size: Vec2,
    /// The share of its time that is left.
    pub fuse: f32,
    /// How fast the patterns move.
    pub pace: f32,
    /// Of the opening and its rim.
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
