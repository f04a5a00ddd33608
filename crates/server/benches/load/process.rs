//! A program with a JSON console, and what Linux says that it has used.

use std::{
    fs,
    io::{BufRead, BufReader, Write},
    process::{Child, Command, Stdio},
    sync::mpsc::{self, Receiver},
    thread,
    time::{Duration, Instant},
};

use serde_json::Value;

use crate::gauges;

/// `/proc` counts CPU time in these.
pub const CLOCK_TICK: f64 = 0.01;
pub const PATIENCE: Duration = Duration::from_secs(180);

/// Killed when dropped.
pub struct Process {
    child: Child,
    /// Each with the time at which it was printed.
    pub lines: Receiver<(Instant, Value)>,
    mark: (Instant, f64),
}

impl Process {
    pub fn start(command: &mut Command) -> Self {
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (sender, lines) = mpsc::channel();
        let output = BufReader::new(child.stdout.take().unwrap()).lines().map_while(Result::ok);
        thread::spawn(move || {
            output
                .map(|line| (Instant::now(), serde_json::from_str(&line).unwrap()))
                .try_for_each(|line| sender.send(line))
        });
        Self { child, lines, mark: (Instant::now(), 0.0) }
    }

    /// This benchmark again, as one end of a connection.
    pub fn helper(arguments: &str) -> Self {
        Self::start(Command::new(std::env::current_exe().unwrap()).args(arguments.split(' ')))
    }

    pub fn say(&self, line: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{line}").unwrap();
    }

    /// How long a command takes, which must succeed.
    pub fn time(&self, command: &str) -> Duration {
        let began = Instant::now();
        self.say(command);
        let (time, reply) = self.lines.iter().find(|(_, line)| !line["reply"].is_null()).unwrap();
        assert_eq!(reply["ok"], true, "{reply}");
        time - began
    }

    /// Stops a server cleanly, and waits for it to end.
    pub fn stop(mut self) {
        self.time("stop");
        assert!(self.child.wait().unwrap().success());
    }

    pub fn expect(&self, event: &str) -> Value {
        self.expect_at(event).1
    }

    pub fn expect_at(&self, event: &str) -> (Instant, Value) {
        loop {
            let (time, line) =
                self.lines.recv_timeout(PATIENCE).unwrap_or_else(|why| panic!("{why} for {event}"));
            if line["event"] == event {
                return (time, line);
            }
        }
    }

    /// The cores that it has kept busy since the last call.
    pub fn cores(&mut self) -> f64 {
        let used = cpu_seconds(&self.child);
        let (then, before) = std::mem::replace(&mut self.mark, (Instant::now(), used));
        (used - before) / then.elapsed().as_secs_f64()
    }

    pub fn megabytes(&self, line: &str) -> f64 {
        gauges::megabytes(self.child.id(), line)
    }
}

/// Holds the main thread, and all that `work` starts from it, to so many cores.
pub fn on_cores<T>(count: usize, work: impl FnOnce() -> T) -> T {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let all = status.lines().find_map(|it| it.strip_prefix("Cpus_allowed_list:")).unwrap().trim();
    let each = all.split(',').flat_map(|range| {
        let (first, last) = range.split_once('-').unwrap_or((range, range));
        first.parse::<u32>().unwrap()..=last.parse().unwrap()
    });
    let hold_to = |cores: &str| {
        let arguments = ["--cpu-list", "--pid", cores, &std::process::id().to_string()];
        assert!(Command::new("taskset").args(arguments).output().unwrap().status.success());
    };
    hold_to(&each.take(count).map(|core| core.to_string()).collect::<Vec<_>>().join(","));
    let outcome = work();
    hold_to(all);
    outcome
}

pub fn cpu_seconds(child: &Child) -> f64 {
    let stat = fs::read_to_string(format!("/proc/{}/stat", child.id())).unwrap();
    let times = stat.rsplit_once(") ").unwrap().1.split(' ').skip(11).take(2);
    times.map(|ticks| ticks.parse::<f64>().unwrap()).sum::<f64>() * CLOCK_TICK
}

impl Drop for Process {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}
