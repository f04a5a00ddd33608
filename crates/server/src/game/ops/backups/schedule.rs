//! Backups that the clock makes.

use std::time::Duration;

use bevy::prelude::*;

use super::{folder::BackupFolder, job::Job};
use crate::game::{
    ops::settings::BackupRules,
    play::step::GameSystems,
    store::{
        Store, StoreError,
        clock::{Timestamp, WallClock},
    },
};

/// How often the folder is looked at, and how soon a backup that failed is tried again. Neither is longer than the
/// time between backups.
const LOOK_INTERVAL: Duration = Duration::from_secs(3);
const RETRY_INTERVAL: Duration = Duration::from_secs(60);

pub fn plugin(app: &mut App) {
    let is_due = resource_exists::<BackupFolder>.and_then(is_time_to_look);
    app.init_resource::<Timetable>()
        .add_systems(FixedUpdate, look.run_if(is_due).in_set(GameSystems::Operate));
}

/// When to look and to try next, by the simulation's clock.
#[derive(Resource, Default)]
struct Timetable {
    next_look: Duration,
    /// No backup is tried before this, since the last one has failed.
    next_try: Duration,
}

fn is_time_to_look(rules: Res<BackupRules>, time: Res<Time>, timetable: Res<Timetable>) -> bool {
    !rules.every.is_zero() && timetable.next_look <= time.elapsed()
}

fn look(world: &mut World) {
    let (rules, elapsed) = (*world.resource::<BackupRules>(), world.resource::<Time>().elapsed());
    let mut timetable = world.resource_mut::<Timetable>();
    timetable.next_look = Duration::MAX;
    let may_try = timetable.next_try <= elapsed;
    let (folder, now) =
        (world.resource::<BackupFolder>().clone(), world.resource::<WallClock>().now());
    let job = Job::new(world);
    let work = move || {
        let prepared = folder.prepare(now).map_err(StoreError::from);
        may_try.then(|| prepared.and_then(|()| back_up_if_due(&folder, &job, rules, now)))
    };
    world.resource_mut::<Store>().job(work, move |world, outcome| {
        let mut timetable = world.resource_mut::<Timetable>();
        timetable.next_look = elapsed + LOOK_INTERVAL.min(rules.every);
        if let Some(Err(cause)) = outcome {
            error!(%cause, "a scheduled backup failed; the older ones are kept");
            timetable.next_try = elapsed + RETRY_INTERVAL.min(rules.every);
        }
    });
}

/// Old backups are pruned only once the new one has been checked.
fn back_up_if_due(
    folder: &BackupFolder,
    job: &Job,
    rules: BackupRules,
    now: Timestamp,
) -> Result<(), StoreError> {
    if !folder.is_due(rules.every, now)? {
        return Ok(());
    }
    job.archive.take_backup_turn(rules.every, &mut || {
        let file = folder.scheduled_path(now);
        let copied = job.copy(&file)?.copied;
        if let Err(cause) = folder.prune(rules.keep, now, &copied.damaged) {
            warn!(%cause, "cannot remove an old backup");
        }
        info!(?file, characters = copied.characters, "backed up");
        Ok(())
    })
}
