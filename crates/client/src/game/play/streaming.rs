//! Builds the cells around every warm point in the background, and drops them afterwards.

mod interior;
mod minimap;
mod palette;
mod paving;
mod scenery;

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use bevy::{
    prelude::*,
    tasks::{Task, block_on, futures::check_ready},
};
use farstep_shared::{
    game::{
        routes::LANDING_RADIUS,
        world::{CellId, Grounds, Land},
    },
    teleport::{Space, SpaceId, WarmPoint},
};

use crate::{
    game::background::Priority,
    teleport::{TeleportClientSystems, Transition},
};
pub(in crate::game) use interior::plan_colour;
pub(in crate::game) use palette::map_colour;
pub(in crate::game) use {
    minimap::{TILE_PIXELS, stamp},
    scenery::Scenery,
};

/// A point is warm when every cell within this radius is built. The fog ends short of it.
pub const WARM_RADIUS: f32 = 172.0;
/// Cells are kept this much farther out, so that pacing about rebuilds nothing.
const SLACK: f32 = 40.0;
/// A teleport leaves all its cells behind at once. No frame drops more than this, or it would be felt.
const DROPPED_PER_FRAME: usize = 4;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Cells>().init_resource::<CellJobs>().add_systems(
        Update,
        (
            (
                follow_grounds.run_if(resource_changed::<Grounds>),
                drop_cells,
                start_jobs,
                finish_jobs,
                hold_cold_points,
            )
                .chain()
                .in_set(TeleportClientSystems::Warm),
            replace_old_ground.in_set(TeleportClientSystems::Present),
        ),
    );
}

/// How cells get built.
#[derive(Resource, Default)]
pub enum CellJobs {
    #[default]
    Threaded,
    /// For tests: each takes exactly this long on the app's own clock, and yields no scenery.
    Simulated(Duration),
    /// For tests that draw: the same, with scenery.
    Paced(Duration),
}

/// An entity for each cell that is wanted.
#[derive(Resource, Default)]
pub struct Cells {
    lands: Vec<LandCells>,
    /// The cells of ground that has been changed in plain view. They are drawn until all that takes their place is ready.
    outdated: Vec<Entity>,
    /// Jobs started since the program began.
    pub started: usize,
}

/// Those of one space, as the player's world has it, or the far world, or both.
struct LandCells {
    space: Space,
    land: Arc<Land>,
    slots: BTreeMap<CellId, Slot>,
}

impl LandCells {
    fn serves(&self, space: &Space) -> bool {
        self.space.is_level_of(space)
    }
}

/// The space of this land, in whichever worlds have it. `None` if neither does.
fn space_of(id: &SpaceId, land: &Land, grounds: &Grounds) -> Option<Space> {
    let own = Space::new(id.clone());
    let has_it = |space: &Space| grounds.of(space).land.fingerprint == land.fingerprint;
    match (has_it(&own), has_it(&own.clone().in_far_world())) {
        (true, true) => Some(own.in_both_worlds()),
        (true, false) => Some(own),
        (false, true) => Some(own.in_far_world()),
        (false, false) => None,
    }
}

/// On a cell: the land that it is a part of.
#[derive(Component)]
pub struct PartOf(pub Arc<Land>);

struct Slot {
    entity: Entity,
    job: Option<Job>,
}

enum Job {
    Running(Task<Scenery>),
    DueAt(Duration, Option<Task<Scenery>>),
}

impl Cells {
    pub fn loaded(&self) -> usize {
        self.slots().filter(|slot| slot.job.is_none()).count()
    }

    /// The entity of a cell that has been built.
    pub fn get(&self, space: &Space, cell: CellId) -> Option<Entity> {
        let slot = self.lands.iter().find(|it| it.serves(space))?.slots.get(&cell)?;
        slot.job.is_none().then_some(slot.entity)
    }

    fn slots(&self) -> impl Iterator<Item = &Slot> {
        self.lands.iter().flat_map(|it| it.slots.values())
    }

    pub fn missing_around(&self, space: &Space, position: Vec3) -> usize {
        CellId::around(position.xz(), WARM_RADIUS)
            .filter(|&cell| self.get(space, cell).is_none())
            .count()
    }
}

/// By a journey's reveal, the player may have made way for a crowd or for new content.
pub fn needed_by(point: &WarmPoint) -> impl Iterator<Item = CellId> + use<> {
    let leeway = if point.attempt().is_some() { LANDING_RADIUS } else { 0.0 };
    CellId::around(point.position.xz(), WARM_RADIUS + leeway)
}

fn follow_grounds(mut commands: Commands, grounds: Res<Grounds>, cells: ResMut<Cells>) {
    let Cells { lands, outdated, .. } = cells.into_inner();
    lands.retain_mut(|LandCells { space, land, slots }| {
        let entities = slots.values().map(|slot| slot.entity);
        match space_of(&space.id, land, &grounds) {
            Some(now) if now == *space => (),
            Some(now) => {
                entities.for_each(|cell| _ = commands.entity(cell).insert(now.clone()));
                *space = now;
            }
            None if space.is_in_far_world() => {
                entities.for_each(|cell| commands.entity(cell).despawn());
                return false;
            }
            None => {
                outdated.extend(entities);
                return false;
            }
        }
        true
    });
}

/// In one frame, so that the new ground is never seen to load.
fn replace_old_ground(
    mut commands: Commands,
    (transition, mut cells): (Res<Transition>, ResMut<Cells>),
    points: Query<&WarmPoint>,
) {
    let is_ready = || transition.is_hidden() || points.iter().all(WarmPoint::is_warm);
    if !cells.outdated.is_empty() && is_ready() {
        cells.outdated.drain(..).for_each(|cell| commands.entity(cell).despawn());
        cells.slots().for_each(|it| _ = commands.entity(it.entity).insert(Visibility::Inherited));
    }
}

fn drop_cells(mut commands: Commands, points: Query<&WarmPoint>, mut cells: ResMut<Cells>) {
    let mut dropped = 0;
    cells.lands.retain_mut(|land| {
        let points = points.iter().filter(|it| land.serves(&it.space));
        let centres: Vec<_> = points.map(|it| it.position.xz()).collect();
        land.slots.retain(|cell, slot| {
            let is_wanted = centres.iter().any(|&it| cell.distance(it) <= WARM_RADIUS + SLACK);
            // One that is still being built costs nothing to drop, and its job would go on.
            let is_built = slot.job.is_none();
            if is_wanted || (is_built && dropped == DROPPED_PER_FRAME) {
                return true;
            }
            dropped += usize::from(is_built);
            commands.entity(slot.entity).despawn();
            false
        });
        !land.slots.is_empty()
    });
}

fn start_jobs(
    mut commands: Commands,
    time: Res<Time<Real>>,
    jobs: Res<CellJobs>,
    grounds: Res<Grounds>,
    points: Query<&WarmPoint>,
    cells: ResMut<Cells>,
) {
    let Cells { lands, outdated, started } = cells.into_inner();
    let visibility = if outdated.is_empty() { Visibility::Inherited } else { Visibility::Hidden };
    for point in points {
        if !lands.iter().any(|it| it.serves(&point.space)) {
            let land = grounds.of(&point.space).land.clone();
            let space = space_of(&point.space.id, &land, &grounds);
            lands.extend(space.map(|space| LandCells { space, land, slots: default() }));
        }
        let Some(cells) = lands.iter_mut().find(|it| it.serves(&point.space)) else { continue };
        let centre = point.position.xz();
        let mut wanted: Vec<_> =
            needed_by(point).filter(|it| !cells.slots.contains_key(it)).collect();
        wanted.sort_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        for cell in wanted {
            let land = cells.land.clone();
            let build = || {
                Priority::Urgent.spawn(async move {
                    match land.floor_plan() {
                        Some(plan) => interior::build(&land, plan, cell).await,
                        None => Scenery::outdoors(&land, cell).await,
                    }
                })
            };
            let job = match *jobs {
                CellJobs::Threaded => Job::Running(build()),
                CellJobs::Simulated(length) => Job::DueAt(time.elapsed() + length, None),
                CellJobs::Paced(length) => Job::DueAt(time.elapsed() + length, Some(build())),
            };
            *started += 1;
            let entity =
                commands.spawn((cells.space.clone(), PartOf(cells.land.clone()), visibility)).id();
            cells.slots.insert(cell, Slot { entity, job: Some(job) });
        }
    }
}

fn finish_jobs(mut commands: Commands, time: Res<Time<Real>>, mut cells: ResMut<Cells>) {
    for Slot { entity, job } in cells.lands.iter_mut().flat_map(|it| it.slots.values_mut()) {
        let scenery = match job {
            Some(Job::Running(task)) => check_ready(task).map(Some),
            Some(Job::DueAt(due, task)) if time.elapsed() >= *due => {
                Some(task.take().map(block_on))
            }
            _ => None,
        };
        if let Some(scenery) = scenery {
            *job = None;
            if let Some(scenery) = scenery {
                commands.entity(*entity).insert(scenery);
            }
        }
    }
}

pub fn hold_cold_points(cells: Res<Cells>, points: Query<&mut WarmPoint>) {
    for mut point in points {
        if needed_by(&point).any(|cell| cells.get(&point.space, cell).is_none()) {
            point.hold();
        }
    }
}
