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
use farstep_shared::teleport::RouteId;

use super::{
    colours::{HueShift, PortalColours},
    shapes::Veil,
};
use crate::teleport::style::TeleportStyle;

const VEIL_HEIGHT: f32 = 3.0;
/// The veil starts this far underground, so that it meets a slope all the way round.
pub(super) const VEIL_SKIRT: f32 = 0.9;
const VEIL_SEGMENTS: u16 = 32;
const VEIL_ROWS: u8 = 12;
/// The inner and the outer edge of a ring's mesh.
pub(super) const RING_RADII: [f32; 2] = [1.3, 2.0];
const RING_SEGMENTS: u16 = 64;
/// The rings float this high, to clear cobbles and the creases between the terrain's triangles.
const RING_LIFT: f32 = 0.12;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "portal.wgsl");
    app.add_plugins(MaterialPlugin::<PortalMaterial>::default())
        .add_systems(PreStartup, |world: &mut World| _ = world.init_resource::<PortalAssets>())
        .add_systems(Update, set_pace.run_if(resource_changed::<TeleportStyle>));
}

fn set_pace(style: Res<TeleportStyle>, mut materials: ResMut<Assets<PortalMaterial>>) {
    for (_, material) in materials.iter_mut() {
        material.pace = f32::from(!style.reduced_motion);
    }
}

#[derive(Resource)]
pub(super) struct PortalAssets {
    veils: [Handle<Mesh>; Veil::ALL.len()],
    pub ring: Handle<Mesh>,
    usual: Look,
    by_route: BTreeMap<RouteId, Look>,
}

impl PortalAssets {
    pub fn veil(&self, veil: Veil) -> Handle<Mesh> {
        self.veils[veil as usize].clone()
    }

    pub fn look(&self, route: Option<&RouteId>) -> &Look {
        route.and_then(|route| self.by_route.get(route)).unwrap_or(&self.usual)
    }
}

impl FromWorld for PortalAssets {
    fn from_world(world: &mut World) -> Self {
        let veil = |veil: Veil| {
            let skirt = (veil.profile(0.0).0, -VEIL_SKIRT, -VEIL_SKIRT / VEIL_HEIGHT);
            let rows = (0..=VEIL_ROWS).map(|row| f32::from(row) / f32::from(VEIL_ROWS)).map(|up| {
                let (radius, height) = veil.profile(up);
                (radius, height * VEIL_HEIGHT, up)
            });
            band(VEIL_SEGMENTS, &Vec::from_iter([skirt].into_iter().chain(rows)))
        };
        let ring = [(RING_RADII[0], RING_LIFT, 0.0), (RING_RADII[1], RING_LIFT, 1.0)];
        let usual = world.resource::<TeleportStyle>().portal;
        let colours = world.get_resource_or_init::<PortalColours>().0.clone();
        Self {
            veils: Veil::ALL.map(|it| world.add_asset(veil(it))),
            ring: world.add_asset(band(RING_SEGMENTS, &ring)),
            usual: Look::new(world, usual),
            by_route: colours.into_iter().map(|(id, it)| (id, Look::new(world, it))).collect(),
        }
    }
}

/// What all portals of one colour share.
pub(super) struct Look {
    pub veil: Handle<PortalMaterial>,
    pub ring: Handle<PortalMaterial>,
    #[cfg(feature = "particles")]
    pub motes: Handle<bevy_hanabi::EffectAsset>,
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
            #[cfg(feature = "particles")]
            motes: world.add_asset(super::motes::effect(shift)),
        }
    }
}

/// A surface through some circles, each given as (radius, height, v). U runs once round.
fn band(segments: u16, edges: &[(f32, f32, f32)]) -> Mesh {
    let (mut positions, mut normals, mut uvs) = (Vec::new(), Vec::new(), Vec::new());
    for segment in 0..=segments {
        let u = f32::from(segment) / f32::from(segments);
        let outward = Quat::from_rotation_y(u * TAU) * Vec3::X;
        for &(radius, height, v) in edges {
            positions.push(outward * radius + Vec3::Y * height);
            normals.push(outward);
            uvs.push(Vec2::new(u, v));
        }
    }
    let rows = edges.len() as u16;
    let quads =
        (0..segments).flat_map(|segment| (0..rows - 1).map(move |row| rows * segment + row));
    let indices = quads.flat_map(|first| [0, rows, 1, 1, rows, rows + 1].map(|it| first + it));
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::default())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, uvs)
        .with_inserted_indices(Indices::U16(indices.collect()))
}

/// Each pattern has its own shader. If a uniform chose the pattern, lavapipe 22 would compile and leak a
/// shader at every draw.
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

    /// The view underfoot is drawn over the veil, and the rings over that.
    fn depth_bias(&self) -> f32 {
        if self.pattern == Pattern::Ring { 6.0 } else { 0.0 }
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
