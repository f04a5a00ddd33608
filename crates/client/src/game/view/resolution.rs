//! Draws the scene in fewer pixels than the window has, and stretches it before the HUD is drawn on top.

use bevy::{
    asset::{AssetPath, embedded_asset, embedded_path},
    camera::MainPassResolutionOverride,
    core_pipeline::{
        Core3dSystems,
        fullscreen_material::{FullscreenMaterial, FullscreenMaterialPlugin},
    },
    ecs::{schedule::ScheduleConfigs, system::BoxedSystem},
    prelude::*,
    render::{
        Extract, RenderApp, extract_component::ExtractComponent, render_resource::ShaderType,
        renderer::CurrentView, sync_world::RenderEntity,
    },
    shader::ShaderRef,
};

use super::frame::ViewSystems;
use crate::teleport::GateCamera;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "resolution/stretch.wgsl");
    app.insert_resource(SceneScale::FULL)
        .register_required_components::<GateCamera, Stretch>()
        .add_plugins(FullscreenMaterialPlugin::<Stretch>::default())
        .add_systems(Update, resize.in_set(ViewSystems::Camera));
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.add_systems(ExtractSchedule, extract);
    }
}

/// The share of the window's width and height that the scene is drawn in.
#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct SceneScale(pub f32);

impl SceneScale {
    pub const FULL: Self = Self(1.0);
}

/// The camera has it even at full scale, so that its pipeline is ready.
#[derive(Component, ExtractComponent, ShaderType, Clone, Copy, Default, PartialEq)]
struct Stretch {
    /// The scene's width and height in pixels, and then the window's.
    sizes: Vec4,
}

impl FullscreenMaterial for Stretch {
    fn fragment_shader() -> ShaderRef {
        let path = embedded_path!("resolution/stretch.wgsl");
        AssetPath::from_path_buf(path).with_source("embedded").into()
    }

    fn schedule_configs(system: ScheduleConfigs<BoxedSystem>) -> ScheduleConfigs<BoxedSystem> {
        system.in_set(Core3dSystems::EarlyPostProcess).run_if(
            |view: Res<CurrentView>, reduced: Query<(), With<MainPassResolutionOverride>>| {
                reduced.contains(view.0)
            },
        )
    }
}

fn resize(
    mut commands: Commands,
    scale: Res<SceneScale>,
    camera: Single<(Entity, &Camera, &mut Stretch)>,
) {
    let (entity, camera, mut stretch) = camera.into_inner();
    let Some(window) = camera.physical_viewport_size().map(|it| it.as_vec2()) else { return };
    let scene = (window * scale.0).ceil();
    if stretch.set_if_neq(Stretch { sizes: Vec4::from((scene, window)) }) {
        match scene == window {
            true => commands.entity(entity).remove::<MainPassResolutionOverride>(),
            false => commands.entity(entity).insert(MainPassResolutionOverride(scene.as_uvec2())),
        };
    }
}

fn extract(
    mut commands: Commands,
    cameras: Extract<Query<(RenderEntity, Option<&MainPassResolutionOverride>), With<Stretch>>>,
) {
    for (camera, size) in &cameras {
        match size {
            Some(size) => commands.entity(camera).insert(MainPassResolutionOverride(size.0)),
            None => commands.entity(camera).remove::<MainPassResolutionOverride>(),
        };
    }
}
