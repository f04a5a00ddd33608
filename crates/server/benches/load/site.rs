//! A real server on loopback, and real clients for it.

use std::{net::SocketAddr, path::Path, process::Command};

use farstep_testkit::programs::get;
use serde_json::Value;
use tempfile::TempDir;

use crate::process::Process;

pub const SERVER: &str = env!("CARGO_BIN_EXE_farstep-server");

pub struct Site {
    pub server: Process,
    pub address: SocketAddr,
    metrics: SocketAddr,
    data: TempDir,
}

impl Site {
    pub fn start(arguments: &str) -> Self {
        Self::start_in(TempDir::new().unwrap(), arguments)
    }

    /// The server's own folder is `server` within `data`.
    pub fn start_in(data: TempDir, arguments: &str) -> Self {
        let arguments = format!("run --bind 127.0.0.1:0 --metrics 127.0.0.1:0 {arguments}");
        let server = start(SERVER.as_ref(), &arguments, &data.path().join("server"));
        let [address, metrics] = ["listening", "metrics"]
            .map(|event| server.expect(event)["address"].as_str().unwrap().parse().unwrap());
        Self { server, address, metrics, data }
    }

    /// It dials `address`, which is the server's or a relay's.
    pub fn client(&self, program: &Path, name: &str, address: SocketAddr) -> Process {
        client(program, name, address, &self.data.path().join("clients"))
    }

    /// The steps that the server has made.
    pub fn steps(&self) -> f64 {
        let page = get(self.metrics, "/metrics");
        let count = page.lines().find_map(|line| line.strip_prefix("farstep_step_seconds_count "));
        count.unwrap().parse().unwrap()
    }

    /// In the last hour, in milliseconds.
    pub fn longest_step(&self) -> f64 {
        let response = get(self.metrics, "/state.json");
        let state: Value =
            serde_json::from_str(response.split_once("\r\n\r\n").unwrap().1).unwrap();
        let samples = state["samples"].as_array().unwrap();
        samples.iter().map(|it| it["longest_step_ms"].as_f64().unwrap()).fold(0.0, f64::max)
    }
}

pub fn client(program: &Path, name: &str, address: SocketAddr, data: &Path) -> Process {
    start(program, &format!("--headless --connect {address} --name {name}"), data)
}

/// `flags` are those of `farstep-server bots`.
pub fn bots(address: SocketAddr, count: u32, flags: &str) -> Process {
    let arguments = format!("bots --json --connect {address} --count {count} {flags}");
    Process::start(Command::new(SERVER).args(arguments.split_whitespace()).env("RUST_LOG", "off"))
}

pub fn start(program: &Path, arguments: &str, data: &Path) -> Process {
    let mut command = Command::new(program);
    command.args(arguments.split_whitespace()).args(["--json", "--data"]).arg(data);
    Process::start(command.env("RUST_LOG", "off,farstep=error"))
}
