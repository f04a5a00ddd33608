//! What the GPU adds to "warm": cells uploaded, and no pipeline still compiling.

use std::collections::BTreeSet;

use bevy::{
    diagnostic::FrameCount,
    material::descriptor::PipelineDescriptor,
    prelude::*,
    render::{MainWorld, RenderApp, render_resource::PipelineCache},
};
use farstep_shared::teleport::WarmPoint;

use super::scenery::Uploaded;
use crate::{
    game::play::streaming::{Cells, needed_by},
    teleport::TeleportClientSystems,
};

/// The renderer runs a frame behind, so what it is given is on the GPU after this many.
const UPLOAD_FRAMES: u32 = 2;
/// An empty queue can also mean that nothing has been queued yet, so it must stay empty this long.
const QUIET_FRAMES: u32 = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<QuietFrames>()
        .add_systems(Update, hold_points.in_set(TeleportClientSystems::Warm));
    if let Some(renderer) = app.get_sub_app_mut(RenderApp) {
        renderer.add_systems(ExtractSchedule, watch_pipelines);
    }
}

/// Frames since a pipeline was last waiting.
#[derive(Resource, Default)]
pub struct QuietFrames(pub u32);

fn watch_pipelines(mut main: ResMut<MainWorld>, pipelines: Res<PipelineCache>) {
    let waiting: BTreeSet<_> = pipelines.waiting_pipelines().collect();
    let known = pipelines.pipelines().enumerate().filter(|(id, _)| waiting.contains(id));
    let is_compiling = !waiting.is_empty()
        && known.filter(|(_, it)| !has_shader(&it.descriptor)).count() < waiting.len();
    let mut quiet = main.resource_mut::<QuietFrames>();
    quiet.0 = if is_compiling { 0 } else { quiet.0.saturating_add(1) };
}

/// Where there are no compute shaders, Bevy queues a compute pipeline with none, which waits for ever.
fn has_shader(pipeline: &PipelineDescriptor) -> bool {
    !matches!(pipeline, PipelineDescriptor::ComputePipelineDescriptor(it) if it.shader == Handle::default())
}

pub fn hold_points(
    frame: Res<FrameCount>,
    quiet: Res<QuietFrames>,
    cells: Res<Cells>,
    uploads: Query<&Uploaded>,
    points: Query<&mut WarmPoint>,
) {
    let on_the_gpu = |point: &WarmPoint, cell| {
        let upload = cells.get(&point.space, cell).and_then(|entity| uploads.get(entity).ok());
        upload.is_some_and(|upload| frame.0.wrapping_sub(upload.0) >= UPLOAD_FRAMES)
    };
    for mut point in points {
        if quiet.0 < QUIET_FRAMES || !needed_by(&point).all(|cell| on_the_gpu(&point, cell)) {
            point.hold();
        }
    }
}
