//! Carries the moderation that came after a backup into it, for `restore` and `import`.

use std::path::Path;

use super::neighbours::neighbours;
use crate::game::store::{
    StoreError,
    clock::WallClock,
    sqlite::{self, CheckedCopy, LaterSave, Origin},
};

/// Changes the backup by each of the saves in turn, and returns the lines that list the changes.
pub(super) fn keep<'a>(
    saves: impl IntoIterator<Item = &'a LaterSave>,
    backup: &mut CheckedCopy,
) -> Result<Vec<String>, StoreError> {
    let (now, mut lines) = (WallClock::system().now(), Vec::new());
    for save in saves {
        lines.extend(save.carry_into(backup, now)?.iter().map(|kept| format!("  {kept}")));
    }
    if !lines.is_empty() {
        lines.insert(0, "Kept from after the backup, unless you give --exactly:".into());
    }
    Ok(lines)
}

/// The newest backup of the same world, beside `file` or in a data folder, if it is newer than `file`.
pub(super) fn latest_backup(file: &Path, own: Origin, data: Option<&Path>) -> Option<LaterSave> {
    // With no lineage, only the key tells one world's backups from another's.
    let is_same_world =
        |it: &Origin| it.lineage == own.lineage && (own.lineage.is_some() || it.key == own.key);
    let origins =
        neighbours(file, data, "db").filter_map(|it| Some((sqlite::origin_of(&it).ok()?, it)));
    let is_later = |it: &Origin| is_same_world(it) && !it.is_partial && it.made_at > own.made_at;
    let mut later: Vec<_> =
        origins.filter(|(it, _)| own.made_at.is_some() && is_later(it)).collect();
    later.sort_by_key(|(origin, _)| origin.made_at);
    later.iter().rev().find_map(|(_, path)| LaterSave::of(path).ok())
}
