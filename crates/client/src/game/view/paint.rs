//! The one material that the whole world is drawn with. Its few pipelines are in use everywhere, so a new place never
//! has one to compile, and a software renderer has little to do for each pixel.

use bevy::{
    asset::{AssetPath, embedded_asset, embedded_path},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, ShaderType, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "paint.wgsl");
    app.add_plugins(MaterialPlugin::<Paint>::default()).init_resource::<Paints>();
}

/// The light and the weather. Colours are linear.
#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
pub(super) struct Air {
    pub horizon: Vec3,
    pub fog_start: f32,
    pub zenith: Vec3,
    pub fog_end: f32,
    /// Towards it.
    pub sun: Vec3,
    /// How much the light of lamps and fires shows on the ground.
    pub dusk: f32,
    pub sunlight: Vec3,
    pub shade: Vec3,
    /// How much of the stars and the northern lights shows.
    pub night: f32,
}

/// The shader has the same numbers.
#[derive(Clone, Copy)]
enum Finish {
    Solid,
    /// Dissolves close to the camera and in front of the player, so that nothing hides the character.
    Yielding,
    Water,
    Sky,
    Lava,
    /// This and those after it are see-through.
    Shadow,
    /// Its colour is added to what lies behind.
    Light,
    /// The same, but daylight outshines it.
    Halo,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(HasHoles)]
pub(super) struct Paint {
    #[uniform(0)]
    pub air: Air,
    /// Beyond the live gate.
    #[uniform(0)]
    pub far_air: Air,
    #[uniform(0)]
    finish: u32,
    /// From the camera to the player, in metres; zero with no player.
    #[uniform(0)]
    pub focus: f32,
}

/// A shader that may discard cannot be depth-tested early, so the ground, the sea and the sky have one that never does.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct HasHoles(bool);

impl From<&Paint> for HasHoles {
    fn from(paint: &Paint) -> Self {
        Self([Finish::Yielding as u32, Finish::Lava as u32].contains(&paint.finish))
    }
}

impl Paint {
    fn new(finish: Finish) -> Self {
        Self { air: default(), far_air: default(), finish: finish as u32, focus: 0.0 }
    }
}

impl Default for Paint {
    fn default() -> Self {
        Self::new(Finish::Solid)
    }
}

impl Material for Paint {
    fn fragment_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("paint.wgsl")).with_source("embedded").into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        if self.finish >= Finish::Shadow as u32 {
            AlphaMode::Premultiplied
        } else {
            AlphaMode::Opaque
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        if let (Some(fragment), HasHoles(true)) = (&mut descriptor.fragment, key.bind_group_data) {
            fragment.shader_defs.push("HAS_HOLES".into());
        }
        Ok(())
    }
}

#[derive(Resource)]
pub(super) struct Paints {
    pub solid: MeshMaterial3d<Paint>,
    pub yielding: MeshMaterial3d<Paint>,
    pub water: MeshMaterial3d<Paint>,
    pub sky: MeshMaterial3d<Paint>,
    pub lava: MeshMaterial3d<Paint>,
    pub shadow: MeshMaterial3d<Paint>,
    pub light: MeshMaterial3d<Paint>,
    pub halo: MeshMaterial3d<Paint>,
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        let mut paint = |finish| MeshMaterial3d(world.add_asset(Paint::new(finish)));
        Self {
            solid: paint(Finish::Solid),
            yielding: paint(Finish::Yielding),
            water: paint(Finish::Water),
            sky: paint(Finish::Sky),
            lava: paint(Finish::Lava),
            shadow: paint(Finish::Shadow),
            light: paint(Finish::Light),
            halo: paint(Finish::Halo),
        }
    }
}
