//! Builds the cells around every warm point in the background, and drops them afterwards.

mod interior;
mod minimap;
mod palette;
mod paving;
mod scenery;

use std::{collections::BTreeMap, time::Duration};

use bevy::{
    prelude::*,
    tasks::{Task, block_on, futures::check_ready},
};
use farstep_shared::{
    game::{
        routes::LANDING_RADIUS,
        world::{CellId, Grounds},
    },
    teleport::{Space, SpaceId, WarmPoint},
};

use crate::{
    game::{background::Priority, session::LandChanged},
    teleport::TeleportClientSystems,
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
    app.init_resource::<Cells>()
        .init_resource::<CellJobs>()
        .add_observer(drop_all_cells)
        .add_systems(
            Update,
            (drop_cells, start_jobs, finish_jobs, hold_cold_points)
                .chain()
                .in_set(TeleportClientSystems::Warm),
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
    slots: BTreeMap<(SpaceId, CellId), Slot>,
    /// Jobs started since the program began.
    pub started: usize,
}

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
        self.slots.values().filter(|slot| slot.job.is_none()).count()
    }

    /// The entity of a cell that has been built.
    pub fn get(&self, space: &Space, cell: CellId) -> Option<Entity> {
        self.slots
            .get(&(space.id.clone(), cell))
            .filter(|slot| slot.job.is_none())
            .map(|slot| slot.entity)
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

fn drop_all_cells(_: On<LandChanged>, mut commands: Commands, mut cells: ResMut<Cells>) {
    std::mem::take(&mut cells.slots)
        .into_values()
        .for_each(|it| commands.entity(it.entity).despawn());
}

fn drop_cells(mut commands: Commands, points: Query<&WarmPoint>, mut cells: ResMut<Cells>) {
    let is_wanted = |(space, cell): &(SpaceId, CellId)| {
        points.iter().any(|point| {
            point.space.id == *space && cell.distance(point.position.xz()) <= WARM_RADIUS + SLACK
        })
    };
    let mut dropped = 0;
    cells.slots.retain(|place, slot| {
        // One that is still being built costs nothing to drop, and its job would go on.
        let is_built = slot.job.is_none();
        if is_wanted(place) || (is_built && dropped == DROPPED_PER_FRAME) {
            return true;
        }
        dropped += usize::from(is_built);
        commands.entity(slot.entity).despawn();
        false
    });
}

fn start_jobs(
    mut commands: Commands,
    time: Res<Time<Real>>,
    jobs: Res<CellJobs>,
    grounds: Res<Grounds>,
    points: Query<&WarmPoint>,
    mut cells: ResMut<Cells>,
) {
    for point in points {
        let (space, centre) = (&point.space.id, point.position.xz());
        let mut wanted: Vec<_> = needed_by(point)
            .filter(|&cell| !cells.slots.contains_key(&(space.clone(), cell)))
            .collect();
        wanted.sort_by(|a, b| a.distance(centre).total_cmp(&b.distance(centre)));
        for cell in wanted {
            let land = grounds.of(&point.space).land.clone();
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
            cells.started += 1;
            let entity = commands.spawn(Space::new(space.clone())).id();
            cells.slots.insert((space.clone(), cell), Slot { entity, job: Some(job) });
        }
    }
}

fn finish_jobs(mut commands: Commands, time: Res<Time<Real>>, mut cells: ResMut<Cells>) {
    for Slot { entity, job } in cells.slots.values_mut() {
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
