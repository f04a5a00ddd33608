//! The control socket on Unix.

use std::{
    fs, io,
    os::{
        fd::AsRawFd,
        unix::{
            fs::{PermissionsExt, symlink},
            net::{SocketAddr, UnixListener, UnixStream},
        },
    },
    path::{Path, PathBuf},
};

const SOCKET: &str = "socket";

/// Callers find the socket until this is dropped.
pub(super) struct Address(PathBuf);

impl Drop for Address {
    fn drop(&mut self) {
        _ = fs::remove_file(&self.0);
    }
}

pub(super) fn listen(folder: &Path) -> io::Result<(UnixListener, Address)> {
    let path = folder.join(SOCKET);
    _ = fs::remove_file(&path);
    let listener = by_a_short_path(folder, UnixListener::bind)?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
    Ok((listener, Address(path)))
}

pub(super) fn connect(folder: &Path) -> io::Result<UnixStream> {
    by_a_short_path(folder, UnixStream::connect)
}

/// A socket's address holds about 100 bytes, so a deeper one is reached by a short name for its folder.
fn by_a_short_path<T>(folder: &Path, open: impl FnOnce(PathBuf) -> io::Result<T>) -> io::Result<T> {
    if SocketAddr::from_pathname(folder.join(SOCKET)).is_ok() {
        open(folder.join(SOCKET))
    } else if cfg!(target_os = "linux") {
        // A container may have no temporary folder.
        let folder = fs::File::open(folder)?;
        open(Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(SOCKET))
    } else {
        let temporary = tempfile::tempdir()?;
        let link = temporary.path().join("link");
        symlink(std::path::absolute(folder)?, &link)?;
        open(link.join(SOCKET))
    }
}
