//! Fades out a building or a gate that stands between the camera and the player. Anything smaller is left
//! to the paint, which dissolves a hole in it.

use bevy::{
    camera::primitives::Aabb,
    ecs::system::SystemParam,
    math::bounding::{Aabb3d, IntersectsVolume, RayCast3d},
    mesh::MeshTag,
    prelude::*,
};
use farstep_shared::teleport::Gate;

use super::{landmarks::Arch, scenery::PropFigure};
use crate::game::play::spaces::Elsewhere;
use crate::{
    game::view::{
        frame::ViewSystems,
        paint::{Paint, Paints},
        raycast::ModelRayCast,
    },
    teleport::{GateCamera, GateOpacity, LocalTraveller, Transition},
};

const FADE_SECONDS: f32 = 0.15;
/// The point of the character that must be in sight, above its feet.
const CHEST: f32 = 1.4;
/// A prop fades if it is at least this wide and this deep, in metres.
const BULK: f32 = 3.5;
/// No prop reaches farther from its foot than this, at its natural size.
const LARGEST_PROP: f32 = 40.0;
/// A gate is in the way of a line that passes this near the sides and the top of its opening, in metres.
const GATE_FRAME: Vec2 = Vec2::new(1.4, 1.6);
/// The width and the depth of a gate's pillar, in metres.
const PILLAR: f32 = 1.2;

pub(super) fn plugin(app: &mut App) {
    app.register_required_components::<Gate, Opacity>()
        .register_required_components::<Gate, GateOpacity>()
        .register_required_components::<Arch, Opacity>()
        .register_required_components::<PropFigure, Opacity>()
        .add_systems(Update, (fade_props, fade_gates, repaint).chain().in_set(ViewSystems::Draw));
}

/// From 0, for what has faded out, to 1.
#[derive(Component, PartialEq)]
pub struct Opacity(f32);

impl Default for Opacity {
    fn default() -> Self {
        Self(1.0)
    }
}

impl Opacity {
    /// Whether more of it is gone than is drawn.
    pub fn has_faded(&self) -> bool {
        self.0 < 0.5
    }
}

#[derive(SystemParam)]
struct Sight<'w, 's> {
    camera: Single<'w, 's, &'static Transform, With<GateCamera>>,
    player: Query<'w, 's, &'static Transform, With<LocalTraveller>>,
    transition: Res<'w, Transition>,
    time: Res<'w, Time<Real>>,
}

impl Sight<'_, '_> {
    /// The ray from the camera to the player's chest, with its length.
    fn line(&self) -> Option<(Ray3d, f32)> {
        let chest = self.player.single().ok()?.translation + Vec3::Y * CHEST;
        let (direction, length) = Dir3::new_and_length(chest - self.camera.translation).ok()?;
        Some((Ray3d::new(self.camera.translation, direction), length))
    }

    fn fade(&self, mut opacity: Mut<Opacity>, is_in_the_way: bool) {
        // In the dark, nothing may be left to settle.
        let is_dark = self.transition.cover() == 1.0;
        let step = if is_dark { 1.0 } else { self.time.delta_secs() / FADE_SECONDS };
        let next = opacity.0 + if is_in_the_way { -step } else { step };
        opacity.set_if_neq(Opacity(next.clamp(0.0, 1.0)));
    }
}

fn fade_props(
    sight: Sight,
    rays: ModelRayCast,
    props: Query<(Entity, &Transform, &Aabb, &ChildOf, &mut Opacity), With<PropFigure>>,
    elsewhere: Query<(), With<Elsewhere>>,
) {
    let line = sight.line();
    for (prop, at, bounds, cell, opacity) in props {
        let is_in_the_way = line.is_some_and(|(ray, length)| {
            let underfoot =
                Ray3d::new(ray.get_point(length) - Vec3::Y * (CHEST - 0.3), Dir3::NEG_Y);
            at.translation.distance(ray.origin) < length + LARGEST_PROP * at.scale.x
                && 2.0 * bounds.half_extents.xz().min_element() * at.scale.x >= BULK
                && !elsewhere.contains(cell.parent())
                && !rays.hits(prop, ray, length).is_empty()
                && rays.hits(prop, underfoot, 0.6).is_empty()
        });
        sight.fade(opacity, is_in_the_way);
    }
}

fn fade_gates(sight: Sight, gates: Query<(AnyOf<(&Gate, &Arch)>, Has<Elsewhere>, &mut Opacity)>) {
    let line = sight.line().filter(|_| !sight.transition.is_entering_gate());
    for ((gate, arch), is_elsewhere, opacity) in gates {
        let Some(gate) = gate.or(arch.map(|arch| &arch.0)) else { continue };
        let (entry, frame) = (gate.entry(), gate.size * Vec2::new(0.5, 1.0) + GATE_FRAME);
        let crossing = line.filter(|_| !is_elsewhere).and_then(|(ray, length)| {
            let plane = InfinitePlane3d::new(entry.back());
            let distance =
                ray.intersect_plane(entry.translation, plane).filter(|&it| it < length)?;
            Some(entry.rotation.inverse() * (ray.get_point(distance) - entry.translation))
        });
        let is_in_the_way = crossing.is_some_and(|at| at.xy().abs().cmplt(frame).all())
            || line.is_some_and(|line| !is_elsewhere && passes_a_pillar(gate, line));
        sight.fade(opacity, is_in_the_way);
    }
}

/// Seen from its side, a gate hides the player though no line crosses its opening.
fn passes_a_pillar(gate: &Gate, (ray, length): (Ray3d, f32)) -> bool {
    let (entry, half) = (gate.entry(), Vec3::new(PILLAR, gate.size.y, PILLAR) / 2.0);
    let turn = entry.rotation.inverse();
    let line =
        RayCast3d::new(turn * (ray.origin - entry.translation), turn * ray.direction, length);
    [-1.0, 1.0].into_iter().any(|side| {
        let centre = Vec3::new(side * (gate.size.x / 2.0 + half.x), half.y, 0.0);
        line.intersects(&Aabb3d::new(centre, half))
    })
}

fn repaint(
    mut commands: Commands,
    camera: Single<&Transform, With<GateCamera>>,
    paints: Res<Paints>,
    models: Query<
        (Entity, Ref<Opacity>, AnyOf<(&PropFigure, &Arch)>, &mut MeshMaterial3d<Paint>),
        Or<(Changed<Opacity>, With<Arch>)>,
    >,
    openings: Query<(&Opacity, &mut GateOpacity), Changed<Opacity>>,
) {
    for (entity, opacity, (prop, arch), mut paint) in models {
        // A floor has no hole dissolved in it. Nor has an arch, unless the camera is following a traveller out.
        let is_solid = prop.is_some_and(|prop| prop.0.is_floor())
            || arch.is_some_and(|arch| arch.0.clearance(camera.translation) > 0.0);
        let is_whole = opacity.0 == 1.0;
        paint.set_if_neq(
            if is_solid && is_whole { &paints.solid } else { &paints.yielding }.clone(),
        );
        if opacity.is_changed() && !(is_whole && opacity.is_added()) {
            commands.entity(entity).try_insert(MeshTag((255.0 * (1.0 - opacity.0)).round() as u32));
        }
    }
    for (opacity, mut opening) in openings {
        opening.0 = opacity.0;
    }
}
