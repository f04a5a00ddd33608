//! The sun, the sky, and the air of each biome.

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers},
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};
use farstep_shared::{
    game::world::{Biome, Ground},
    teleport::{Gate, Registry, WarmPoint},
};

use crate::{
    game::{
        play::{player::Viewpoint, streaming::WARM_RADIUS},
        sculpt::{Sculpt, linear},
        view::{
            camera::{DOME_RADIUS, FARTHEST_ZOOM},
            frame::ViewSystems,
            paint::{Air, Paint, Paints},
        },
    },
    teleport::{FarCamera, GateLight},
};

/// The fog is total this far from the camera, so that the edge of the built cells is never seen.
const FOG_END: f32 = WARM_RADIUS - FARTHEST_ZOOM;
/// The light that a gate spills is stronger in colour than its far side's, or it would not show.
const WARMTH: Vec3 = Vec3::new(1.5, 1.25, 0.8);
const NORTHERN_LIGHT: Vec3 = Vec3::new(-0.15, 0.1, 0.3);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<DomeMesh>()
        .add_observer(raise_dome)
        .add_observer(light_gate)
        .add_systems(Startup, spawn_sun)
        .add_systems(Update, (follow_cameras, breathe).in_set(ViewSystems::Draw));
}

/// The sky about this camera, which no other sees.
#[derive(Component)]
struct Dome(Entity);

#[derive(Resource)]
struct DomeMesh(Mesh3d);

fn spawn_sun(mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 28.0,
        maximum_distance: 110.0,
        ..default()
    };
    commands.spawn((
        DirectionalLight::default(),
        cascades.build(),
        Transform::from_xyz(-0.62, 0.72, 0.42).looking_at(Vec3::ZERO, Vec3::Y),
    ));
}

impl FromWorld for DomeMesh {
    fn from_world(world: &mut World) -> Self {
        let mut sculpt = Sculpt::new(11);
        // Negative radii turn it inside out.
        sculpt.ball([0.0; 3], [-DOME_RADIUS; 3], Vec3::ZERO);
        sculpt.around(17, |sculpt, _| {
            let (height, size) = (36.0 + 75.0 * sculpt.roll(), 13.0 + 14.0 * sculpt.roll());
            for puff in [-1.0, 0.0, 1.0_f32] {
                let size = size * (1.0 - 0.35 * puff.abs());
                sculpt.blob(
                    [puff * size * 1.7, height + size * 0.2, 280.0],
                    [size * 1.4, size * 0.42, size],
                    Vec3::ONE,
                );
            }
        });
        Self(sculpt.into_mesh().map(|mesh| Mesh3d(world.add_asset(mesh))).unwrap_or_default())
    }
}

fn raise_dome(
    add: On<Add, Camera3d>,
    mut commands: Commands,
    far: Query<(), With<FarCamera>>,
    mesh: Res<DomeMesh>,
    paints: Res<Paints>,
) {
    let own = RenderLayers::layer(if far.contains(add.entity) { 2 } else { 1 });
    commands.entity(add.entity).insert(own.clone().with(0));
    commands.spawn((
        Dome(add.entity),
        own,
        mesh.0.clone(),
        paints.sky.clone(),
        NotShadowCaster,
        NoFrustumCulling,
    ));
}

fn follow_cameras(
    cameras: Query<&Transform, Without<Dome>>,
    domes: Query<(&Dome, &mut Transform)>,
) -> Result {
    for (dome, mut transform) in domes {
        transform.translation = cameras.get(dome.0)?.translation;
    }
    Ok(())
}

/// The horizon, the zenith, the sunlight and the shade, then where the fog begins.
fn weather(biome: Biome) -> ([u32; 4], f32) {
    match biome {
        Biome::Meadow => ([0xcfe6f2, 0x4f94e0, 0xe4d6b0, 0xb6bccf], 55.0),
        Biome::Coast => ([0xd8f0f4, 0x3fa0ea, 0xeadfc0, 0xacc0d6], 70.0),
        Biome::Forest => ([0x74a894, 0x2f6f7a, 0xe4e0a4, 0xacc4c0], 8.0),
        Biome::Snow => ([0xd6e2f6, 0x6a92d8, 0xcec6c0, 0xa4b2d8], 45.0),
        Biome::Ash => ([0xa8543a, 0x35202e, 0xf4b088, 0xa898a8], 25.0),
        Biome::Desert => ([0xf8dcac, 0x58a4d8, 0xecd4a4, 0xb4a8b0], 55.0),
        Biome::Aurora => ([0x18284e, 0x050818, 0x6c84b4, 0x4c5c94], 70.0),
        Biome::Blight => ([0x66628a, 0x201c3a, 0xc0d0cc, 0xa8a4cc], 5.0),
    }
}

/// The air is a function of place alone, so it changes with the cut and never drifts in after it.
fn air_at(ground: &Ground, point: Vec3) -> Air {
    // Whole metres, so that the materials are not uploaded again in every frame of a walk.
    let climate = ground.island.terrain.climate(point.xz().round());
    let [horizon, zenith, sunlight, shade] =
        [0, 1, 2, 3].map(|part| climate.blend(|biome| linear(weather(biome).0[part])));
    Air {
        horizon,
        zenith,
        sunlight,
        shade,
        fog_start: climate.blend(|biome| weather(biome).1),
        fog_end: FOG_END,
        night: climate.blend(|biome| f32::from(biome == Biome::Aurora)).powi(4),
    }
}

fn breathe(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    far: Single<&FarCamera>,
    ground: Res<Ground>,
    mut paints: ResMut<Assets<Paint>>,
    mut current: Local<[Air; 2]>,
) {
    let airs = [viewpoint.position, far.shows].map(|point| air_at(&ground, point));
    if std::mem::replace(&mut *current, airs) != airs {
        paints.iter_mut().for_each(|(_, paint)| [paint.air, paint.far_air] = airs);
    }
}

fn light_gate(
    add: On<Add, Gate>,
    mut commands: Commands,
    gates: Query<&Gate>,
    registry: Res<Registry>,
    ground: Res<Ground>,
) -> Result {
    if let Some(place) = registry.destination(&gates.get(add.entity)?.destination) {
        let air = air_at(&ground, place.arrival.position);
        let light = air.sunlight * WARMTH + air.night * NORTHERN_LIGHT;
        commands.entity(add.entity).insert(GateLight(LinearRgba::from_vec3(light).into()));
    }
    Ok(())
}
