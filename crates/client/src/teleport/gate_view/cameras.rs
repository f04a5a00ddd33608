//! The far camera, whose pose relative to the far opening is the player's camera's relative to the gate.

use bevy::{
    camera::{Exposure, Hdr, RenderTarget, Viewport},
    core_pipeline::tonemapping::{DebandDither, Tonemapping},
    light::cluster::ClusterConfig,
    prelude::*,
    render::render_resource::TextureFormat,
};
use farstep_shared::teleport::Gate;

use super::{
    material::GateAssets,
    projection::{Eye, FarProjection},
};
use crate::teleport::passage::ClearGate;

/// The far view starts this far past the far opening, clear of any gate that stands in it.
const CLIP_MARGIN: f32 = 0.03;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<PlayersEye>()
        .init_resource::<LiveGate>()
        .init_resource::<CastShot>()
        .add_observer(spawn);
}

/// What the far camera is to draw for the disc of a cast, while that is open and in view.
#[derive(Resource, Default)]
pub(super) struct CastShot(pub Option<Shot>);

pub(super) struct Shot {
    pub eye: Eye,
    /// The pixels that the disc may cover.
    pub frame: URect,
    pub shows: Vec3,
}

impl Shot {
    /// In metres. The disc is so small that the ground beyond would be a few rows of pixels, and most of its cost.
    const REACH: f32 = 60.0;
}

/// Marks the perspective camera that the player sees through. The plugin then spawns a [`FarCamera`], so
/// filter any query for a single `Camera3d` by this marker.
///
/// If you give its render entity a [`MainPassResolutionOverride`](bevy::camera::MainPassResolutionOverride), give it
/// the same in the main world, and far sides are drawn at that resolution.
#[derive(Component, Clone, Copy, Debug, Default, Reflect)]
#[reflect(Component, Default)]
#[require(Camera3d)]
pub struct GateCamera;

/// Draws a live gate's far side. It copies the [`GateCamera`]'s HDR, MSAA, exposure and tone mapping.
/// Give it the far side's own fog, skybox or render layers.
///
/// Its projection is a custom one, so a shader can tell it by `VIEW_PROJECTION_NONSTANDARD`.
#[derive(Component, Clone, Copy, Debug, Reflect)]
#[reflect(Component)]
#[non_exhaustive]
pub struct FarCamera {
    /// The position of the destination that the camera shows, or last showed.
    pub shows: Vec3,
}

#[derive(Component)]
#[relationship(relationship_target = HasFarCamera)]
struct FarCameraOf(Entity);

#[derive(Component)]
#[relationship_target(relationship = FarCameraOf, linked_spawn)]
struct HasFarCamera(Entity);

#[derive(Component)]
pub(super) struct Rehearsal;

/// The [`GateCamera`] as it will be drawn, glide included.
#[derive(Resource, Default)]
pub(super) struct PlayersEye(pub Option<Eye>);

/// The gate that shows its far side, whenever it is in view.
#[derive(Resource, Default)]
pub(super) struct LiveGate(pub Option<ClearGate>);

fn spawn(add: On<Add, GateCamera>, mut commands: Commands, assets: Res<GateAssets>) {
    commands.spawn((
        (Name::new("Far camera"), FarCamera { shows: Vec3::ZERO }, FarCameraOf(add.entity)),
        (Camera3d::default(), Camera { is_active: false, ..default() }),
        RenderTarget::Image(assets.far_side.clone().into()),
    ));
}

pub(super) fn match_cameras(
    mut commands: Commands,
    own: Single<
        (&Camera, Has<Hdr>, &Msaa, &Exposure, &Tonemapping, &DebandDither, Option<&ClusterConfig>),
        With<GateCamera>,
    >,
    changed: Query<
        (),
        (
            With<GateCamera>,
            Or<(
                Changed<Msaa>,
                Changed<Exposure>,
                Changed<Tonemapping>,
                Changed<DebandDither>,
                Changed<ClusterConfig>,
            )>,
        ),
    >,
    far: Single<(Entity, Has<Hdr>, Ref<FarCamera>)>,
    mut assets: ResMut<GateAssets>,
    mut images: ResMut<Assets<Image>>,
) -> Result {
    let (
        (camera, is_hdr, &msaa, &exposure, &tonemapping, &dither, clusters),
        (entity, was_hdr, marker),
    ) = (*own, far.into_inner());
    let mut far = commands.entity(entity);
    // With HDR, the player's camera tone-maps the whole picture. Without HDR, each camera tone-maps as it draws.
    let tones =
        if is_hdr { (Tonemapping::None, DebandDither::Disabled) } else { (tonemapping, dither) };
    if !changed.is_empty() || was_hdr != is_hdr || marker.is_added() {
        far.insert((msaa, exposure, tones, clusters.copied().unwrap_or_default()));
    }
    match (was_hdr, is_hdr) {
        (false, true) => _ = far.insert(Hdr),
        (true, false) => _ = far.remove::<Hdr>(),
        _ => (),
    }

    let format = if is_hdr { TextureFormat::Rgba16Float } else { TextureFormat::Rgba8UnormSrgb };
    let has =
        images.get(&assets.far_side).map(|image| (image.size(), image.texture_descriptor.format));
    let wanted = camera.physical_viewport_size().filter(|size| size.min_element() > 0);
    if let Some(size) = wanted.filter(|&size| has != Some((size, format))) {
        images.insert(&assets.far_side, Image::new_target_texture(size.x, size.y, format, None))?;
        assets.set_changed();
    }
    Ok(())
}

pub(super) fn aim(
    eye: Res<PlayersEye>,
    (live, cast): (Res<LiveGate>, Res<CastShot>),
    rehearsals: Query<(), With<Rehearsal>>,
    own: Single<&Camera, (With<GateCamera>, Without<FarCamera>)>,
    far: Single<(&mut FarCamera, &mut Camera, &mut Transform, &mut Projection)>,
) {
    let (mut far, mut camera, mut transform, mut projection) = far.into_inner();
    let gate_shows = live.0.as_ref().map(|way| way.arrival.position);
    far.shows = cast.0.as_ref().map(|shot| shot.shows).or(gate_shows).unwrap_or(far.shows);
    let shot = eye.0.as_ref().filter(|_| own.is_active).and_then(|eye| {
        if !rehearsals.is_empty() {
            let whole = URect::from_corners(UVec2::ZERO, eye.pixels);
            return Some((whole, eye.at, FarProjection::whole(eye)));
        } else if let Some(shot) = &cast.0 {
            return Some((
                shot.frame,
                shot.eye.at,
                FarProjection::whole(&shot.eye).reaching(Shot::REACH),
            ));
        }
        let ClearGate { gate, arrival, .. } = live.0.as_ref()?;
        let (at, exit) = (gate.carry(eye.at, *arrival), Gate::exit(*arrival));
        let distance = gate.clearance(eye.at.translation) + CLIP_MARGIN;
        let (frame, plane) = (eye.frame(gate)?, at.rotation.inverse() * *exit.forward());
        Some((frame, at, FarProjection::new(eye, frame, plane.extend(-distance))))
    });
    camera.is_active = shot.is_some();
    camera.viewport = shot.as_ref().map(|(frame, ..)| Viewport {
        physical_position: frame.min,
        physical_size: frame.size(),
        ..default()
    });
    if let Some((_, at, lens)) = shot {
        (camera.order, camera.clear_color) = (own.order - 1, own.clear_color);
        (*transform, *projection) = (at, Projection::custom(lens));
    }
}
