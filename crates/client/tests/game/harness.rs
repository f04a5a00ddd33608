//! One server and its clients. Every step of every test checks that no client sees the cut.

mod client;
mod disk;
mod inspection;
mod operator;
mod players;

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering},
        mpsc::Receiver,
    },
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::game::settings::Settings;
pub use farstep_shared::teleport::testing::{STEP, Weather};
use farstep_shared::{
    game::{
        console::Line,
        content::{Content, Source},
    },
    teleport::{TICK, testing::Stage},
};
use serde_json::Value;
use tempfile::TempDir;

use client::Client;
pub use disk::MemoryDisk;

pub const HOME: Vec2 = Vec2::ZERO;
pub const GROVE: Vec2 = Vec2::new(22.0, 16.0);
pub const TIDEWATCH: Vec2 = Vec2::new(700.0, 520.0);
pub const ELDERWOOD: Vec2 = Vec2::new(-660.0, 560.0);
pub const FROSTPEAK: Vec2 = Vec2::new(-620.0, -640.0);
pub const HOLLOW: Vec2 = Vec2::new(0.0, -700.0);
pub const SHRINE: Vec2 = Vec2::new(-140.0, 90.0);

/// No story here waits this long for anything.
const PATIENCE: Duration = Duration::from_secs(90);

pub static CONTENT: LazyLock<Content> =
    LazyLock::new(|| Source::BuiltIn.load().unwrap_or_else(|faults| panic!("{faults}")));

pub fn seconds(seconds: f32) -> Duration {
    Duration::from_millis((seconds * 1000.0).round() as u64)
}

pub fn ticks(count: u32) -> Duration {
    TICK * count
}

/// The (x, z) of a console's `[x, y, z]`.
pub fn point(position: &Value) -> Vec2 {
    let [x, z] = [0, 2].map(|axis| {
        position[axis].as_f64().unwrap_or_else(|| panic!("{position} is no position")) as f32
    });
    Vec2::new(x, z)
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Player(usize);

pub struct Game {
    pub stage: Stage,
    pub disk: MemoryDisk,
    /// The wall clock, in milliseconds. It runs with the steps, and a test may set it.
    pub clock: Arc<AtomicU64>,
    /// The server's console events, each with the time of its step.
    pub journal: Vec<(Duration, Value)>,
    settings: Settings,
    source: Source,
    seed: u64,
    output: Receiver<Line>,
    clients: Vec<Client>,
    folder: TempDir,
}

impl Game {
    pub fn new() -> Self {
        Self::with(&[])
    }

    /// With these `--set` settings.
    pub fn with(settings: &[&str]) -> Self {
        Self::start(settings, Source::BuiltIn, 1)
    }

    /// `source` is what `reload` will read.
    pub fn start(settings: &[&str], source: Source, seed: u64) -> Self {
        let overrides: Vec<_> = settings.iter().map(|setting| setting.parse().unwrap()).collect();
        let settings = Settings::load(None, &overrides).unwrap();
        let (disk, clock) = (MemoryDisk::default(), Arc::new(AtomicU64::new(1_800_000_000_000)));
        let (server, output) = operator::server(&settings, &source, seed, &disk, &clock);
        let (stage, folder) = (Stage::new(server), TempDir::new().unwrap());
        Self {
            stage,
            disk,
            clock,
            journal: vec![],
            settings,
            source,
            seed,
            output,
            clients: vec![],
            folder,
        }
    }

    pub fn step(&mut self) {
        self.step_unwatched();
        self.clients.iter_mut().for_each(|client| client.watch_for_cut(&mut self.stage));
    }

    /// For the simulator, which has checks of its own.
    pub fn step_unwatched(&mut self) {
        self.clock.fetch_add(STEP.as_millis() as u64, Ordering::Relaxed);
        self.stage.step();
        self.read_journal();
        self.clients.iter_mut().for_each(|client| client.read_output(self.stage.now()));
    }

    fn read_journal(&mut self) {
        let now = self.stage.now();
        self.journal.extend(self.output.try_iter().map(|line| (now, json(&line))));
    }

    pub fn advance(&mut self, time: Duration) {
        (0..time.as_millis().div_ceil(STEP.as_millis())).for_each(|_| self.step());
    }

    #[track_caller]
    pub fn until(&mut self, what: &str, mut done: impl FnMut(&mut Self) -> bool) {
        let deadline = self.now() + PATIENCE;
        while !done(self) {
            assert!(self.now() < deadline, "waited in vain for {what}");
            self.step();
        }
    }

    pub fn now(&self) -> Duration {
        self.stage.now()
    }
}

pub fn is_calm(view: &Value) -> bool {
    view["phase"] == "idle"
        && view["pose"] == "idle"
        && view["cover"] == 0.0
        && view["input_locked"] == false
}

fn json(line: &Line) -> Value {
    serde_json::from_str(&line.json).unwrap()
}
