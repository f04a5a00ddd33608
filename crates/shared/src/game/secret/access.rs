//! Keeping a thing to its owner on Windows, where it otherwise has the access of the folder that it is in.

use std::{io, path::Path};

use bevy::log::warn_once;
use windows_permissions::{
    LocalBox, SecurityDescriptor,
    constants::{SeObjectType::SE_FILE_OBJECT, SecurityInformation},
    utilities::current_process_sid,
    wrappers::{GetNamedSecurityInfo, SetNamedSecurityInfo},
};

/// In SDDL, all access for this user, the system, administrators and the owner of this folder, and none for others.
/// With that owner among them, a service can open what an administrator has put in its folder.
pub fn owners_only(folder: &Path) -> io::Result<String> {
    let mut users = vec![current_process_sid()?.to_string(), "SY".into(), "BA".into()];
    if let Ok(folder) = GetNamedSecurityInfo(folder, SE_FILE_OBJECT, SecurityInformation::Owner) {
        users.extend(folder.owner().map(ToString::to_string));
    }
    Ok(users.iter().fold("D:P".into(), |list, user| format!("{list}(A;OICI;FA;;;{user})")))
}

/// Gives a file, or a folder and all that is made in it, the access of [`owners_only`]. Some disks have no owners.
pub fn make_private(path: &Path) {
    if let Err(cause) = restrict(path) {
        warn_once!(?path, %cause, "other users of this computer may be able to read this");
    }
}

fn restrict(path: &Path) -> io::Result<()> {
    let path = std::path::absolute(path)?;
    let access: LocalBox<SecurityDescriptor> =
        owners_only(path.parent().unwrap_or(&path))?.parse()?;
    let parts = SecurityInformation::Dacl | SecurityInformation::ProtectedDacl;
    SetNamedSecurityInfo(&path, SE_FILE_OBJECT, parts, None, None, access.dacl(), None)
}
