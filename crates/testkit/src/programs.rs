//! Runs the real programs, and talks to their consoles.

use std::{
    env::consts::EXE_SUFFIX,
    fs::{self, File},
    io::{BufRead, BufReader, Read, Write},
    net::{SocketAddr, TcpStream},
    path::{Path, PathBuf},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;
use tempfile::TempDir;

/// Only a program that has hung takes this long, however busy the machine.
pub const PATIENCE: Duration = Duration::from_secs(60);

/// Killed when dropped.
pub struct Program {
    pub child: Child,
    output: Receiver<Value>,
    /// Events that came while a reply was awaited.
    backlog: Vec<Value>,
    log: tempfile::NamedTempFile,
}

pub fn binary(name: &str) -> PathBuf {
    // A test runs from the folder `deps`, which is beside the programs.
    let deps = std::env::current_exe().unwrap().parent().unwrap().to_owned();
    let path = deps.with_file_name(format!("{name}{EXE_SUFFIX}"));
    assert!(path.exists(), "{name} is not built; test with --workspace");
    path
}

#[track_caller]
pub fn until(what: &str, mut done: impl FnMut() -> bool) {
    let deadline = Instant::now() + PATIENCE;
    while !done() {
        assert!(Instant::now() < deadline, "waited in vain for {what}");
        thread::sleep(Duration::from_millis(20));
    }
}

/// The whole response, with its status line.
pub fn get(address: SocketAddr, page: &str) -> String {
    let (mut stream, mut response) = (TcpStream::connect(address).unwrap(), String::new());
    stream.set_read_timeout(Some(PATIENCE)).unwrap();
    write!(stream, "GET {page} HTTP/1.0\r\n\r\n").unwrap();
    stream.read_to_string(&mut response).unwrap();
    response
}

impl Program {
    pub fn start(name: &str, data: &Path, arguments: &str) -> Self {
        Self::start_with(name, data, arguments, &[])
    }

    pub fn start_with(
        name: &str,
        data: &Path,
        arguments: &str,
        variables: &[(&str, &str)],
    ) -> Self {
        let log = tempfile::NamedTempFile::new().unwrap();
        let mut child = Command::new(binary(name))
            .args(arguments.split_whitespace())
            .args(["--json", "--data"])
            .arg(data)
            .env_remove("RUST_LOG")
            .env("LANGUAGE", "en")
            .envs(variables.iter().copied())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .stderr(File::create(&log).unwrap())
            .spawn()
            .unwrap();
        let (sender, output) = mpsc::channel();
        let lines = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        // With --json, every line is JSON and nothing else.
        thread::spawn(move || {
            lines
                .map(|line| serde_json::from_str(&line).unwrap())
                .try_for_each(|line| sender.send(line))
        });
        Self { child, output, backlog: Vec::new(), log }
    }

    #[track_caller]
    pub fn expect(&mut self, event: &str) -> Value {
        while !self.backlog.iter().any(|line| line["event"] == event) {
            let line = self.next(event);
            self.backlog.push(line);
        }
        let index = self.backlog.iter().position(|line| line["event"] == event).unwrap();
        self.backlog.drain(..=index).next_back().unwrap()
    }

    /// Types a command that must succeed.
    #[track_caller]
    pub fn say(&mut self, command: &str) -> Value {
        self.say_all(&[command.into()]).remove(0)
    }

    /// Types a command that may fail.
    #[track_caller]
    pub fn ask(&mut self, command: &str) -> Value {
        writeln!(self.child.stdin.as_ref().unwrap(), "{command}").unwrap();
        loop {
            match self.next(command) {
                line if line["reply"].is_null() => self.backlog.push(line),
                reply => return reply,
            }
        }
    }

    /// Types commands, and reads no reply.
    pub fn submit_all(&mut self, commands: &[String]) {
        let mut input = self.child.stdin.as_ref().unwrap();
        commands.iter().for_each(|it| writeln!(input, "{it}").unwrap());
    }

    /// Types commands that must succeed, with no wait between them.
    #[track_caller]
    pub fn say_all(&mut self, commands: &[String]) -> Vec<Value> {
        self.submit_all(commands);
        let mut replies = Vec::new();
        while let Some(command) = commands.get(replies.len()) {
            match self.next(command) {
                line if line["reply"].is_null() => self.backlog.push(line),
                reply => replies.push(assert_ok(reply)),
            }
        }
        replies
    }

    /// Asks until the reply is as wanted.
    #[track_caller]
    pub fn poll(&mut self, command: &str, wanted: impl Fn(&Value) -> bool) -> Value {
        let deadline = Instant::now() + PATIENCE;
        loop {
            let reply = self.say(command);
            if wanted(&reply) {
                return reply;
            }
            assert!(Instant::now() < deadline, "{reply}");
        }
    }

    #[track_caller]
    fn next(&mut self, awaited: &str) -> Value {
        let line = self.output.recv_timeout(PATIENCE);
        line.unwrap_or_else(|why| {
            panic!("{why} for {awaited}, after {:?}\n{}", self.backlog, self.log())
        })
    }

    pub fn log(&self) -> String {
        fs::read_to_string(&self.log).unwrap()
    }

    /// Closes standard input, and waits for the exit status.
    pub fn finish(&mut self) -> i32 {
        let status = self.child.wait().unwrap();
        assert!(!self.log().contains("panicked"), "{}", self.log());
        status.code().unwrap()
    }
}

#[track_caller]
fn assert_ok(reply: Value) -> Value {
    assert_eq!(reply["ok"], true, "{reply}");
    reply
}

impl Drop for Program {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// A dedicated server on loopback, and a folder for it and its players.
pub struct Site {
    pub server: Program,
    pub address: String,
    pub folder: TempDir,
    arguments: String,
}

impl Site {
    pub fn new(arguments: &str) -> Self {
        let folder = TempDir::new().unwrap();
        let mut server = Program::start(
            "farstep-server",
            &folder.path().join("server"),
            &format!("run --bind 127.0.0.1:0 {arguments}"),
        );
        let address = server.expect("listening")["address"].as_str().unwrap().to_owned();
        Self { server, address, folder, arguments: arguments.into() }
    }

    pub fn data(&self) -> PathBuf {
        self.folder.path().join("server")
    }

    pub fn kill(&mut self) {
        _ = self.server.child.kill();
        self.server.child.wait().unwrap();
    }

    /// At the same address, once the old one has ended. Returns its `listening` event.
    pub fn start_again(&mut self) -> Value {
        self.server = Program::start(
            "farstep-server",
            &self.data(),
            &format!("run --bind {} {}", self.address, self.arguments),
        );
        self.server.expect("listening")
    }

    /// A headless client with the keys in the folder `keys`.
    pub fn client(&self, keys: &str, arguments: &str) -> Program {
        Program::start(
            "farstep",
            &self.folder.path().join(keys),
            &format!("--headless --connect {} {arguments}", self.address),
        )
    }

    #[track_caller]
    pub fn join(&self, name: &str) -> Program {
        let mut client = self.client(name, &format!("--name {name}"));
        client.expect("joined");
        client
    }
}
