//! A way to a database that a test can silence: its connections stay open, and carry nothing.

#![cfg(unix)]

use std::{
    io::{Read, Write},
    net::{Shutdown, TcpListener, TcpStream},
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering::Relaxed},
    },
    thread,
};

use crate::cluster::Cluster;

pub struct Relay {
    pub port: u16,
    state: Arc<State>,
}

#[derive(Default)]
struct State {
    is_silent: AtomicBool,
    /// Whether a connection falls silent as it begins a backup.
    stalls_backups: AtomicBool,
}

impl Relay {
    pub fn to(cluster: &Cluster) -> Self {
        let (listener, target) = (TcpListener::bind("127.0.0.1:0").unwrap(), cluster.port());
        let relay = Self { port: listener.local_addr().unwrap().port(), state: Arc::default() };
        let state = relay.state.clone();
        thread::spawn(move || {
            for near in listener.incoming().flatten() {
                let Ok(far) = TcpStream::connect(("127.0.0.1", target)) else { continue };
                for ends in [[&near, &far], [&far, &near]] {
                    let ([from, to], state) =
                        (ends.map(|it| it.try_clone().unwrap()), state.clone());
                    thread::spawn(move || state.carry(from, to));
                }
            }
        });
        relay
    }

    pub fn url(&self, cluster: &Cluster) -> String {
        cluster.url().replace(&format!(":{}/", cluster.port()), &format!(":{}/", self.port))
    }

    pub fn silence(&self, is_silent: bool) {
        self.state.is_silent.store(is_silent, Relaxed);
    }

    pub fn stall_backups(&self) {
        self.state.stalls_backups.store(true, Relaxed);
    }
}

impl State {
    fn carry(&self, mut from: TcpStream, mut to: TcpStream) {
        let (mut buffer, mut has_dropped) = ([0; 16384], false);
        while let Ok(length @ 1..) = from.read(&mut buffer) {
            let is_backup =
                || String::from_utf8_lossy(&buffer[..length]).contains("REPEATABLE READ");
            has_dropped |=
                self.is_silent.load(Relaxed) || (self.stalls_backups.load(Relaxed) && is_backup());
            if !has_dropped && to.write_all(&buffer[..length]).is_err() {
                break;
            }
        }
        _ = to.shutdown(Shutdown::Write);
    }
}
