use std::path::PathBuf;

use thiserror::Error;

#[derive(Debug, Error)]
#[error("this user has no home folder; pass --data DIR")]
pub struct NoHomeFolder;

/// The platform's data folder for Farstep.
#[cfg(unix)]
pub fn platform_data_folder() -> Result<PathBuf, NoHomeFolder> {
    let folders = directories::ProjectDirs::from("", "", "farstep");
    folders.map(|folders| folders.data_dir().into()).ok_or(NoHomeFolder)
}

/// The platform's data folder for Farstep. Asking the shell for it would load `user32.dll`, and Windows does not
/// tell the console of such a program about a log-off or a shutdown.
#[cfg(windows)]
pub fn platform_data_folder() -> Result<PathBuf, NoHomeFolder> {
    let roaming = std::env::var_os("APPDATA").map(PathBuf::from).filter(|it| it.is_absolute());
    roaming.map(|folder| folder.join("farstep").join("data")).ok_or(NoHomeFolder)
}
