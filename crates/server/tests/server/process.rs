//! The real program, on a machine that does not cooperate.

#![cfg(unix)]

use std::{
    fs,
    io::Write,
    net::TcpStream,
    process::{Child, Command, Output, Stdio},
};

use rusqlite::Connection;
use serde_json::Value;
use tempfile::TempDir;

use crate::programs::{PATIENCE, Program, binary, get, until};

/// A server whose save has a banned character, Zoë. It is killed when dropped.
struct Server {
    child: Child,
    folder: TempDir,
}

impl Server {
    /// In `shell`, `run` stands for the server's command line.
    fn start(shell: &str) -> Self {
        let folder = TempDir::new().unwrap();
        fs::create_dir(folder.path().join("data")).unwrap();
        let save = Connection::open(folder.path().join("data/farstep.db")).unwrap();
        save.execute_batch(include_str!("schema_1_save.sql")).unwrap();
        let run = r#""$0" run --bind 127.0.0.1:0 --metrics 127.0.0.1:0 --data data --json"#;
        let child = Command::new("sh")
            .args(["-c", &shell.replace("run", run)])
            .arg(binary("farstep-server"))
            .current_dir(&folder)
            .env_remove("RUST_LOG")
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(Stdio::piped())
            .spawn();
        let mut server = Self { child: child.unwrap(), folder };
        server.until("an answer", |server| server.ctl("players").status.success());
        server
    }

    fn ctl(&self, command: &str) -> Output {
        let mut ctl = Command::new("timeout");
        ctl.arg(PATIENCE.as_secs().to_string()).arg(binary("farstep-server"));
        ctl.args(["ctl", "--json", "--data", "data"]).args(command.split(' '));
        ctl.current_dir(&self.folder).output().unwrap()
    }

    #[track_caller]
    fn reply(&self, command: &str) -> Value {
        serde_json::from_slice(&self.ctl(command).stdout).unwrap()
    }

    /// Has it print and log this many long lines.
    fn chatter(&mut self, lines: usize) {
        let padding = " ".repeat(3000);
        let lines = format!("give zoë law_rune 1{padding}\nstatus zoë\n").repeat(lines);
        self.child.stdin.as_mut().unwrap().write_all(lines.as_bytes()).unwrap();
    }

    fn read(&self, file: &str) -> String {
        fs::read_to_string(self.folder.path().join(file)).unwrap()
    }

    /// Its standard output must be going to `out`.
    fn metrics_address(&mut self) -> String {
        self.until("its address", |server| server.read("out").contains("\"metrics\""));
        let event: Value = serde_json::from_str(self.read("out").lines().nth(1).unwrap()).unwrap();
        event["address"].as_str().unwrap().to_owned()
    }

    fn metrics(&mut self) -> String {
        get(self.metrics_address().parse().unwrap(), "/metrics")
    }

    #[track_caller]
    fn until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        until(what, || done(self));
    }

    #[track_caller]
    fn stops_cleanly(mut self) {
        assert_eq!(self.reply("stop")["ok"], true);
        self.until("the exit", |server| server.child.try_wait().unwrap().is_some());
        assert!(self.child.wait().unwrap().success());
    }
}

impl Drop for Server {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

#[test]
fn a_log_that_is_full_or_closed_loses_lines_and_counts_them() {
    for (shell, closed) in [("exec run >out 2>/dev/full", false), ("exec run >out", true)] {
        let mut server = Server::start(shell);
        server.child.stderr.take_if(|_| closed);
        assert_eq!(server.reply("give zoë law_rune 1")["ok"], true);
        server.until("a count", |it| !it.metrics().contains("log_lines_dropped_total 0\n"));
        assert!(server.metrics().contains("farstep_log_lines_dropped_total "));
        server.stops_cleanly();
    }
}

#[test]
fn output_that_nobody_reads_stops_neither_the_world_nor_its_exit() {
    let mut server = Server::start("exec run");
    // Each pipe holds 64 KiB.
    server.chatter(250);
    server.until("the last gift", |it| it.reply("status zoë")["items"]["law_rune"] == 250);
    server.stops_cleanly();
}

#[test]
fn a_hang_up_under_nohup_is_ignored() {
    let server = Server::start("exec nohup run");
    let pid = server.child.id().to_string();
    assert!(Command::new("kill").args(["-s", "HUP", &pid]).status().unwrap().success());
    // Each takes a step or more, and a server that was stopping would not make a second.
    (0..3).for_each(|_| assert_eq!(server.reply("status zoë")["ok"], true));
    server.stops_cleanly();
}

#[test]
fn on_a_full_disk_a_backup_has_everything_and_a_stop_leaves_it_for_the_next_start() {
    // A limit on the size of files stops the save's log from growing, and leaves room for a copy.
    let mut server = Server::start("trap '' XFSZ; ulimit -f 256; exec run >out");
    let runes = 40;
    (0..runes).for_each(|_| _ = server.reply("give zoë law_rune 1"));
    assert!(!server.metrics().contains("save_lag_seconds 0.0\n"), "the disk is not full");

    assert_eq!(server.reply("backup copy.db")["ok"], true);
    let copy = Connection::open(server.folder.path().join("copy.db")).unwrap();
    let held = "SELECT record ->> '$.sheet.items.law_rune' FROM characters";
    assert_eq!(copy.query_row(held, [], |row| row.get(0)), Ok(runes));

    assert!(server.reply("stop")["warning"].as_str().unwrap().contains("for the next start"));
    assert!(server.child.wait().unwrap().success());
    let data = server.folder.path().join("data");
    assert!(data.join("unsaved.json").exists());
    let mut next = Program::start("farstep-server", &data, "run --bind 127.0.0.1:0");
    assert_eq!(next.say("status zoë")["items"]["law_rune"], runes);
    assert!(!data.join("unsaved.json").exists());
}

#[test]
fn metrics_and_ctl_come_back_after_the_files_have_run_out() {
    let mut server = Server::start("ulimit -n 48; exec run >out");
    let address = server.metrics_address();
    let idlers: Vec<_> = (0..64).map_while(|_| TcpStream::connect(&address).ok()).collect();
    #[cfg(target_os = "linux")]
    server.until("the files to run out", |server| {
        fs::read_dir(format!("/proc/{}/fd", server.child.id())).unwrap().count() >= 47
    });
    drop(idlers);
    assert!(server.metrics().contains("farstep_players 0"));
    server.stops_cleanly();
}

#[test]
fn the_log_has_commands_as_typed() {
    let mut server = Server::start("exec run 2>log");
    server.reply("give zoë law_rune 2");
    server.until("the line", |server| server.read("log").contains("operator"));
    assert!(
        server.read("log").contains("operator command=\"give 'zoë' law_rune 2\""),
        "{}",
        server.read("log")
    );
}

#[test]
fn ctl_can_name_a_character_that_looks_like_a_flag() {
    let server = Server::start("exec run");
    for name in ["--help", "-h", "--odd"] {
        assert_eq!(
            server.reply(&format!("kick {name}"))["error"],
            format!("there is no character {name}")
        );
    }
    assert_eq!(server.reply("-- kick --json")["error"], "there is no character --json");
}
