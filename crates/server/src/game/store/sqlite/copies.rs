//! Saves that no server has open: reading one, writing one, and putting one back.

use std::{
    fs::{self, File},
    io::{self, Read},
    path::{Path, PathBuf},
    time::Duration,
};

use farstep_shared::game::secret;
use rusqlite::Connection;
use tempfile::{NamedTempFile, TempDir};

use super::{
    archive::SaveFile,
    file::{self, FolderLock, LOCK_FILE, SAVE_FILE},
    rows,
};
use crate::game::{
    play::rulings::{RulingNumber, Rulings},
    store::{
        archive::{Archive, Save},
        clock::WallClock,
        record::StoreError,
    },
};

/// In a data folder. Nothing in it is ever removed.
const REPLACED: &str = "replaced";

/// The file that SQLite keeps beside a save under this ending.
pub(super) fn beside(save: &Path, ending: &str) -> PathBuf {
    let mut path = save.as_os_str().to_owned();
    path.push(ending);
    path.into()
}

/// Whether the write-ahead log beside a save is another's. A backup says in its header that it has none,
/// but SQLite would still read one that a crash has left, and undo the backup with it.
pub(super) fn has_stray_log(save: &Path) -> io::Result<bool> {
    const WRITE_VERSION: usize = 18;
    const WITHOUT_LOG: u8 = 1;
    let mut header = Vec::new();
    File::open(save)?.take(100).read_to_end(&mut header)?;
    let has_log = fs::metadata(beside(save, "-wal")).is_ok_and(|log| log.len() > 0);
    Ok(has_log && header.get(WRITE_VERSION) == Some(&WITHOUT_LOG))
}

/// Copies those of these files that exist into a new folder under `replaced`, and returns that.
fn keep(folder: &Path, files: &[PathBuf]) -> io::Result<Option<PathBuf>> {
    let files: Vec<_> = files.iter().filter(|file| file.exists()).collect();
    if files.is_empty() {
        return Ok(None);
    }
    let (replaced, prefix) = (folder.join(REPLACED), format!("{}-", WallClock::system().now()));
    secret::create_private_dir(&replaced)?;
    let kept = TempDir::with_prefix_in(prefix, &replaced)?;
    for file in files {
        let copy = kept.path().join(file.file_name().unwrap_or_default());
        fs::copy(file, &copy)?;
        File::options().write(true).open(copy)?.sync_all()?;
    }
    file::give_to_owner_of(folder, &replaced);
    Ok(Some(kept.keep()))
}

/// Returns where the log is kept.
pub(super) fn set_log_aside(folder: &Path) -> io::Result<Option<PathBuf>> {
    let save = folder.join(SAVE_FILE);
    keep(folder, &[beside(&save, "-wal")]).and_then(|kept| remove_log(&save).map(|()| kept))
}

fn remove_log(save: &Path) -> io::Result<()> {
    ["-wal", "-shm"].into_iter().try_for_each(|ending| {
        match fs::remove_file(beside(save, ending)) {
            Err(why) if why.kind() != io::ErrorKind::NotFound => Err(why),
            _ => Ok(()),
        }
    })
}

/// A copy of a save of any version, checked from end to end and brought up to date.
pub struct CheckedCopy {
    pub save: Save,
    scratch: TempDir,
}

impl CheckedCopy {
    /// The file stays as it is. It must not be open in a server.
    pub fn of(path: &Path) -> Result<Self, StoreError> {
        let is_a_servers_own = path.file_name().is_some_and(|name| name == SAVE_FILE);
        let folder_lock =
            File::open(path.with_file_name(LOCK_FILE)).ok().filter(|_| is_a_servers_own);
        let _lock = folder_lock.map(FolderLock::on).transpose()?;
        if !fs::metadata(path)?.is_file() {
            return Err(StoreError::failed("it is not a plain file"));
        }
        let scratch = tempfile::tempdir()?;
        let copy = scratch.path().join(SAVE_FILE);
        io::copy(&mut File::open(path)?, &mut File::create(&copy)?)?;
        if let (Ok(mut log), false) = (File::open(beside(path, "-wal")), has_stray_log(path)?) {
            io::copy(&mut log, &mut File::create(beside(&copy, "-wal"))?)?;
        }
        Self::check(scratch)
    }

    /// The same for the save in a data folder, which a server may have open.
    pub fn of_folder(folder: &Path) -> Result<Self, StoreError> {
        let (path, scratch) = (folder.join(SAVE_FILE), tempfile::tempdir()?);
        if !beside(&path, "-wal").exists() || has_stray_log(&path)? {
            return Self::of(&path);
        }
        SaveFile(path).copy(&scratch.path().join(SAVE_FILE), &[])?;
        Self::check(scratch)
    }

    fn check(scratch: TempDir) -> Result<Self, StoreError> {
        let path = scratch.path().join(SAVE_FILE);
        file::inspect(&path, "integrity_check")?;
        let mut copy = Connection::open(&path)?;
        file::migrate(&mut copy)?;
        let records = copy
            .prepare("SELECT * FROM characters")?
            .query_and_then([], rows::record)?
            .collect::<Result<_, _>>()?;
        let log = rows::rulings(&copy, RulingNumber::default(), WallClock::system().now())?;
        let rulings = Rulings::from_log(log).summary(Duration::ZERO);
        Ok(Self { save: Save { records, rulings }, scratch })
    }

    pub fn archive(&self) -> impl Archive + use<> {
        SaveFile(self.scratch.path().join(SAVE_FILE))
    }

    /// Makes it the save of a data folder. Returns where the one that it replaces is kept. Whenever this
    /// is cut short, the folder still has a whole save.
    pub fn install(&self, folder: &Path) -> Result<Option<PathBuf>, StoreError> {
        let _lock = FolderLock::take(folder)?;
        let (path, draft) =
            (folder.join(SAVE_FILE), NamedTempFile::new_in(folder)?.into_temp_path());
        fs::remove_file(&draft)?;
        self.archive().copy(&draft, &[])?;
        file::give_to_owner_of(folder, &draft);
        let kept = keep(folder, &[path.clone(), beside(&path, "-wal")])?;
        // Should the old log outlast this, it is known for a stray.
        draft.persist(&path).map_err(|failure| failure.error)?;
        remove_log(&path)?;
        Ok(kept)
    }
}

/// Makes a new save. Of two characters with one name, the later counts.
pub fn write_new(path: &Path, Save { records, rulings }: &Save) -> Result<(), StoreError> {
    file::create_whole(path, |save| {
        file::migrate(save)?;
        rows::write(save, &records.iter().collect::<Vec<_>>())?;
        let (transaction, now) = (save.transaction()?, WallClock::system().now());
        rulings.iter().try_for_each(|ruling| rows::log(&transaction, ruling, now))?;
        Ok(transaction.commit()?)
    })
}
