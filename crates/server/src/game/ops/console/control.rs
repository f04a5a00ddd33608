//! The owner-only local socket through which `ctl` reaches a server that has no terminal.

#[cfg(windows)]
mod named_pipe;
#[cfg(unix)]
mod unix_socket;

use std::{
    io::{self, BufReader, Read, Write},
    path::{Path, PathBuf},
    sync::{Arc, mpsc},
    thread,
    time::Duration,
};

use farstep_shared::game::{
    console::{self, ConsoleLine, Printer},
    secret,
};
#[cfg(windows)]
use named_pipe::{Address, connect, listen};
#[cfg(unix)]
use unix_socket::{Address, connect, listen};

use super::queue::Operator;

/// The socket has a folder of its own, so that it is private from the moment that it exists.
fn folder(data: &Path) -> PathBuf {
    data.join("control")
}

/// When dropped, it removes the socket and gives the last replies a moment to leave.
pub struct ControlSocket {
    /// Each caller's thread holds a share of the sender too.
    open: Option<(Address, Arc<mpsc::Sender<()>>)>,
    /// Disconnects when the last share has gone.
    closed: mpsc::Receiver<()>,
}

impl Drop for ControlSocket {
    fn drop(&mut self) {
        self.open = None;
        _ = self.closed.recv_timeout(Duration::from_secs(1));
    }
}

/// Call it only with the save's lock held: it replaces a socket that a crash left behind.
pub fn open(data: &Path, operator: Operator) -> io::Result<ControlSocket> {
    secret::create_private_dir(&folder(data))?;
    let (listener, address) = listen(&folder(data))?;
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
                answer(stream, &operator)
            });
        }
    });
    Ok(ControlSocket { open: Some((address, open)), closed })
}

fn answer(mut caller: impl Read + Write, operator: &Operator) -> Option<()> {
    let line = console::lines(BufReader::new(&mut caller)).next()?;
    let (printer, replies) = Printer::channel();
    operator.submit(line, printer);
    caller.write_all(&serde_json::to_vec(&replies.recv().ok()?).ok()?).ok()?;
    caller.flush().ok()
}

/// Sends one command and waits for its reply.
pub fn send(data: &Path, line: &str) -> io::Result<ConsoleLine> {
    let mut stream = connect(&folder(data))?;
    stream.write_all(format!("{line}\n").as_bytes())?;
    serde_json::from_reader(BufReader::new(stream))
        .map_err(|_| io::Error::other("the server did not reply"))
}
