use bevy::{
    camera::Hdr,
    light::cluster::GlobalClusterSettings,
    post_process::bloom::{Bloom, BloomCompositeMode, BloomPrefilter},
    prelude::*,
    render::{renderer::RenderAdapterInfo, view::NoIndirectDrawing},
};

use super::{paint::Paint, world::drift::DriftPaint};
use crate::{game::preferences::Quality, teleport::GateCamera};

pub(super) fn plugin(app: &mut App) {
    // With a few hundred meshes and no lamps, culling and clustering on the GPU only add shaders to compile.
    app.register_required_components::<Camera3d, NoIndirectDrawing>()
        .add_systems(PreStartup, |mut it: ResMut<GlobalClusterSettings>| it.gpu_clustering = None)
        .add_systems(PreStartup, choose)
        .add_systems(Update, apply.run_if(resource_changed::<Quality>));
}

#[derive(Resource)]
pub(super) struct Requested(pub Option<Quality>);

fn choose(mut commands: Commands, requested: Res<Requested>, adapter: Res<RenderAdapterInfo>) {
    // Bevy does not export the type, so it is known by name.
    let usual = Quality::for_device(&format!("{:?}", adapter.device_type));
    commands.insert_resource(requested.0.unwrap_or(usual).min(Quality::HIGHEST));
}

fn apply(
    mut commands: Commands,
    quality: Res<Quality>,
    camera: Single<Entity, With<GateCamera>>,
    mut suns: Query<&mut DirectionalLight>,
    (mut paints, mut drifts): (ResMut<Assets<Paint>>, ResMut<Assets<DriftPaint>>),
) {
    let has_shadows = *quality == Quality::High;
    suns.iter_mut().for_each(|mut sun| sun.shadow_maps_enabled = has_shadows);
    paints.iter_mut().for_each(|(_, paint)| paint.has_shadows = has_shadows);
    drifts.iter_mut().for_each(|(_, drift)| drift.base.has_shadows = has_shadows);
    let mut camera = commands.entity(*camera);
    match *quality {
        Quality::Low => camera.remove::<(Bloom, Hdr)>().insert(Msaa::Off),
        // Only what is brighter than white blooms, so that the palette stays crisp.
        Quality::High => camera.insert((
            Msaa::Sample4,
            Bloom {
                intensity: 0.3,
                prefilter: BloomPrefilter { threshold: 1.0, threshold_softness: 0.2 },
                composite_mode: BloomCompositeMode::Additive,
                ..Bloom::NATURAL
            },
        )),
    };
}
