//! New save files. Each gets its name once it is whole, so a process that is killed leaves no part of one.

use std::{
    fs::File,
    io::{self, Seek, SeekFrom, Write},
    path::{Path, PathBuf},
};

use atomic_write_file::AtomicWriteFile;
use rusqlite::Connection;
use tempfile::{NamedTempFile, TempPath};

use super::{
    file::{self, WITHOUT_LOG, WRITE_VERSION},
    history_rows,
    origin::Origin,
    party_rows, rows,
};
use crate::game::store::{
    export::{Exported, Visitor},
    record::StoreError,
};

/// A database on the disk that it is meant for. On Unix it has no name.
pub(super) struct Draft {
    pub connection: Connection,
    file: File,
    target: PathBuf,
    _name: TempPath,
}

impl Draft {
    pub fn new(target: &Path) -> Result<Self, StoreError> {
        let target = std::path::absolute(target)?;
        let (file, name) = NamedTempFile::new_in(target.with_file_name(""))?.into_parts();
        #[cfg(windows)]
        farstep_shared::game::secret::access::make_private(&name);
        let connection = Connection::open(&name)?;
        connection.pragma_update(None, "journal_mode", "OFF")?;
        connection.pragma_update(None, "synchronous", "OFF")?;
        #[cfg(unix)]
        std::fs::remove_file(&name)?;
        Ok(Self { connection, file, target, _name: name })
    }

    /// Copies a database page for page.
    pub fn copy_of(source: &Connection, target: &Path) -> Result<Self, StoreError> {
        let mut draft = Self::new(target)?;
        file::copy_pages(source, &mut draft.connection)?;
        Ok(draft)
    }

    /// Fails if there is a file of its name.
    pub fn publish(self) -> Result<(), StoreError> {
        refuse_to_overwrite(&self.target)?;
        self.replace()
    }

    /// Only its owner can read the file, and its name is on the disk when this returns.
    pub fn replace(self) -> Result<(), StoreError> {
        let Self { connection, mut file, target, _name } = self;
        connection.close().map_err(|(_, error)| error)?;
        #[cfg_attr(windows, expect(unused_mut, reason = "Windows has no modes"))]
        let mut options = AtomicWriteFile::options();
        #[cfg(unix)]
        {
            use std::os::unix::fs::OpenOptionsExt;
            atomic_write_file::unix::OpenOptionsExt::preserve_mode(options.mode(0o600), false);
        }
        let mut whole = options.open(&target)?;
        file.rewind()?;
        io::copy(&mut file, whole.as_file_mut())?;
        // A copy of a live save's pages would say that it has a write-ahead log.
        whole.seek(SeekFrom::Start(WRITE_VERSION as u64))?;
        whole.write_all(&[WITHOUT_LOG; 2])?;
        whole.commit()?;
        #[cfg(windows)]
        farstep_shared::game::secret::access::make_private(&target);
        Ok(())
    }
}

fn refuse_to_overwrite(path: &Path) -> Result<(), StoreError> {
    match path.symlink_metadata() {
        Ok(_) => Err(StoreError::failed("the file exists already")),
        Err(_) => Ok(()),
    }
}

/// Makes a new save of all that `fill` gives to its visitor, and checks the file that has been written.
pub fn write_new(
    path: &Path,
    mut origin: Origin,
    fill: impl FnOnce(Visitor) -> Result<(), StoreError>,
) -> Result<(), StoreError> {
    refuse_to_overwrite(path)?;
    let mut draft = Draft::new(path)?;
    file::migrate(&mut draft.connection)?;
    let save = draft.connection.transaction()?;
    fill(&mut |item| match item {
        Exported::Lineage(lineage) => {
            origin.lineage = Some(lineage);
            Ok(())
        }
        Exported::AdminAction(action, made_at) => rows::log(&save, &action, made_at),
        Exported::Character(record, _) => rows::write(&save, &record),
        Exported::Damaged(row) => rows::write_damaged(&save, &row),
        Exported::History(row) => history_rows::write(&save, &row),
        Exported::Party(id, party) => party_rows::write(&save, &[(id, Some(party))]),
    })?;
    origin.write(&save)?;
    save.commit()?;
    draft.publish()?;
    let checked = file::open_at_rest(path).and_then(|copy| file::check(&copy, "integrity_check"));
    checked.map_err(|cause| {
        _ = std::fs::remove_file(path);
        StoreError::failed(format!("the copy did not read back: {cause}"))
    })
}
