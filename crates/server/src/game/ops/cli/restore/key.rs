//! Which key a restored server gets. Players have pinned the one that its backup was made with.

use std::{
    fs, io,
    path::{Path, PathBuf},
};

use farstep_shared::game::secret::{self, Digest};

use crate::game::{
    net::identity::{KEY_FILE, RECORD_FILE},
    ops::cli::neighbours::neighbours,
    store::sqlite::{self, Origin},
};

/// The texts of key files.
pub(super) struct Keys {
    in_folder: Option<String>,
    /// The one that the backup was made with, and where it is.
    of_backup: Option<(String, PathBuf)>,
    /// The one that the backups' server had last.
    latest: Option<String>,
}

impl Keys {
    pub fn find(backup: &Path, origin: Origin, data: &Path) -> Self {
        let read = |path: PathBuf| Some((fs::read_to_string(&path).ok()?, path));
        let keys: Vec<_> = neighbours(backup, Some(data), "key").filter_map(read).collect();
        let latest = keys.iter().find(|(_, path)| path.ends_with(KEY_FILE)).cloned();
        let is_recorded = |text: &str| Some(Digest::of(text.as_bytes())) == origin.key;
        let recorded = keys.into_iter().find(|(text, _)| is_recorded(text));
        Self {
            in_folder: fs::read_to_string(data.join(KEY_FILE)).ok(),
            of_backup: recorded.or_else(|| latest.clone()),
            latest: latest.map(|(text, _)| text),
        }
    }

    pub fn are_missing(&self) -> bool {
        self.in_folder.is_none() && self.of_backup.is_none()
    }

    /// `is_same_world` compares the folder's save with the backup, if that can be read. Returns what to tell the operator.
    pub fn install(
        self,
        data: &Path,
        is_same_world: Option<bool>,
        wants_new_key: bool,
    ) -> io::Result<Option<String>> {
        let path = data.join(KEY_FILE);
        let key = self.of_backup.filter(|_| !wants_new_key);
        if let Some(own) = &self.in_folder {
            // A key that this world has been given since is the one that its players trust now.
            let is_current = is_same_world.unwrap_or(self.latest.as_ref() == Some(own));
            if is_current || key.as_ref().is_none_or(|(key, _)| key == own) {
                return Ok(None);
            }
        }
        let kept = sqlite::keep_replaced(data, [path.clone()])?;
        match fs::remove_file(data.join(RECORD_FILE)) {
            Err(why) if why.kind() != io::ErrorKind::NotFound => return Err(why),
            _ => (),
        }
        let Some((key, source)) = key else {
            return Ok(Some(
                "The next start makes a new key. Every player must then start once with --trust."
                    .into(),
            ));
        };
        secret::write_private(&path, &key)?;
        sqlite::give_to_owner_of(data, &path);
        let kept = kept.map(|it| format!(" The key that the folder had is in {}.", it.display()));
        Ok(Some(format!(
            "The server has its key back, from {}.{}",
            source.display(),
            kept.unwrap_or_default()
        )))
    }
}
