//! The sun and the sky.

use bevy::{
    camera::visibility::{NoFrustumCulling, RenderLayers},
    light::{CascadeShadowConfigBuilder, NotShadowCaster},
    prelude::*,
};
use farstep_shared::{
    game::world::{Climate, Grounds},
    teleport::{Gate, Registry, Space, WarmPoint},
};

use super::{
    daylight::air_of,
    drift::{Drift, DriftPaint},
};
use crate::{
    game::{
        play::player::Viewpoint,
        preferences::Quality,
        sculpt::Sculpt,
        view::{
            camera::{DOME_RADIUS, Orbit},
            frame::ViewSystems,
            models::sculpted,
            paint::{Air, Paint, Paints},
        },
    },
    teleport::{FarCamera, GateCamera, GateLight, LocalTraveller, SpaceViewPlugin, Transition},
};

/// The light that a gate spills is stronger in colour than its far side's, or it would not show.
const WARMTH: Vec3 = Vec3::new(1.5, 1.25, 0.8);
const NORTHERN_LIGHT: Vec3 = Vec3::new(-0.15, 0.1, 0.3);
/// In metres: nearer than any fog that is thick enough to show the night sky.
const NIGHT_RADIUS: f32 = 120.0;

pub(super) fn plugin(app: &mut App) {
    let on_both_sides =
        || RenderLayers::from_layers(&[Side::Near.lit_layer(), Side::Far.lit_layer()]);
    #[cfg(feature = "particles")]
    app.register_required_components_with::<bevy_hanabi::ParticleEffect, _>(on_both_sides);
    app.register_required_components_with::<Mesh3d, _>(on_both_sides)
        .add_plugins(SpaceViewPlugin)
        .init_resource::<DomeMeshes>()
        .add_observer(raise_dome)
        .add_systems(Startup, spawn_suns.run_if(|| Quality::HIGHEST == Quality::High))
        .add_systems(Update, (follow_cameras, breathe, light_gates).in_set(ViewSystems::Draw));
}

/// The player's side of a gate, or the one that shows through it. Each has a sun and a sky, which only its own
/// camera sees. A sun casts the shadows of its layer alone, so whatever has no space is on both sides'
/// layers, and `SpaceViewPlugin` sorts the rest.
#[derive(Component, Clone, Copy)]
enum Side {
    Near,
    Far,
}

impl Side {
    fn lit_layer(self) -> usize {
        match self {
            Self::Near => SpaceViewPlugin::NEAR,
            Self::Far => SpaceViewPlugin::FAR,
        }
    }

    fn sky_layer(self) -> usize {
        2 + self as usize
    }
}

/// The sky about this camera, which no other sees.
#[derive(Component)]
struct Dome(Entity);

/// The stars and the northern lights of one side, which are drawn only while it is night there.
#[derive(Component)]
struct NightSky(Side);

#[derive(Resource)]
struct DomeMeshes {
    day: Mesh3d,
    night: Mesh3d,
}

/// The suns only cast shadows, which low quality has none of.
fn spawn_suns(mut commands: Commands) {
    let cascades = CascadeShadowConfigBuilder {
        num_cascades: 2,
        first_cascade_far_bound: 28.0,
        maximum_distance: 110.0,
        ..default()
    };
    for side in [Side::Near, Side::Far] {
        commands.spawn((
            side,
            DirectionalLight::default(),
            cascades.build(),
            RenderLayers::layer(side.lit_layer()),
        ));
    }
}

impl FromWorld for DomeMeshes {
    fn from_world(world: &mut World) -> Self {
        // Negative radii turn a ball inside out.
        let night = sculpted(world, |sculpt| sculpt.ball([0.0; 3], [-NIGHT_RADIUS; 3], Vec3::ZERO));
        let mut sculpt = Sculpt::new(11);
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
        let day = sculpt.into_mesh().map(|mesh| Mesh3d(world.add_asset(mesh))).unwrap_or_default();
        Self { day, night }
    }
}

fn raise_dome(
    add: On<Add, Camera3d>,
    mut commands: Commands,
    far: Query<(), With<FarCamera>>,
    meshes: Res<DomeMeshes>,
    paints: Res<Paints>,
) {
    let side = if far.contains(add.entity) { Side::Far } else { Side::Near };
    let own = RenderLayers::layer(side.sky_layer());
    commands.entity(add.entity).insert(own.clone().with(side.lit_layer()));
    let dome = || (Dome(add.entity), own.clone(), NotShadowCaster, NoFrustumCulling);
    commands.spawn((dome(), meshes.day.clone(), paints.sky.clone()));
    commands.spawn((dome(), meshes.night.clone(), paints.night_sky.clone(), NightSky(side)));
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

/// In whole metres, so that the materials are not uploaded again in every frame of a walk.
fn climate_at(grounds: &Grounds, space: &Space, point: Vec3) -> Climate {
    grounds.of(space).land.terrain.climate(point.xz().round())
}

fn breathe(
    viewpoint: Single<&WarmPoint, With<Viewpoint>>,
    far: Single<&FarCamera>,
    (grounds, orbit, transition): (Res<Grounds>, Res<Orbit>, Res<Transition>),
    player: Query<&Transform, (With<LocalTraveller>, Without<Side>)>,
    camera: Single<&Transform, (With<GateCamera>, Without<Side>)>,
    (suns, nights): (Query<(&Side, &mut Transform)>, Query<(&NightSky, &mut Visibility)>),
    (mut paints, mut drifts): (ResMut<Assets<Paint>>, ResMut<Assets<DriftPaint>>),
    mut current: Local<([Air; 2], f32)>,
) {
    let climates = [(&viewpoint.space, viewpoint.position), (transition.far_space(), far.shows)]
        .map(|(space, point)| climate_at(&grounds, space, point));
    let airs = climates.each_ref().map(air_of);
    for (&side, mut sun) in suns {
        sun.set_if_neq(
            Transform::from_translation(airs[side as usize].sun)
                .looking_at(Vec3::ZERO, Vec3::NEG_Z),
        );
    }

    // In a glide through a gate the camera is nearer than its orbit, which may differ on the two sides.
    let reach =
        |player: &Transform| orbit.reach().min(camera.translation.distance(player.translation));
    let focus = (4.0 * player.single().map_or(0.0, reach)).round() / 4.0;
    if std::mem::replace(&mut *current, (airs, focus)) != (airs, focus) {
        for (&NightSky(side), mut shown) in nights {
            let is_night = airs[side as usize].night > 0.0;
            shown.set_if_neq(if is_night { Visibility::Inherited } else { Visibility::Hidden });
        }
        for (_, paint) in paints.iter_mut() {
            ([paint.air, paint.far_air], paint.focus) = (airs, focus);
        }
        for (_, drift) in drifts.iter_mut() {
            ([drift.base.air, drift.base.far_air], drift.extension) =
                (airs, Drift::between(climates));
        }
    }
}

fn light_gates(
    mut commands: Commands,
    gates: Query<(Entity, Ref<Gate>)>,
    registry: Res<Registry>,
    grounds: Res<Grounds>,
) {
    for (entity, gate) in
        gates.iter().filter(|(_, gate)| gate.is_changed() || registry.is_changed())
    {
        if let Some(place) = registry.destination(&gate.destination) {
            let air = air_of(&climate_at(&grounds, &place.space, place.arrival.position));
            let light = air.sunlight.min(Vec3::splat(0.8)) * WARMTH + air.night * NORTHERN_LIGHT;
            commands.entity(entity).insert(GateLight(LinearRgba::from_vec3(light).into()));
        }
    }
}
