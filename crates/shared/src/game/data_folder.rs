use std::path::PathBuf;

use thiserror::Error;

#[derive(Debug, Error)]
#[error("this user has no home folder; pass --data DIR")]
pub struct NoHomeFolder;

/// The platform's data folder for Farstep.
pub fn platform_data_folder() -> Result<PathBuf, NoHomeFolder> {
    let folders = directories::ProjectDirs::from("", "", "farstep");
    folders.map(|folders| folders.data_dir().into()).ok_or(NoHomeFolder)
}
