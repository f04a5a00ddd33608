//! Opens the ground inside the player's own portal onto where the cast leads, with the gates' far camera.

use std::f32::consts::TAU;

use bevy::{
    asset::{AssetPath, embedded_asset, embedded_path},
    light::NotShadowCaster,
    prelude::*,
    render::render_resource::{AsBindGroup, ShaderType},
    shader::ShaderRef,
};
use farstep_shared::teleport::{Arrival, Attempt, Facing, WarmPoint};

use super::{
    cameras::{CastShot, LiveGate, PlayersEye, Shot},
    material::{self, GateAssets},
    projection::Eye,
};
use crate::teleport::{
    far_world::Targets,
    portal::{Aperture, PortalColours},
    status::TeleportStatus,
    style::TeleportStyle,
    transition::Transition,
    warming::is_warm,
};

/// Seconds for the veil to burn away.
const CLEARING: f32 = 1.0;
/// The disc floats this high, just under the rings.
const LIFT: f32 = 0.11;
/// The disc reaches this far under the outer ring, as a share of its radius.
const OVERLAP: f32 = 1.08;
/// The far camera stands this high over the arrival, and looks this far down, in radians.
const HEIGHT: f32 = 3.0;
const PITCH: f32 = -0.06;
/// From the disc's left to its right, in radians.
const FIELD_OF_VIEW: f32 = 1.05;

pub(super) fn plugin(app: &mut App) {
    embedded_asset!(app, "cast_view.wgsl");
    app.add_plugins(MaterialPlugin::<DiscMaterial>::default())
        .init_resource::<CastView>()
        .add_observer(lay_disc);
}

#[derive(Resource)]
pub(super) struct CastView {
    mesh: Handle<Mesh>,
    material: Handle<DiscMaterial>,
    /// The cast whose destination has been warm, and the bearing that the player's camera had then.
    opened: Option<(Attempt, Facing)>,
}

impl FromWorld for CastView {
    fn from_world(world: &mut World) -> Self {
        let far_side = world.resource::<GateAssets>().far_side.clone();
        let flat = |at: Vec2| Vec3::new(at.x, 0.0, -at.y);
        Self {
            mesh: world.add_asset(material::quad(Rect::new(-1.0, -1.0, 1.0, 1.0), Vec3::Y, flat)),
            material: world.add_asset(DiscMaterial { look: default(), far_side }),
            opened: None,
        }
    }
}

#[derive(Component)]
pub(super) struct Disc;

fn lay_disc(add: On<Add, Aperture>, mut commands: Commands, view: Res<CastView>) {
    let model = (Mesh3d(view.mesh.clone()), MeshMaterial3d(view.material.clone()), NotShadowCaster);
    commands.spawn((Name::new("Portal disc"), Disc, model, ChildOf(add.entity)));
}

/// The disc takes the far camera from any gate, since the player is about to go there.
pub(super) fn open(
    (time, targets): (Res<Time<Real>>, Targets),
    (status, eye, points): (Res<TeleportStatus>, Res<PlayersEye>, Query<&WarmPoint>),
    (style, colours, assets): (Res<TeleportStyle>, Res<PortalColours>, Res<GateAssets>),
    floors: Query<(&Aperture, &GlobalTransform)>,
    discs: Query<(&ChildOf, &mut Transform), With<Disc>>,
    (view, mut shot): (ResMut<CastView>, ResMut<CastShot>),
    (mut live, mut transition): (ResMut<LiveGate>, ResMut<Transition>),
    mut materials: ResMut<Assets<DiscMaterial>>,
) {
    let view = view.into_inner();
    // A roll is a surprise.
    let cast = status.journey().filter(|it| status.cast().is_some() && !it.is_random());
    let end = cast.and_then(|it| targets.of(it)).filter(|end| targets.can_show(&end.space));
    let cast = cast.filter(|_| end.is_some());
    shot.0 = None;
    view.opened.take_if(|(attempt, _)| cast.is_none_or(|it| it.attempt() != *attempt));
    if let Some((journey, eye)) = cast.zip(eye.0.as_ref()).filter(|it| is_warm(&points, it.0)) {
        view.opened.get_or_insert((journey.attempt(), bearing(eye)));
    }

    for (floor, mut transform) in discs {
        let Ok((aperture, floor)) = floors.get(floor.parent()) else { continue };
        let radius = OVERLAP * aperture.0;
        *transform = Transform::from_xyz(0.0, LIFT, 0.0).with_scale(Vec3::new(radius, 1.0, radius));
        if let (Some(end), Some(eye), Some((_, first))) = (&end, &eye.0, view.opened) {
            shot.0 = shoot(end.stance(), eye, first, floor.mul_transform(*transform));
            live.0 = None;
            transition.far_space = Some(end.space.clone());
        }
    }

    let Some(before) = materials.get(&view.material).map(|it| it.look) else { return };
    let step = if style.reduced_motion { 1.0 } else { time.delta_secs() / CLEARING };
    let colour = status.cast().and_then(|(route, _)| colours.get(&route.id));
    let look = DiscLook {
        rim: colour.unwrap_or(style.portal).to_linear().to_vec3(),
        clear: if view.opened.is_some() { (before.clear + step).min(1.0) } else { 0.0 },
        pace: f32::from(!style.reduced_motion),
    };
    if (assets.is_changed() || look != before)
        && let Some(mut material) = materials.get_mut(&view.material)
    {
        material.look = look;
    }
}

fn bearing(eye: &Eye) -> Facing {
    Facing::towards((*eye.at.forward() + *eye.at.up()).xz())
}

/// The view from the arrival, fitted to the disc. It turns as the player's camera has turned since `first`.
fn shoot(arrival: Arrival, eye: &Eye, first: Facing, disc: GlobalTransform) -> Option<Shot> {
    const SIDES: usize = 16;
    let corner = |side: usize| {
        // A polygon about the circle.
        let way = Vec2::from_angle(TAU * side as f32 / SIDES as f32) * 1.03;
        disc.transform_point(Vec3::new(way.x, 0.0, way.y))
    };
    let frame = eye.bounds(std::array::from_fn::<_, SIDES, _>(corner))?;
    let aspect_ratio = frame.as_rect().width() / frame.as_rect().height();
    let facing = Facing(arrival.facing.0 + bearing(eye).0 - first.0);
    let at = Transform::from_translation(arrival.position + Vec3::Y * HEIGHT)
        .with_rotation(facing.rotation() * Quat::from_rotation_x(PITCH));
    let fov = 2.0 * ((FIELD_OF_VIEW / 2.0).tan() / aspect_ratio.max(1.0)).atan();
    let lens = PerspectiveProjection { fov, aspect_ratio, ..eye.lens.clone() };
    Some(Shot { eye: Eye { at, lens, pixels: frame.size() }, frame, shows: arrival.position })
}

#[derive(ShaderType, Clone, Copy, Default, PartialEq)]
struct DiscLook {
    rim: Vec3,
    /// How far the veil has burnt away, from 0 to 1.
    clear: f32,
    /// How fast the patterns move.
    pace: f32,
}

#[derive(Asset, TypePath, AsBindGroup, Clone)]
pub(super) struct DiscMaterial {
    #[uniform(0)]
    look: DiscLook,
    #[texture(1, filterable = false)]
    far_side: Handle<Image>,
}

impl Material for DiscMaterial {
    fn fragment_shader() -> ShaderRef {
        AssetPath::from_path_buf(embedded_path!("cast_view.wgsl")).with_source("embedded").into()
    }

    fn alpha_mode(&self) -> AlphaMode {
        AlphaMode::Premultiplied
    }

    /// Over the portal's veil, and under its rings.
    fn depth_bias(&self) -> f32 {
        3.0
    }

    fn enable_prepass() -> bool {
        false
    }

    fn enable_shadows() -> bool {
        false
    }
}
