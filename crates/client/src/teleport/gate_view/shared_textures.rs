//! Lets the far camera draw in the colour and depth textures of the player's camera.
//!
//! Bevy keeps those textures for each render target, and frees them when no camera draws to it. With a target
//! of its own, the far camera would allocate 530 MB at 4K each time that a gate came into view. So in the
//! render world the far camera takes the target of the player's camera, and its picture is copied out before
//! the player's camera draws.

use bevy::{
    camera::CameraOutputMode,
    core_pipeline::{Core3d, Core3dSystems},
    prelude::*,
    render::{
        Extract, Render, RenderApp, RenderSystems,
        camera::ExtractedCamera,
        render_asset::RenderAssets,
        render_resource::{Extent3d, Origin3d, TexelCopyTextureInfo},
        renderer::{RenderContext, ViewQuery},
        sync_world::RenderEntity,
        texture::GpuImage,
        view::{ExtractedView, ViewDepthTexture, ViewTarget},
    },
};

use super::{
    cameras::{FarCamera, GateCamera},
    material::GateAssets,
};

pub(super) fn plugin(app: &mut App) {
    let Some(renderer) = app.get_sub_app_mut(RenderApp) else { return };
    renderer
        .init_resource::<CameraPair>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            share_target.after(RenderSystems::CreateViews).before(RenderSystems::Specialize),
        )
        .add_systems(Core3d, copy_far_side.after(Core3dSystems::PostProcess));
}

#[derive(Resource, Default)]
struct CameraPair {
    /// The far camera and the player's, in the render world.
    cameras: Option<[Entity; 2]>,
    far_side: AssetId<Image>,
}

fn extract(
    far: Extract<Query<RenderEntity, With<FarCamera>>>,
    own: Extract<Query<RenderEntity, With<GateCamera>>>,
    assets: Extract<Res<GateAssets>>,
    mut pair: ResMut<CameraPair>,
) {
    pair.cameras = far.single().ok().zip(own.single().ok()).map(Into::into);
    pair.far_side = assets.far_side.id();
}

fn share_target(
    mut commands: Commands,
    pair: Res<CameraPair>,
    mut cameras: Query<(&mut ExtractedCamera, &ExtractedView)>,
) {
    let Some(entities @ [far_entity, _]) = pair.cameras else { return };
    match cameras.get_many_mut(entities) {
        Ok([(mut far, far_view), (own, own_view)]) => {
            // Textures of another format cannot be shared, so the far camera then keeps its own target.
            if far_view.target_format == own_view.target_format {
                far.target = own.target.clone();
                far.physical_target_size = own.physical_target_size;
                far.output_mode = CameraOutputMode::Skip;
            }
        }
        // Release an idle far camera's textures, or it would keep its last frame's and the window's alive.
        Err(_) => _ = commands.entity(far_entity).try_remove::<(ViewTarget, ViewDepthTexture)>(),
    }
}

fn copy_far_side(
    view: ViewQuery<(Entity, &ExtractedCamera, &ExtractedView, &ViewTarget)>,
    pair: Res<CameraPair>,
    images: Res<RenderAssets<GpuImage>>,
    mut context: RenderContext,
) {
    let (entity, camera, view, target) = view.into_inner();
    let is_shared = pair.cameras.is_some_and(|[far, _]| far == entity)
        && matches!(camera.output_mode, CameraOutputMode::Skip);
    let Some(image) = images.get(pair.far_side).filter(|_| is_shared) else { return };
    let (from, to) = (target.main_texture(), &image.texture);
    let [x, y, width, height] = view.viewport.to_array();
    // For a frame after a change of size or quality, the image may be the old one.
    let fits = [from, to].iter().all(|it| x + width <= it.width() && y + height <= it.height());
    if fits && from.format() == to.format() {
        let origin = Origin3d { x, y, z: 0 };
        context.command_encoder().copy_texture_to_texture(
            TexelCopyTextureInfo { origin, ..from.as_image_copy() },
            TexelCopyTextureInfo { origin, ..to.as_image_copy() },
            Extent3d { width, height, depth_or_array_layers: 1 },
        );
    }
}
