//! Copies of the save, made on request or by the clock.

use std::{
    fs, io,
    path::{Path, PathBuf},
    time::Duration,
};

use bevy::{prelude::*, time::common_conditions::on_timer};
use farstep_shared::game::secret;

use crate::game::{
    play::{roster::Roster, step::GameSystems},
    store::{
        Census, Store, StoreError,
        clock::{Timestamp, WallClock},
        saving::SaveNow,
    },
};

/// Those that the clock makes. No others are ever removed.
const SCHEDULED: &str = "farstep-";
const ON_REQUEST: &str = "manual-";
/// Also how soon one that failed is tried again.
const LONGEST_BETWEEN_LOOKS: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    let is_due = resource_exists::<BackupFolder>.and_then(on_timer(Duration::from_secs(1)));
    app.init_resource::<NextLook>()
        .add_systems(FixedUpdate, keep_schedule.run_if(is_due).in_set(GameSystems::Operate));
}

#[derive(Resource, Clone, Copy, Debug, PartialEq)]
pub struct BackupRules {
    /// Zero for never.
    pub every: Duration,
    pub keep: u32,
}

impl Default for BackupRules {
    fn default() -> Self {
        Self { every: Duration::ZERO, keep: 7 }
    }
}

#[derive(Resource, Clone)]
pub struct BackupFolder(PathBuf);

impl BackupFolder {
    pub fn within(data: &Path) -> Self {
        Self(std::path::absolute(data).unwrap_or(data.into()).join("backups"))
    }

    fn path(&self, prefix: &str, time: Timestamp) -> PathBuf {
        self.0.join(format!("{prefix}{time}.db"))
    }

    /// For a backup whose operator named no file.
    pub(super) fn new_path(&self, now: Timestamp) -> io::Result<PathBuf> {
        secret::create_private_dir(&self.0).map(|()| self.path(ON_REQUEST, now))
    }

    /// Oldest first. One from the future, made before the clock was set back, is left out and left alone.
    fn scheduled(&self, now: Timestamp) -> io::Result<Vec<PathBuf>> {
        let latest = self.path(SCHEDULED, now);
        let shape = |path: &Path| path.to_string_lossy().replace(|c: char| c.is_ascii_digit(), "0");
        let mut paths =
            fs::read_dir(&self.0)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| shape(path) == shape(&latest) && *path <= latest);
        paths.sort();
        Ok(paths)
    }

    /// The folder is the schedule's only memory, so a restart neither hastens nor delays a backup. The
    /// old ones go only once the new one is whole.
    fn back_up_if_due(
        &self,
        census: Census,
        rules: BackupRules,
        now: Timestamp,
    ) -> Result<(), StoreError> {
        secret::create_private_dir(&self.0)?;
        let (made, path) = (self.scheduled(now)?, self.path(SCHEDULED, now));
        let too_old = self.path(SCHEDULED, Timestamp(now.0.saturating_sub(rules.every)));
        if made.last().is_none_or(|latest| *latest <= too_old && *latest != path) {
            census.copy(&path)?;
            info!(file = ?path, "backed up");
            made.iter().rev().skip(rules.keep as usize - 1).try_for_each(fs::remove_file)?;
        }
        Ok(())
    }
}

/// When to look in the folder again, by the simulation's clock.
#[derive(Resource, Default)]
struct NextLook(Duration);

fn keep_schedule(world: &mut World) {
    let (rules, elapsed) = (*world.resource::<BackupRules>(), world.resource::<Time>().elapsed());
    if rules.every.is_zero() || elapsed < world.resource::<NextLook>().0 {
        return;
    }
    world.insert_resource(NextLook(Duration::MAX));
    let (folder, now) =
        (world.resource::<BackupFolder>().clone(), world.resource::<WallClock>().now());
    let census = world.resource::<Store>().census(now);
    let work = move || folder.back_up_if_due(census, rules, now);
    world.resource_mut::<Store>().job(work, move |world, outcome| {
        let wait = match outcome {
            Ok(()) => rules.every / 100,
            Err(cause) => {
                error!(%cause, "a scheduled backup failed; the older ones are kept");
                rules.every
            }
        };
        world.insert_resource(NextLook(elapsed + wait.min(LONGEST_BETWEEN_LOOKS)));
    });
}

/// Copies everything as it is at this moment. `done` is called on another thread, even if the server
/// stops meanwhile.
pub(super) fn back_up(
    world: &mut World,
    path: PathBuf,
    done: impl FnOnce(PathBuf, Result<(), StoreError>) + Send + 'static,
) {
    for character in world.resource::<Roster>().characters().collect::<Vec<_>>() {
        world.trigger(SaveNow(character));
    }
    let census = world.resource::<Store>().census(world.resource::<WallClock>().now());
    let work = move || {
        let outcome = census.copy(&path);
        done(path, outcome);
    };
    world.resource_mut::<Store>().job(work, |_, ()| ());
}
