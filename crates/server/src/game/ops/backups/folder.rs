//! The folder `backups`: the names of its files, the key beside them, and which of them go.

use std::{
    fs, io,
    path::{Path, PathBuf},
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::game::secret::{self, Digest};

use crate::game::{
    net::identity::{KEY_FILE, TlsFiles},
    store::{
        clock::Timestamp,
        sqlite::{self, BACKUPS},
    },
};

/// The prefix of scheduled backups. No other files are ever removed.
const SCHEDULED: &str = "farstep-";
const ON_REQUEST: &str = "manual-";

#[derive(Resource, Clone)]
pub struct BackupFolder {
    path: PathBuf,
    /// The text of the key file that the server has started with.
    key: Option<Arc<str>>,
    /// The key file in the data folder. `None` if the key is the operator's `tls.key`.
    own_key: Option<PathBuf>,
}

impl BackupFolder {
    pub fn within(data: &Path, tls: &TlsFiles) -> Self {
        let path = std::path::absolute(data).unwrap_or(data.into()).join(BACKUPS);
        let key = fs::read_to_string(tls.key_file(data)).ok().map(Into::into);
        Self { path, key, own_key: tls.key.is_none().then(|| tls.key_file(data)) }
    }

    pub(super) fn scheduled_path(&self, time: Timestamp) -> PathBuf {
        self.path.join(format!("{SCHEDULED}{time}.db"))
    }

    /// A free path for a backup whose operator named no file.
    pub fn new_path(&self, now: Timestamp) -> io::Result<PathBuf> {
        self.prepare(now)?;
        let path = |suffix: String| self.path.join(format!("{ON_REQUEST}{now}{suffix}.db"));
        let mut suffixes = [String::new()].into_iter().chain((2..).map(|it: u32| format!("_{it}")));
        Ok(suffixes.find_map(|it| Some(path(it)).filter(|it| !it.exists())).unwrap_or_default())
    }

    pub fn key_digest(&self) -> Option<Digest> {
        self.key.as_ref().map(|key| Digest::of(key.as_bytes()))
    }

    /// Makes the folder, with the key in it. An earlier key is kept for the backups that were made with it.
    pub(super) fn prepare(&self, now: Timestamp) -> io::Result<()> {
        secret::create_private_dir(&self.path)?;
        let (Some(key), path) = (self.key.as_deref(), self.path.join(KEY_FILE)) else {
            return Ok(());
        };
        match fs::read(&path) {
            Ok(there) if there == key.as_bytes() => return Ok(()),
            Ok(_) => fs::rename(&path, self.path.join(format!("server-until-{now}.key")))?,
            // If both copies are gone, the data folder has been emptied under the server.
            Err(_) => {
                self.own_key.iter().try_for_each(|own| secret::write_private_once(own, key))?
            }
        }
        secret::write_private(&path, key)
    }

    /// The scheduled backups, oldest first. One from the future, made before the clock was set back, is left out and left alone.
    fn scheduled(&self, now: Timestamp) -> io::Result<Vec<PathBuf>> {
        let latest = self.scheduled_path(now);
        let shape = |path: &Path| path.to_string_lossy().replace(|c: char| c.is_ascii_digit(), "0");
        let mut paths =
            fs::read_dir(&self.path)?.map(|it| Ok(it?.path())).collect::<io::Result<Vec<_>>>()?;
        paths.retain(|path| shape(path) == shape(&latest) && *path <= latest);
        paths.sort();
        Ok(paths)
    }

    /// The folder is the schedule's memory, so a restart neither hastens nor delays a backup.
    pub(super) fn is_due(&self, every: Duration, now: Timestamp) -> io::Result<bool> {
        let too_old = self.scheduled_path(Timestamp(now.0.saturating_sub(every)));
        let is_old = |latest: &PathBuf| *latest <= too_old && *latest != self.scheduled_path(now);
        Ok(self.scheduled(now)?.last().is_none_or(is_old))
    }

    /// Removes all but the latest `keep`, once one has been made at `now` with these rows damaged. It spares the
    /// backups of another world that the data folder has had, and the last that has a damaged character whole.
    pub(super) fn prune(&self, keep: u32, now: Timestamp, damaged: &[String]) -> io::Result<()> {
        let lineage = |path: &Path| sqlite::origin_of(path).ok().map(|origin| origin.lineage);
        let own = lineage(&self.scheduled_path(now));
        let backups = self.scheduled(now)?.into_iter().rev();
        let mut damaged = damaged.to_vec();
        for (age, path) in
            backups.filter(|it| lineage(it).is_none_or(|it| Some(it) == own)).enumerate()
        {
            let count = damaged.len();
            damaged.retain(|name| !sqlite::has_whole(&path, name));
            if age >= keep as usize && damaged.len() == count {
                fs::remove_file(path)?;
            }
        }
        Ok(())
    }
}
