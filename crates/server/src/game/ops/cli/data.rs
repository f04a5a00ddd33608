use std::path::PathBuf;

use farstep_shared::game::data_folder::{NoHomeFolder, platform_data_folder};

/// The server's data folder.
pub(super) fn folder(given: Option<PathBuf>) -> Result<PathBuf, NoHomeFolder> {
    given.map_or_else(|| Ok(platform_data_folder()?.join("server")), Ok)
}
