//! Finds what is drawn under the pointer.

use std::{f32::consts::TAU, iter::once};

use bevy::{
    camera::visibility::RenderLayers, ecs::system::SystemParam, picking::pointer::PointerId,
    prelude::*,
};
use farstep_shared::{
    game::{
        character::Identity,
        world::{Ground, SEA_LEVEL},
    },
    teleport::Gate,
};

use super::{
    paint::Paint,
    raycast::ModelRayCast,
    world::{
        landmarks::{Arch, QuestGiver, StationFigure},
        occluders::Opacity,
        townsfolk::Townsperson,
    },
};
use crate::game::play::spaces::Elsewhere;
use crate::teleport::{GateOutline, LocalTraveller, SpaceViewPlugin};

/// No click reaches farther than the eye can see.
const REACH: f32 = 140.0;
/// A click on the background that misses a creature or a pile of loot by these many degrees still takes it.
const NEAR_MISSES: &[f32] = &[0.7, 1.4];
/// A tap may miss by about half the width of a finger.
const NEAR_MISSES_BY_TOUCH: &[f32] = &[0.7, 1.4, 2.2, 3.0];
/// The width of a gate's glowing rim, in metres.
const RIM: f32 = 0.3;

/// The player has clicked this character, pile of loot, station or gate.
#[derive(EntityEvent)]
pub struct Clicked(pub Entity);

/// On a name plate: a click on it is a click on this entity.
#[derive(Component)]
pub struct LabelOf(pub Entity);

pub enum Pick {
    Thing(Entity),
    /// A point of the ground, or of anything else that a click does nothing to.
    Scenery(Vec3),
}

type IsThing = (
    Or<(With<Identity>, With<Townsperson>, With<QuestGiver>, With<StationFigure>, With<Arch>)>,
    Without<LocalTraveller>,
);

#[derive(SystemParam)]
pub struct Picker<'w, 's> {
    rays: ModelRayCast<'w, 's>,
    models: Query<
        'w,
        's,
        (
            Entity,
            &'static MeshMaterial3d<Paint>,
            &'static InheritedVisibility,
            &'static RenderLayers,
            Option<&'static Opacity>,
        ),
    >,
    things: Query<'w, 's, (Option<&'static Identity>, Has<StationFigure>, Has<Arch>), IsThing>,
    gates: Query<'w, 's, (Entity, &'static Gate, &'static Opacity), Without<Elsewhere>>,
    parents: Query<'w, 's, &'static ChildOf>,
    paints: Res<'w, Assets<Paint>>,
    ground: Res<'w, Ground>,
}

impl Picker<'_, '_> {
    /// `ray` is one of those of the camera at `eye`.
    pub fn under(&self, ray: Ray3d, eye: &GlobalTransform, pointer: PointerId) -> Option<Pick> {
        let drawn: Vec<_> = self.drawn_models().collect();
        let models = drawn.iter().filter_map(|&(model, paint)| {
            Some((self.meet_model(model, paint, ray, eye)?, self.thing_of(model)))
        });
        let fronts = self.meet_gates(ray, true).map(|(distance, gate)| (distance, Some(gate)));
        let ground = self.meet_ground(ray).map(|distance| (distance, None));
        let first = nearest(models.chain(fronts).chain(ground));
        if let Some((_, Some(thing))) = first {
            return Some(Pick::Thing(thing));
        }

        let background = first.map_or(REACH, |(distance, _)| distance);
        // From behind, a gate is an empty frame. It gives way only to a thing that is hit through it.
        if let Some((_, gate)) = nearest(self.meet_gates(ray, false)).filter(|it| it.0 < background)
        {
            return Some(Pick::Thing(gate));
        }
        let small: Vec<_> = drawn
            .iter()
            .filter_map(|&(model, paint)| Some((model, paint, self.thing_of(model)?)))
            .filter(|&(.., thing)| self.is_easily_missed(thing))
            .collect();
        let misses = if pointer.is_touch() { NEAR_MISSES_BY_TOUCH } else { NEAR_MISSES };
        let near_miss = rays_around(ray, misses).find_map(|ray| {
            let hits = small.iter().filter_map(|&(model, paint, thing)| {
                Some((self.meet_model(model, paint, ray, eye)?, thing))
            });
            nearest(hits).filter(|&(distance, _)| distance < background + 1.0)
        });
        match near_miss {
            Some((_, thing)) => Some(Pick::Thing(thing)),
            None => first.map(|(distance, _)| Pick::Scenery(ray.get_point(distance))),
        }
    }

    fn drawn_models(&self) -> impl Iterator<Item = (Entity, &Paint)> {
        self.models.iter().filter_map(|(model, paint, visibility, layers, opacity)| {
            let paint = self.paints.get(paint).filter(|paint| paint.is_opaque())?;
            let is_here = layers.intersects(&RenderLayers::layer(SpaceViewPlugin::NEAR));
            (is_here && visibility.get() && !opacity.is_some_and(Opacity::has_faded))
                .then_some((model, paint))
        })
    }

    fn thing_of(&self, model: Entity) -> Option<Entity> {
        once(model).chain(self.parents.iter_ancestors(model)).find(|&it| self.things.contains(it))
    }

    /// Other players are not, or there would be no ground left to click in a crowd.
    fn is_easily_missed(&self, thing: Entity) -> bool {
        self.things.get(thing).is_ok_and(|(identity, is_station, is_arch)| {
            !(is_station || is_arch || matches!(identity, Some(Identity::Player(_))))
        })
    }

    fn meet_model(
        &self,
        model: Entity,
        paint: &Paint,
        ray: Ray3d,
        eye: &GlobalTransform,
    ) -> Option<f32> {
        let seen = |distance| eye.affine().inverse().transform_point3(ray.get_point(distance));
        let hits = self.rays.hits(model, ray, REACH).into_iter();
        hits.filter(|hit| hit.is_front && !paint.dissolves(seen(hit.distance)))
            .map(|hit| hit.distance)
            .min_by(f32::total_cmp)
    }

    /// The openings that the ray passes through, from their fronts or from their backs.
    fn meet_gates(&self, ray: Ray3d, from_front: bool) -> impl Iterator<Item = (f32, Entity)> {
        self.gates.iter().filter_map(move |(entity, gate, opacity)| {
            let entry = gate.entry();
            let distance =
                ray.intersect_plane(entry.translation, InfinitePlane3d::new(entry.back()))?;
            let at =
                (entry.rotation.inverse() * (ray.get_point(distance) - entry.translation)).xy();
            let is_inside = at.y >= 0.0 && GateOutline::of(gate).distance(at) <= RIM;
            let is_front = gate.clearance(ray.origin) > 0.0;
            (is_inside && is_front == from_front && !opacity.has_faded())
                .then_some((distance, entity))
        })
    }

    fn meet_ground(&self, ray: Ray3d) -> Option<f32> {
        const STEP: f32 = 0.2;
        (1..(REACH / STEP) as u32).map(|step| step as f32 * STEP).find(|&distance| {
            let point = ray.get_point(distance);
            let terrain = self.ground.terrain(point.xz());
            let plan = self.ground.land.floor_plan();
            plan.is_some_and(|plan| plan.tile_at(point.xz()).is_wall())
                || terrain.is_some_and(|surface| point.y <= surface.height.max(SEA_LEVEL))
        })
    }
}

fn nearest<T>(hits: impl Iterator<Item = (f32, T)>) -> Option<(f32, T)> {
    hits.min_by(|a, b| a.0.total_cmp(&b.0))
}

/// A ring of rays for each of these angles in degrees, in their order.
fn rays_around(ray: Ray3d, angles: &[f32]) -> impl Iterator<Item = Ray3d> {
    const RAYS: u8 = 8;
    let across = ray.direction.any_orthonormal_vector();
    angles.iter().flat_map(move |degrees| {
        (0..RAYS).map(move |index| {
            let turn =
                Quat::from_axis_angle(*ray.direction, TAU * f32::from(index) / f32::from(RAYS));
            let tilt = Quat::from_axis_angle(turn * across, degrees.to_radians());
            Ray3d::new(ray.origin, tilt * ray.direction)
        })
    })
}
