//! The one material that the whole world is drawn with. Each finish has a short shader of its own, since a software
//! renderer runs every branch for every pixel. All are rehearsed while loading, so a new place has none to compile.

use bevy::{
    asset::{AssetPath, embedded_asset, embedded_path},
    mesh::MeshVertexBufferLayoutRef,
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, BlendComponent, BlendFactor, BlendState, RenderPipelineDescriptor, ShaderType,
        SpecializedMeshPipelineError,
    },
    shader::{ShaderRef, load_shader_library},
};

pub(super) fn plugin(app: &mut App) {
    load_shader_library!(app, "paint/shading.wgsl");
    embedded_asset!(app, "paint/vertex.wgsl");
    embedded_asset!(app, "paint/fragment.wgsl");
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

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Finish {
    Solid,
    /// Solid, for a mesh that is in world space already.
    Land,
    /// Dissolves close to the camera and in front of the player, so that nothing hides the character. The
    /// mesh's `MeshTag` fades it as a whole, from 0 to 255.
    Yielding,
    Water,
    Sky,
    /// The stars and the northern lights. They are added to what has been drawn, as far as its alpha lets them.
    NightSky,
    Lava,
    Shadow,
    /// Its colour is added to what lies behind.
    Light,
    /// The same, but daylight outshines it.
    Halo,
    /// Light that no fog hides, so that it shows from beyond the built cells.
    Beacon,
}

impl Finish {
    fn shader_defs(self) -> &'static [&'static str] {
        match self {
            Self::Solid => &[],
            Self::Land => &["LAND"],
            Self::Yielding => &["YIELDING", "DETAILED"],
            Self::Water => &["WATER", "DETAILED"],
            Self::Sky => &["SKY", "DETAILED"],
            Self::NightSky => &["NIGHT_SKY", "DETAILED"],
            Self::Lava => &["LAVA", "DETAILED"],
            Self::Shadow => &["SHADOW"],
            Self::Light => &["LIGHT"],
            Self::Halo => &["HALO"],
            Self::Beacon => &["BEACON"],
        }
    }

    fn is_sunlit(self) -> bool {
        matches!(self, Self::Solid | Self::Land | Self::Yielding | Self::Water)
    }
}

/// What a paint's shaders are compiled for.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct PaintKey {
    finish: Finish,
    is_shadowed: bool,
}

impl From<&Paint> for PaintKey {
    fn from(&Paint { finish, has_shadows, .. }: &Paint) -> Self {
        Self { finish, is_shadowed: has_shadows && finish.is_sunlit() }
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(PaintKey)]
pub(super) struct Paint {
    #[uniform(0)]
    pub air: Air,
    /// Beyond the live gate.
    #[uniform(0)]
    pub far_air: Air,
    /// From the camera to the player, in metres; zero with no player.
    #[uniform(0)]
    pub focus: f32,
    /// Whether the suns cast any.
    pub has_shadows: bool,
    finish: Finish,
}

impl Paint {
    fn new(finish: Finish) -> Self {
        Self { air: default(), far_air: default(), focus: 0.0, has_shadows: false, finish }
    }

    /// Whether it hides what is behind it.
    pub fn is_opaque(&self) -> bool {
        matches!(self.finish, Finish::Solid | Finish::Land | Finish::Yielding)
    }

    /// Whether the shader leaves out most of the pixels about this point, which is in view space.
    pub fn dissolves(&self, seen: Vec3) -> bool {
        let at_the_player = seen.xy() * self.focus / -seen.z + Vec2::new(0.0, 0.8);
        let aside = ((at_the_player / Vec2::new(1.3, 1.75)).length() - 1.0) * 3.0;
        let clearance = aside.max((-seen.z - self.focus + 1.3) * 2.0);
        self.finish == Finish::Yielding && clearance.min((seen.length() - 4.5) * 0.8) < 0.5
    }
}

impl Default for Paint {
    fn default() -> Self {
        Self::new(Finish::Solid)
    }
}

impl Material for Paint {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("paint/vertex.wgsl")).with_source("embedded").into()
    }

    fn fragment_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("paint/fragment.wgsl"))
            .with_source("embedded")
            .into()
    }

    /// The night sky is behind all else that is blended.
    fn depth_bias(&self) -> f32 {
        if self.finish == Finish::NightSky { -1e6 } else { 0.0 }
    }

    fn alpha_mode(&self) -> AlphaMode {
        match self.finish {
            Finish::Solid | Finish::Land | Finish::Yielding | Finish::Water | Finish::Lava => {
                AlphaMode::Opaque
            }
            // Nothing is cut out of it. Masks are drawn after all that is opaque, so only the sky that shows is shaded.
            Finish::Sky => AlphaMode::Mask(0.0),
            Finish::NightSky | Finish::Shadow | Finish::Light | Finish::Halo | Finish::Beacon => {
                AlphaMode::Premultiplied
            }
        }
    }

    fn specialize(
        _: &MaterialPipeline,
        descriptor: &mut RenderPipelineDescriptor,
        _: &MeshVertexBufferLayoutRef,
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        // A shadow map has no fragment stage, and takes Bevy's own vertex shader.
        let Some(fragment) = &mut descriptor.fragment else { return Ok(()) };
        let PaintKey { finish, is_shadowed } = key.bind_group_data;
        for &def in finish.shader_defs().iter().chain(is_shadowed.then_some(&"SHADOWED")) {
            descriptor.vertex.shader_defs.push(def.into());
            fragment.shader_defs.push(def.into());
        }
        if finish == Finish::NightSky {
            let color = BlendComponent {
                src_factor: BlendFactor::OneMinusDstAlpha,
                dst_factor: BlendFactor::One,
                ..default()
            };
            for target in fragment.targets.iter_mut().flatten() {
                target.blend = Some(BlendState { color, alpha: BlendComponent::REPLACE });
            }
        }
        Ok(())
    }
}

#[derive(Resource)]
pub(super) struct Paints {
    pub solid: MeshMaterial3d<Paint>,
    pub land: MeshMaterial3d<Paint>,
    pub yielding: MeshMaterial3d<Paint>,
    pub water: MeshMaterial3d<Paint>,
    pub sky: MeshMaterial3d<Paint>,
    pub night_sky: MeshMaterial3d<Paint>,
    pub lava: MeshMaterial3d<Paint>,
    pub shadow: MeshMaterial3d<Paint>,
    pub light: MeshMaterial3d<Paint>,
    pub halo: MeshMaterial3d<Paint>,
    pub beacon: MeshMaterial3d<Paint>,
}

impl Paints {
    /// Shows `mesh` in every finish but the land's and the sky's, which are always in view.
    pub fn rehearsal(&self, mesh: &Mesh3d) -> impl Bundle {
        let Self {
            solid,
            land: _,
            yielding,
            water,
            sky: _,
            night_sky,
            lava,
            shadow,
            light,
            halo,
            beacon,
        } = self;
        let samples = [solid, yielding, water, night_sky, lava, shadow, light, halo, beacon]
            .map(|paint| (mesh.clone(), paint.clone()));
        (
            Transform::default(),
            Visibility::default(),
            Children::spawn(SpawnIter(samples.into_iter())),
        )
    }
}

impl FromWorld for Paints {
    fn from_world(world: &mut World) -> Self {
        let mut paint = |finish| MeshMaterial3d(world.add_asset(Paint::new(finish)));
        Self {
            solid: paint(Finish::Solid),
            land: paint(Finish::Land),
            yielding: paint(Finish::Yielding),
            water: paint(Finish::Water),
            sky: paint(Finish::Sky),
            night_sky: paint(Finish::NightSky),
            lava: paint(Finish::Lava),
            shadow: paint(Finish::Shadow),
            light: paint(Finish::Light),
            halo: paint(Finish::Halo),
            beacon: paint(Finish::Beacon),
        }
    }
}
