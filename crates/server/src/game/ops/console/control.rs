//! The owner-only local socket through which `ctl` reaches a server that has no terminal.

use std::{
    io,
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    time::Duration,
};

use farstep_shared::game::console::ConsoleLine;

use super::queue::Operator;

/// In a folder of its own, so that it is private from the moment that it exists.
fn socket_path(data: &Path) -> PathBuf {
    data.join("control").join("socket")
}

/// When dropped, it removes the socket and gives the last replies a moment to leave.
pub struct ControlSocket {
    path: PathBuf,
    /// Each caller's thread holds a share of this too.
    open: Option<Arc<mpsc::Sender<()>>>,
    /// Disconnects when the last share has gone.
    closed: mpsc::Receiver<()>,
}

impl Drop for ControlSocket {
    fn drop(&mut self) {
        _ = std::fs::remove_file(&self.path);
        self.open = None;
        _ = self.closed.recv_timeout(Duration::from_secs(1));
    }
}

/// Call it only with the save's lock held: it replaces a socket that a crash left behind.
#[cfg(unix)]
pub fn open(data: &Path, operator: Operator) -> io::Result<ControlSocket> {
    use std::{
        fs,
        io::BufReader,
        os::unix::{fs::PermissionsExt, net::UnixListener},
        thread,
    };

    use farstep_shared::game::{
        console::{self, Printer},
        secret,
    };

    let path = socket_path(data);
    secret::create_private_dir(path.parent().unwrap_or(data))?;
    _ = fs::remove_file(&path);
    let listener = by_a_short_path(&path, |path| UnixListener::bind(path))?;
    fs::set_permissions(&path, fs::Permissions::from_mode(0o600))?;
    let (open, closed) = mpsc::channel();
    let open = Arc::new(open);
    let is_open = Arc::downgrade(&open);
    thread::spawn(move || {
        for stream in listener.incoming() {
            let (Ok(stream), Some(share)) = (stream, is_open.upgrade()) else {
                // Out of file descriptors, most likely, which takes time to pass.
                thread::sleep(Duration::from_millis(100));
                continue;
            };
            let operator = operator.clone();
            thread::spawn(move || {
                let _share = share;
                let line = console::lines(BufReader::new(&stream)).next()?;
                let (printer, replies) = Printer::channel();
                operator.submit(line, printer);
                serde_json::to_writer(&stream, &replies.recv().ok()?).ok()
            });
        }
    });
    Ok(ControlSocket { path, open: Some(open), closed })
}

/// A socket's address holds about 100 bytes, so a deeper one is reached by a short name for its folder.
#[cfg(unix)]
fn by_a_short_path<T>(socket: &Path, open: impl FnOnce(&Path) -> io::Result<T>) -> io::Result<T> {
    use std::os::{fd::AsRawFd, unix};

    let (Some(folder), Some(name), Err(_)) =
        (socket.parent(), socket.file_name(), unix::net::SocketAddr::from_pathname(socket))
    else {
        return open(socket);
    };
    if cfg!(target_os = "linux") {
        // A container may have no temporary folder.
        let folder = std::fs::File::open(folder)?;
        open(&Path::new("/proc/self/fd").join(folder.as_raw_fd().to_string()).join(name))
    } else {
        let temporary = tempfile::tempdir()?;
        let link = temporary.path().join("link");
        unix::fs::symlink(std::path::absolute(folder)?, &link)?;
        open(&link.join(name))
    }
}

/// Sends one command and waits for its reply.
#[cfg(unix)]
pub fn send(data: &Path, line: &str) -> io::Result<ConsoleLine> {
    use std::{io::Write, os::unix::net::UnixStream};

    let mut stream = by_a_short_path(&socket_path(data), |path| UnixStream::connect(path))?;
    writeln!(stream, "{line}")?;
    serde_json::from_reader(io::BufReader::new(stream))
        .map_err(|_| io::Error::other("the server did not reply"))
}

#[cfg(not(unix))]
pub fn open(data: &Path, _: Operator) -> io::Result<ControlSocket> {
    Err(unsupported(data))
}

#[cfg(not(unix))]
pub fn send(data: &Path, _: &str) -> io::Result<ConsoleLine> {
    Err(unsupported(data))
}

#[cfg(not(unix))]
fn unsupported(data: &Path) -> io::Error {
    io::Error::other(format!("{} needs Unix sockets", socket_path(data).display()))
}
