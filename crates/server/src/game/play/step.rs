//! The order of one step, and what happens only on some steps.

use std::time::Duration;

use bevy::{prelude::*, time::TimeUpdateStrategy};
use farstep_shared::game::{STEP, STEPS_PER_SNAPSHOT, protocol::snapshot::SnapshotNumber};

use crate::teleport::TeleportSystems;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lateness>()
        .init_resource::<SnapshotPlan>()
        .add_systems(FixedFirst, plan_snapshot)
        .insert_resource(Time::<Fixed>::from_duration(STEP))
        .insert_resource(TimeUpdateStrategy::ManualDuration(STEP))
        .configure_sets(
            FixedUpdate,
            (
                (
                    GameSystems::Connect,
                    GameSystems::Fetch,
                    GameSystems::Confer,
                    GameSystems::Operate,
                    GameSystems::Think,
                    GameSystems::Fight,
                )
                    .chain()
                    .in_set(TeleportSystems::Affect),
                GameSystems::Walk.after(TeleportSystems::Admit).before(TeleportSystems::Relocate),
                (
                    GameSystems::Settle,
                    GameSystems::Publish,
                    GameSystems::Snapshot.run_if(snapshot_is_due),
                    GameSystems::Depart,
                )
                    .chain()
                    .after(TeleportSystems::Report),
            ),
        );
}

/// The game's part of a step, threaded through [`TeleportSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum GameSystems {
    Connect,
    /// Characters that have been asked for enter the world.
    Fetch,
    /// News from the other worlds of a realm.
    Confer,
    Operate,
    Think,
    Fight,
    Walk,
    /// Saves, and lets go of characters whose players have gone.
    Settle,
    /// Private messages.
    Publish,
    /// Public state, on the steps that have a snapshot.
    Snapshot,
    /// Characters leave for other worlds, now that their players have been told everything.
    Depart,
}

/// How long ago this step should have begun, on a server that runs in real time.
#[derive(Resource, Default)]
pub struct Lateness(pub Duration);

/// What becomes of the snapshot that fell due last.
#[derive(Resource, Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum SnapshotPlan {
    #[default]
    Taken,
    /// The next is due already, and will have its news.
    PutOff,
    /// It stands for the one before it too, and so is never put off.
    Merged,
}

impl SnapshotPlan {
    /// Whether this snapshot, or one that it stands for, has a number that is a multiple of `period`.
    pub fn includes_multiple(self, number: u32, period: u32) -> bool {
        number % period <= u32::from(self == Self::Merged)
    }
}

fn plan_snapshot(time: Res<Time<Fixed>>, late: Res<Lateness>, mut plan: ResMut<SnapshotPlan>) {
    if every(&time, STEPS_PER_SNAPSHOT) {
        *plan = match *plan {
            SnapshotPlan::PutOff => SnapshotPlan::Merged,
            _ if late.0 >= STEP * STEPS_PER_SNAPSHOT => SnapshotPlan::PutOff,
            _ => SnapshotPlan::Taken,
        };
    }
}

fn snapshot_is_due(time: Res<Time<Fixed>>, plan: Res<SnapshotPlan>) -> bool {
    every(&time, STEPS_PER_SNAPSHOT) && *plan != SnapshotPlan::PutOff
}

/// The first is number 1.
pub fn snapshot_number(time: &Time<Fixed>) -> SnapshotNumber {
    SnapshotNumber((step_number(time) / u128::from(STEPS_PER_SNAPSHOT)) as u32)
}

/// For chores: true once in so many snapshots, on a step that has none to send.
pub fn between_snapshots(snapshots: u32) -> impl Fn(Res<Time<Fixed>>) -> bool {
    move |time| step_number(&time) % u128::from(snapshots * STEPS_PER_SNAPSHOT) == 1
}

/// True on one step in so many.
pub fn every(time: &Time<Fixed>, steps: u32) -> bool {
    step_number(time).is_multiple_of(steps.into())
}

fn step_number(time: &Time<Fixed>) -> u128 {
    time.elapsed().as_millis() / STEP.as_millis()
}
