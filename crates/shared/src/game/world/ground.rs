//! Where a character can stand.

use std::{f32::consts::TAU, sync::Arc};

use bevy::{platform::collections::HashMap, prelude::*};
use thiserror::Error;

use super::{
    cell::{CellId, Land, MARGIN, Surface},
    floor_plan::Tile,
    solid::{PlacedTrimesh, Shape, Solid},
    stature::{self, BODY_RADIUS, KNEE, SHUFFLE, SOLE, STEP_UP, WAIST},
    terrain::SEA_LEVEL,
};
use crate::{
    game::catalogue::{Catalogue, StationModel},
    teleport::{Atlas, Space},
};

/// The deepest drop that a character steps off. Nothing falls.
const STEP_DOWN: f32 = 1.2;
/// How far a character would step aside to reach round something, in metres.
const SIDESTEP: f32 = 2.0;
const WADING_DEPTH: f32 = 0.3;
/// The cosine of the steepest slope, 42°.
const STEEPEST: f32 = 0.743;
/// Above everything.
const SKY: f32 = 1000.0;
/// Feet that are put down inside a pile of low things rise through this many.
const MOST_LAYERS: usize = 4;

/// One space's land, with the stations, hearths and gates that stand on it. A client has that of the space in
/// view as a resource.
#[derive(Resource, Clone)]
pub struct Ground {
    pub space: Space,
    pub land: Arc<Land>,
    fixtures: Arc<Fixtures>,
}

/// The same solids twice: for a line of sight, and for a stride among a dungeon's many gates.
#[derive(Default)]
struct Fixtures {
    by_cell: HashMap<CellId, Vec<Solid>>,
    by_square: HashMap<IVec2, Vec<Solid>>,
}

impl Fixtures {
    /// In metres.
    const SQUARE: f32 = 4.0;

    fn square(point: Vec2) -> IVec2 {
        (point / Self::SQUARE).floor().as_ivec2()
    }

    fn add(&mut self, solid: &Solid) {
        let area = solid.bounds().inflate(MARGIN);
        for cell in CellId::covering(area) {
            self.by_cell.entry(cell).or_default().push(solid.clone());
        }
        let [first, last] = [area.min, area.max].map(Self::square);
        for x in first.x..=last.x {
            for z in first.y..=last.y {
                self.by_square.entry(IVec2::new(x, z)).or_default().push(solid.clone());
            }
        }
    }
}

/// Why a character cannot stand somewhere.
#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
pub enum Unfit {
    #[error("outside the world")]
    OutsideWorld,
    #[error("under water")]
    UnderWater,
    #[error("in lava")]
    InLava,
    #[error("too steep")]
    TooSteep,
    #[error("inside a collider")]
    InsideCollider,
    #[error("inside a wall")]
    InWall,
}

impl Ground {
    /// From the edge of a standing gate's opening to the middle of its frame.
    pub const GATE_FRAME: f32 = 0.45;

    pub fn bare(space: Space, land: Arc<Land>) -> Self {
        Self { space, land, fixtures: default() }
    }

    pub(super) fn furnished(&self, atlas: &Atlas, catalogue: &Catalogue) -> Self {
        let stations =
            atlas.stations.iter().filter(|it| it.space == self.space).map(
                |station| match catalogue.station_models.get(&station.network) {
                    Some(StationModel::Tree) => (station.position, 1.1),
                    _ => (station.position, 0.9),
                },
            );
        let hearths = catalogue
            .hearths
            .values()
            .filter(|it| it.arrival.space == self.space)
            .map(|hearth| (hearth.position, 0.8));
        let pillars =
            catalogue.gates.values().filter(|it| it.space == self.space).flat_map(|gate| {
                [-1.0, 1.0].map(|side| {
                    (
                        gate.entry().transform_point(
                            Vec3::X * side * (gate.size.x / 2.0 + Self::GATE_FRAME),
                        ),
                        0.4,
                    )
                })
            });

        let mut fixtures = Fixtures::default();
        for (foot, radius) in stations.chain(hearths).chain(pillars) {
            let post = Shape::post(Vec2::ZERO, radius, 1.6);
            fixtures.add(&post.placed(&Transform::from_translation(foot)));
        }
        Self { fixtures: Arc::new(fixtures), ..self.clone() }
    }

    /// The terrain at a point, whatever is built over it. `None` off the map.
    pub fn terrain(&self, point: Vec2) -> Option<Surface> {
        let cell = self.land.cell(CellId::at(point)).filter(|_| point.is_finite())?;
        Some(cell.surface(point))
    }

    /// What feet at this position would rest on.
    pub fn surface(&self, feet: Vec3) -> Option<Surface> {
        let mut surface = self.terrain_or_deck(feet)?;
        let mut level = feet.y.max(surface.height);
        for _ in 0..MOST_LAYERS {
            let models = self.models_near(feet.xz(), SOLE);
            let heights = models.filter_map(|it| it.support(feet.with_y(level + KNEE), SOLE));
            let Some(height) = heights.reduce(f32::max).filter(|&it| it > surface.height) else {
                break;
            };
            surface = Surface { height, normal: Vec3::Y, built: true };
            if height <= level {
                break;
            }
            level = height;
        }
        Some(surface)
    }

    fn terrain_or_deck(&self, feet: Vec3) -> Option<Surface> {
        let mut surface = self.terrain(feet.xz())?;
        let origin = feet + Vec3::Y * STEP_UP;
        let decks = self.solids_near(feet.xz(), 0.0).filter(|solid| solid.deck);
        for deck in decks {
            let drop = deck.cast_ray(origin, Vec3::NEG_Y, origin.y - surface.height);
            if let Some(drop) = drop.filter(|&drop| drop > 0.0) {
                surface = Surface { height: origin.y - drop, normal: Vec3::Y, built: true };
            }
        }
        Some(surface)
    }

    /// The point on the highest deck here, or the terrain. A model's roof or beam counts only if there is no room
    /// to stand under it.
    pub fn top(&self, point: Vec2) -> Option<Vec3> {
        let sky = Vec3::new(point.x, SKY, point.y);
        // A ray from the sky is only good to a few millimetres, so ask again from close by.
        let settle =
            |rough: Surface| Some(sky.with_y(self.surface(sky.with_y(rough.height))?.height));
        let under = settle(self.terrain_or_deck(sky)?)?;
        if self.is_by_a_model(point) && self.footing(under).is_err() {
            settle(self.surface(sky)?)
        } else {
            Some(under)
        }
    }

    /// Whether a model's triangles may be within a stride of a body here.
    pub fn is_by_a_model(&self, point: Vec2) -> bool {
        self.models_near(point, MARGIN).next().is_some()
    }

    /// Tells apart the floors that a model may have over one point. Elsewhere it is `None`.
    pub(super) fn storey(&self, feet: Vec3) -> Option<i32> {
        self.is_by_a_model(feet.xz()).then(|| feet.y.floor() as i32)
    }

    /// Settles feet onto the surface under them, if a character can stand there.
    pub fn footing(&self, feet: Vec3) -> Result<Vec3, Unfit> {
        let surface = self.surface(feet).filter(|_| feet.is_finite()).ok_or(Unfit::OutsideWorld)?;
        let feet = feet.with_y(surface.height);
        let plan = self.land.floor_plan();
        let tile = plan.map(|plan| plan.tile_at(feet.xz()));
        if plan.is_some_and(|plan| !plan.area().contains(feet.xz())) {
            Err(Unfit::OutsideWorld)
        } else if tile.is_some_and(Tile::is_wall) {
            Err(Unfit::InWall)
        } else if surface.height < SEA_LEVEL - WADING_DEPTH
            || (tile == Some(Tile::Water) && !surface.built)
        {
            Err(Unfit::UnderWater)
        } else if !surface.built && self.land.terrain.is_lava(feet.xz()) {
            Err(Unfit::InLava)
        } else if surface.normal.y < STEEPEST {
            Err(Unfit::TooSteep)
        } else if self.overlaps(feet, BODY_RADIUS - 0.02).next().is_some() {
            Err(Unfit::InsideCollider)
        } else {
            Ok(feet)
        }
    }

    /// The nearest footing within `radius`, on this side of any wall.
    pub fn nearest_footing(&self, feet: Vec3, radius: f32) -> Result<Vec3, Unfit> {
        self.footing(feet).or_else(|unfit| {
            let feet = feet.with_y(self.surface(feet).ok_or(unfit)?.height);
            offsets(radius).find_map(|offset| self.footing_beside(feet, offset)).ok_or(unfit)
        })
    }

    /// The nearest footing within `radius` that is `gap` from each of `others`, and that `suits`.
    pub fn nearest_room(
        &self,
        feet: Vec3,
        radius: f32,
        others: impl IntoIterator<Item = Vec3>,
        gap: f32,
        suits: impl Fn(Vec3) -> bool,
    ) -> Option<Vec3> {
        let near = others.into_iter().filter(|other| other.distance(feet) <= radius + gap);
        let mut others: Vec<_> = near.map(|other| other.xz()).collect();
        // A crowd that is too large for the room stands on one spot.
        others.dedup();
        let free = [Vec2::ZERO].into_iter().chain(offsets(radius)).filter(|&offset| {
            let spot = feet.xz() + offset;
            let taker = others.iter().position(|other| other.distance_squared(spot) < gap * gap);
            // Whoever takes up this spot is likely to take up those around it, so is asked first.
            taker.inspect(|&index| others[..=index].rotate_right(1)).is_none()
        });
        let mut spots = free.filter_map(|offset| self.footing_beside(feet, offset));
        spots.find(|&spot| spot.distance(feet) <= radius && suits(spot))
    }

    /// The footing at this offset, if no wall stands between.
    fn footing_beside(&self, feet: Vec3, offset: Vec2) -> Option<Vec3> {
        let spot = self.footing(feet + Vec3::new(offset.x, 0.0, offset.y)).ok()?;
        let (from, to) = (feet + Vec3::Y * WAIST, spot + Vec3::Y * WAIST);
        (offset == Vec2::ZERO || self.obstruction(from, to, 0.0).is_none()).then_some(spot)
    }

    /// The distance along a short line to the first wall, or the first prop that is at least `width`
    /// across, other than any that it starts in.
    pub fn obstruction(&self, from: Vec3, to: Vec3, width: f32) -> Option<f32> {
        let (direction, length) = (to - from).normalize_and_length();
        let (middle, reach) = (from.midpoint(to).xz(), length / 2.0);
        let wall = self.land.floor_plan().and_then(|plan| plan.first_wall(from.xz(), to.xz()));
        CellId::covering(Rect::from_corners(from.xz(), to.xz()))
            .flat_map(|cell| self.solids_in(cell))
            .filter(|solid| solid.is_within(reach, middle) && solid.bounds().width() >= width)
            .filter_map(|solid| solid.cast_ray(from, direction, length))
            .chain(wall.map(|share| share * length))
            .filter(|&distance| distance > 0.0)
            .min_by(f32::total_cmp)
    }

    /// Whether a wall of the floor plan stands between two fighters. Outdoors, nothing parts them.
    pub fn is_parted(&self, one: Vec3, other: Vec3) -> bool {
        self.land.floor_plan().is_some_and(|plan| plan.first_wall(one.xz(), other.xz()).is_some())
    }

    /// Whether a wall stands between a character and the foot of something near it. A post or a barrel, which
    /// a couple of steps lead round, is no wall.
    pub fn is_walled_off(&self, feet: Vec3, thing: Vec3) -> bool {
        // From the thing, so that its own collider is passed over.
        let is_in_view = |feet: Vec3| {
            self.obstruction(thing + Vec3::Y * WAIST, feet + Vec3::Y * WAIST, 0.0).is_none()
        };
        let steps_aside = |turn: u8| {
            let stride = Vec2::from_angle(f32::from(turn) * TAU / 16.0) * SIDESTEP / 8.0;
            std::iter::successors(Some(feet), move |&at| self.step_to(at, at.xz() + stride)).take(9)
        };
        !(0..16).flat_map(steps_aside).any(is_in_view)
    }

    /// Where a step leads, if nothing at all is in its way.
    pub(super) fn step_to(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        if !self.is_by_a_model(to) {
            return self.tread(from, to);
        }
        let parts = (from.xz().distance(to) / SHUFFLE).ceil().max(1.0);
        let short_of = |left: u32| to + (from.xz() - to) * (left as f32 / parts);
        (0..parts as u32).rev().try_fold(from, |feet, left| self.tread(feet, short_of(left)))
    }

    fn tread(&self, from: Vec3, to: Vec2) -> Option<Vec3> {
        let feet = self.footing(Vec3::new(to.x, from.y, to.y)).ok()?;
        (from.y - feet.y <= STEP_DOWN).then_some(feet)
    }

    /// Where a step leads after sliding along whatever is in its way. It must be shorter than a
    /// body's radius, so that nothing is passed through.
    pub(super) fn slide(&self, from: Vec3, step: Vec2) -> Vec3 {
        if !self.is_by_a_model(from.xz()) {
            return self.glance(from, step);
        }
        self.step_to(from, from.xz() + step).unwrap_or_else(|| {
            let parts = (step.length() / SHUFFLE).ceil();
            (0..parts as u32).fold(from, |feet, _| {
                let ahead = self.tread(feet, feet.xz() + step / parts);
                ahead.unwrap_or_else(|| self.glance(feet, step / parts))
            })
        })
    }

    fn glance(&self, from: Vec3, step: Vec2) -> Vec3 {
        let attempt = |step: Vec2| {
            let mut feet = from + Vec3::new(step.x, 0.0, step.y);
            // Off the side of a stair, it is on the level below that the next stair is in the way.
            if self.is_by_a_model(from.xz()) {
                let below = self.surface(feet)?.height;
                feet.y = if (0.0..=KNEE).contains(&(feet.y - below)) { below } else { feet.y };
            }
            for _ in 0..3 {
                let Some(offset) = self.overlaps(feet, BODY_RADIUS - 0.01).next() else { break };
                let clearance = (BODY_RADIUS.powi(2) - offset.y.powi(2)).sqrt();
                let away = offset.with_y(0.0);
                feet += away.normalize_or_zero() * (clearance - away.length());
            }
            self.tread(from, feet.xz())
        };
        // Shores and cliffs have no collider to slide on, so try a glancing step to each side.
        let glancing =
            [0.0, 0.9, -0.9_f32].map(|angle| Vec2::from_angle(angle).rotate(step) * angle.cos());
        glancing.into_iter().find_map(attempt).unwrap_or(from)
    }

    /// From each solid and wall within `radius` of the waist, to the waist.
    fn overlaps(&self, feet: Vec3, radius: f32) -> impl Iterator<Item = Vec3> {
        let walls = self.land.floor_plan().into_iter();
        let walls = walls.flat_map(move |plan| plan.offsets_from_walls(feet.xz(), radius));
        self.solids_near(feet.xz(), radius)
            .filter_map(move |solid| match solid.as_trimesh() {
                Some(model) => stature::offset_from(model, feet),
                None => solid.offset_to(feet + Vec3::Y * WAIST),
            })
            .chain(walls.map(|offset| Vec3::new(offset.x, 0.0, offset.y)))
            .filter(move |offset| offset.length() < radius)
    }

    fn models_near(&self, point: Vec2, distance: f32) -> impl Iterator<Item = PlacedTrimesh<'_>> {
        let has_models = !self.land.landscape().models.is_empty();
        let cell = has_models.then(|| self.land.cell(CellId::at(point))).flatten();
        let solids = cell.map_or(&[][..], |cell| cell.solids_near(point));
        solids.iter().filter(move |it| it.is_within(distance, point)).filter_map(Solid::as_trimesh)
    }

    /// `distance` is at most [`MARGIN`].
    fn solids_near(&self, point: Vec2, distance: f32) -> impl Iterator<Item = &Solid> {
        let id = CellId::at(point);
        let props = self.land.cell(id).map_or(&[][..], |cell| cell.solids_near(point));
        let fixtures =
            self.fixtures.by_square.get(&Fixtures::square(point)).map_or(&[][..], Vec::as_slice);
        props.iter().chain(fixtures).filter(move |solid| solid.is_within(distance, point))
    }

    fn solids_in(&self, cell: CellId) -> impl Iterator<Item = &Solid> {
        let props = self.land.cell(cell).map(|cell| &cell.solids);
        props.into_iter().chain(self.fixtures.by_cell.get(&cell)).flatten()
    }
}

/// Rings a quarter of a metre apart, from the inside out.
fn offsets(radius: f32) -> impl Iterator<Item = Vec2> {
    let rings = (1..=(radius * 4.0) as u32).map(|ring| ring as f32 / 4.0);
    rings.flat_map(|distance| {
        (0..24).map(move |turn| Vec2::from_angle(turn as f32 * TAU / 24.0) * distance)
    })
}
