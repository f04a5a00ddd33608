//! The meshes that every portal uses, and the materials and particles of each colour.

use std::{collections::BTreeMap, f32::consts::TAU};

use bevy::{
    asset::{AssetPath, RenderAssetUsages, embedded_asset, embedded_path},
    mesh::{Indices, MeshVertexBufferLayoutRef, PrimitiveTopology},
    pbr::{MaterialPipeline, MaterialPipelineKey},
    prelude::*,
    render::render_resource::{
        AsBindGroup, RenderPipelineDescriptor, SpecializedMeshPipelineError,
    },
    shader::ShaderRef,
};
use bevy_hanabi::{
    self as hanabi, Attribute, EffectAsset, ExprWriter, ScalarType, SetAttributeModifier,
};

use farstep_shared::teleport::RouteId;

use crate::teleport::style::{PortalColours, TeleportStyle};

const VEIL_RADIUS: f32 = 1.0;
const VEIL_HEIGHT: f32 = 3.0;
/// The veil starts this far underground, so that it meets a slope all the way round.
const VEIL_SKIRT: f32 = 0.9;
const VEIL_SEGMENTS: u16 = 32;
const RING_SEGMENTS: u16 = 64;
/// Enough to clear cobbles and the creases between the terrain's triangles.
const RING_LIFT: f32 = 0.12;

const MOTES: u32 = 50;
const MOTE_RISE: f32 = 2.0;
const MOTE_SPEED: f32 = 3.0;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "portal.wgsl");
    app.add_plugins(MaterialPlugin::<PortalMaterial>::default())
        .add_systems(PreStartup, |world: &mut World| _ = world.init_resource::<PortalAssets>())
        .add_systems(Update, set_pace.run_if(resource_changed::<TeleportStyle>));
}

fn set_pace(style: Res<TeleportStyle>, mut materials: ResMut<Assets<PortalMaterial>>) {
    materials.iter_mut().for_each(|(_, material)| material.pace = f32::from(!style.reduced_motion));
}

/// The colours here are the blue portal's. This turns them to another hue.
#[derive(Clone, Copy)]
struct HueShift(f32);

impl HueShift {
    fn new(colour: Color) -> Self {
        Self(Hsva::from(colour).hue - Hsva::from(TeleportStyle::default().portal).hue)
    }

    fn of(self, colour: impl Into<LinearRgba>) -> Vec4 {
        LinearRgba::from(Hsva::from(colour.into()).rotate_hue(self.0)).to_vec4()
    }
}

#[derive(Resource)]
pub(super) struct PortalAssets {
    pub veil: Handle<Mesh>,
    pub ring: Handle<Mesh>,
    usual: Look,
    by_route: BTreeMap<RouteId, Look>,
}

impl PortalAssets {
    pub fn look(&self, route: Option<&RouteId>) -> &Look {
        route.and_then(|route| self.by_route.get(route)).unwrap_or(&self.usual)
    }

    pub fn other_looks(&self) -> impl Iterator<Item = &Look> {
        self.by_route.values()
    }
}

impl FromWorld for PortalAssets {
    fn from_world(world: &mut World) -> Self {
        let veil = [
            (VEIL_RADIUS, -VEIL_SKIRT, -VEIL_SKIRT / VEIL_HEIGHT),
            (VEIL_RADIUS, VEIL_HEIGHT, 1.0),
        ];
        let usual = world.resource::<TeleportStyle>().portal;
        let colours = world.get_resource_or_init::<PortalColours>().0.clone();
        Self {
            veil: world.add_asset(band(VEIL_SEGMENTS, veil)),
            ring: world
                .add_asset(band(RING_SEGMENTS, [(1.3, RING_LIFT, 0.0), (2.0, RING_LIFT, 1.0)])),
            usual: Look::new(world, usual),
            by_route: colours.into_iter().map(|(id, it)| (id, Look::new(world, it))).collect(),
        }
    }
}

/// What all portals of one colour share.
pub(super) struct Look {
    pub veil: Handle<PortalMaterial>,
    pub ring: Handle<PortalMaterial>,
    pub motes: Handle<EffectAsset>,
}

impl Look {
    fn new(world: &mut World, colour: Color) -> Self {
        let shift = HueShift::new(colour);
        let material = |pattern| PortalMaterial {
            foot: shift.of(LinearRgba::new(0.2, 0.4, 1.0, 0.8)),
            top: shift.of(LinearRgba::new(0.4, 0.6, 1.0, 0.0)),
            tint: shift.of(Srgba::rgb_u8(0x44, 0x88, 0xff)),
            glow: shift.of(Srgba::rgb_u8(0x22, 0x44, 0xaa)) * 2.0,
            hot: shift.of(LinearRgba::rgb(0.55, 0.85, 1.3)),
            pace: 1.0,
            opacity: 0.6,
            pattern,
        };
        Self {
            veil: world.add_asset(material(Pattern::Veil)),
            ring: world.add_asset(material(Pattern::Ring)),
            motes: world.add_asset(motes(shift)),
        }
    }
}

/// A strip between two circles, each given as (radius, height, v). U runs once round.
fn band(segments: u16, edges: [(f32, f32, f32); 2]) -> Mesh {
    let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    for segment in 0..=segments {
        let u = f32::from(segment) / f32::from(segments);
        let outward = Quat::from_rotation_y(u * TAU) * Vec3::X;
        for (radius, height, v) in edges {
            positions.push(outward * radius + Vec3::Y * height);
            normals.push(outward);
            uvs.push(Vec2::new(u, v));
        }
    }
    let indices =
        (0..segments).flat_map(|segment| [0, 2, 1, 1, 2, 3].map(|corner| 2 * segment + corner));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U16(indices.collect()))
}

/// Each mote lives as long as the portal, and starts again from the ground when it reaches the top.
/// Its height is a function of time, so all of them show however slow the frames are.
fn motes(shift: HueShift) -> EffectAsset {
    // Longer than any frame, so that none dies of age between two updates.
    const LIFETIME: f32 = 1000.0;
    let writer = ExprWriter::new();
    let set =
        |attribute, value: hanabi::WriterExpr| SetAttributeModifier::new(attribute, value.expr());
    let seed = set(Attribute::F32_0, writer.rand(ScalarType::Float));
    let lifetime = set(Attribute::LIFETIME, writer.lit(LIFETIME));

    let climbs =
        || writer.attr(Attribute::F32_0) + writer.time() * writer.lit(MOTE_SPEED / MOTE_RISE);
    let scatter = |factor: f32| (writer.attr(Attribute::F32_0) * writer.lit(factor)).fract();
    let angle =
        || (scatter(97.0) + (climbs() - climbs().fract()) * writer.lit(0.382)) * writer.lit(TAU);
    let radius = || writer.lit(0.7) + scatter(41.0) * writer.lit(1.1);
    let position = (angle().cos() * radius())
        .vec3(climbs().fract() * writer.lit(MOTE_RISE), angle().sin() * radius());
    let (position, age) = (
        set(Attribute::POSITION, position),
        set(Attribute::AGE, climbs().fract() * writer.lit(0.99 * LIFETIME)),
    );
    let round = hanabi::RoundModifier { roundness: writer.lit(1.0).expr() };

    let colours = [
        (0.0, shift.of(LinearRgba::new(3.0, 4.0, 6.0, 1.0))),
        (0.7, shift.of(LinearRgba::new(0.9, 1.8, 5.0, 1.0))),
        (1.0, shift.of(LinearRgba::new(0.3, 0.6, 3.0, 0.0))),
    ];
    let sizes = hanabi::Gradient::from_keys([(0.0, Vec3::splat(0.13)), (1.0, Vec3::splat(0.07))]);
    EffectAsset::new(MOTES, hanabi::SpawnerSettings::once((MOTES as f32).into()), writer.finish())
        .with_name("portal motes")
        .with_simulation_space(hanabi::SimulationSpace::Local)
        .with_motion_integration(hanabi::MotionIntegration::None)
        .init(seed)
        .init(lifetime)
        .update(position)
        .update(age)
        .render(hanabi::OrientModifier::new(hanabi::OrientMode::ParallelCameraDepthPlane))
        .render(round)
        .render(hanabi::ColorOverLifetimeModifier::new(hanabi::Gradient::from_keys(colours)))
        .render(hanabi::SizeOverLifetimeModifier { gradient: sizes, screen_space_size: false })
}

/// Each has its own shader. If a uniform chose between them, lavapipe 22 would compile one for every draw, and leak it.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Pattern {
    Veil,
    Ring,
}

impl From<&PortalMaterial> for Pattern {
    fn from(material: &PortalMaterial) -> Self {
        material.pattern
    }
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
#[bind_group_data(Pattern)]
pub(super) struct PortalMaterial {
    #[uniform(0)]
    foot: Vec4,
    #[uniform(0)]
    top: Vec4,
    #[uniform(0)]
    tint: Vec4,
    #[uniform(0)]
    glow: Vec4,
    /// The brightest lines.
    #[uniform(0)]
    hot: Vec4,
    /// How fast the patterns move.
    #[uniform(0)]
    pace: f32,
    #[uniform(0)]
    opacity: f32,
    pattern: Pattern,
}

impl Material for PortalMaterial {
    fn fragment_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("portal.wgsl")).with_source("embedded").into()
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
        key: MaterialPipelineKey<Self>,
    ) -> Result<(), SpecializedMeshPipelineError> {
        descriptor.primitive.cull_mode = None;
        if let (Some(fragment), Pattern::Ring) = (&mut descriptor.fragment, key.bind_group_data) {
            fragment.shader_defs.push("RING".into());
        }
        Ok(())
    }
}
