//! What each biome's air carries, and the smoke of chimneys. Both are meshes that only the GPU moves.

use std::f32::consts::TAU;

use bevy::{
    asset::{AssetPath, RenderAssetUsages, embedded_asset, embedded_path},
    camera::{
        primitives::Aabb,
        visibility::{NoAutoAabb, NoFrustumCulling},
    },
    light::NotShadowCaster,
    mesh::PrimitiveTopology,
    pbr::{ExtendedMaterial, MaterialExtension},
    prelude::*,
    render::render_resource::AsBindGroup,
    shader::ShaderRef,
};
use farstep_shared::game::world::{Biome, Climate, Interior, Rolls};

use crate::game::{
    sculpt::Tint,
    view::{paint::Paint, theme::Style},
};

const PUFFS: u16 = 9;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "drift.wgsl");
    app.add_plugins(MaterialPlugin::<DriftPaint>::default())
        .init_resource::<Smoke>()
        .add_systems(Startup, spawn_weather)
        .add_systems(Update, hold_still);
}

pub(in crate::game::view) type DriftPaint = ExtendedMaterial<Paint, Drift>;

#[derive(Asset, TypePath, AsBindGroup, Clone, Default)]
pub(in crate::game::view) struct Drift {
    #[uniform(100)]
    near: [Vec4; 3],
    #[uniform(100)]
    far: [Vec4; 3],
}

impl Drift {
    pub(super) fn between(climates: [Climate; 2]) -> Self {
        let [near, far] = climates.map(|climate| {
            let is_still = climate.interior() == Some(Interior::Timber);
            let shares = Biome::ALL.map(|biome| if is_still { 0.0 } else { climate.share(biome) });
            let share = |index: usize| shares.get(index).copied().unwrap_or(0.0);
            [0, 4, 8].map(|first| Vec4::from([0, 1, 2, 3].map(|lane| share(first + lane))))
        });
        Self { near, far }
    }
}

impl MaterialExtension for Drift {
    fn vertex_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("drift.wgsl")).with_source("embedded").into()
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}

/// It is hidden under reduced motion.
#[derive(Component)]
#[require(NotShadowCaster)]
pub struct Drifting;

struct Flecks {
    count: u16,
    tint: Tint,
    /// Half its width and height, in metres.
    size: [f32; 2],
    velocity: [f32; 3],
    wander: f32,
}

fn carried_by(biome: Biome) -> Flecks {
    let glowing = |hex: u32, glow| Tint::from(hex).glowing(glow);
    let (count, tint, size, velocity, wander) = match biome {
        // Petals, spray, fireflies, snow, embers, sand, dead leaves, frost and down.
        Biome::Meadow => (110, glowing(0xffb8d4, 0.5), [0.09, 0.055], [0.9, -0.35, 0.3], 0.7),
        Biome::Coast => (60, glowing(0xffffff, 0.8), [0.04, 0.04], [-2.0, 0.1, -0.5], 0.5),
        Biome::Forest => (420, glowing(0xd8ff60, 2.6), [0.05, 0.05], [0.05, 0.03, 0.0], 1.2),
        Biome::Snow => (1100, glowing(0xffffff, 1.0), [0.06, 0.06], [-0.9, -1.1, 0.3], 0.4),
        Biome::Ash => (420, glowing(0xff7a20, 2.8), [0.06, 0.035], [-0.4, 0.9, 0.4], 0.6),
        Biome::Desert => (300, glowing(0xffe4b0, 0.9), [0.05, 0.025], [5.0, 0.1, 1.0], 0.4),
        Biome::Blight => (200, glowing(0x9cffc4, 1.5), [0.06, 0.06], [0.0, 0.25, 0.1], 0.9),
        Biome::Aurora => (260, glowing(0xc8e4ff, 1.1), [0.04, 0.04], [0.2, -0.3, 0.0], 0.3),
        Biome::Sky => (70, glowing(0xfff0d0, 1.3), [0.05, 0.05], [0.6, 0.2, 0.2], 0.8),
    };
    Flecks { count, tint, size, velocity, wander }
}

/// Each group with its biome's number, or -1 for smoke. `drift.wgsl` says what each attribute is for.
fn mesh(groups: impl IntoIterator<Item = (f32, Flecks)>, sides: u8) -> Mesh {
    let mut dice = Rolls::new(7);
    let (mut rolls, mut velocities, mut corners, mut habits, mut colours) =
        (vec![], vec![], vec![], vec![], vec![]);
    for (kind, Flecks { count, tint, size, velocity, wander }) in groups {
        for fleck in 0..count {
            let own = Vec3::new(
                (f32::from(fleck) + 0.5 * dice.roll()) / f32::from(count),
                dice.roll(),
                dice.roll(),
            );
            for side in (1..sides - 1).flat_map(|side| [0, side, side + 1]) {
                rolls.push(own);
                velocities.push(velocity);
                corners.push(
                    Vec2::from_angle(f32::from(side) * TAU / f32::from(sides)) * Vec2::from(size),
                );
                habits.push([kind, wander]);
                colours.push(tint.packed());
            }
        }
    }
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::RENDER_WORLD)
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, rolls)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, velocities)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_0, corners)
        .with_inserted_attribute(Mesh::ATTRIBUTE_UV_1, habits)
        .with_inserted_attribute(Mesh::ATTRIBUTE_COLOR, colours)
}

#[derive(Resource)]
pub(super) struct Smoke(Mesh3d, MeshMaterial3d<DriftPaint>);

impl Smoke {
    pub fn plume(&self) -> impl Bundle {
        let bounds = Aabb::from_min_max(Vec3::new(-5.0, 0.0, -5.0), Vec3::new(5.0, 7.0, 5.0));
        (Drifting, self.0.clone(), self.1.clone(), bounds, NoAutoAabb)
    }
}

impl FromWorld for Smoke {
    fn from_world(world: &mut World) -> Self {
        let tint = 0xd8d4d4.into();
        let puffs =
            Flecks { count: PUFFS, tint, size: [0.6, 0.5], velocity: [2.4, 5.0, 0.8], wander: 0.3 };
        Self(
            Mesh3d(world.add_asset(mesh([(-1.0, puffs)], 7))),
            MeshMaterial3d(world.add_asset(DriftPaint::default())),
        )
    }
}

fn spawn_weather(mut commands: Commands, smoke: Res<Smoke>, mut meshes: ResMut<Assets<Mesh>>) {
    let weather = mesh(Biome::ALL.map(|biome| (f32::from(biome as u8), carried_by(biome))), 4);
    commands.spawn((Drifting, Mesh3d(meshes.add(weather)), smoke.1.clone(), NoFrustumCulling));
}

fn hold_still(style: Res<Style>, drifting: Query<(Ref<Drifting>, &mut Visibility)>) {
    for (_, mut shown) in drifting.into_iter().filter(|it| it.0.is_added() || style.is_changed()) {
        *shown = if style.reduced_motion { Visibility::Hidden } else { Visibility::Inherited };
    }
}
