//! One server and its clients, on virtual time.

mod admin_actions;
mod client;
mod disk;
mod history;
mod hunting;
mod inspection;
pub mod model;
mod operator;
mod players;
mod realm;
mod rules;
mod undercroft;
pub mod wiring;

use std::{
    marker::PhantomData,
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering},
        mpsc::{Receiver, Sender},
    },
    time::Duration,
};

use bevy::prelude::*;
pub use client::ClientKind;
pub use disk::MemoryDisk;
use farstep_server::game::ops::settings::Settings;
pub use farstep_shared::teleport::testing::{LinkConditions, STEP};
use farstep_shared::{
    game::{
        console::ConsoleLine,
        content::{Content, Source},
        name::PlayerName,
    },
    teleport::{
        TICK,
        testing::{Harness, Seat},
    },
};
pub use hunting::*;
pub use realm::{Host, PINNED, REALM_CONTENT};
pub use rules::content_with;
use serde_json::Value;
use tempfile::TempDir;
pub use undercroft::{WARDENS_DROP, is_a_warden};

pub const HOME: Vec2 = Vec2::ZERO;
pub const GROVE: Vec2 = Vec2::new(22.0, 16.0);
pub const TIDEWATCH: Vec2 = Vec2::new(700.0, 520.0);
pub const ELDERWOOD: Vec2 = Vec2::new(-660.0, 560.0);
pub const FROSTPEAK: Vec2 = Vec2::new(-620.0, -640.0);
pub const HOLLOW: Vec2 = Vec2::new(0.0, -700.0);
pub const EMBERFALL: Vec2 = Vec2::new(680.0, -560.0);
pub const SHRINE: Vec2 = Vec2::new(-140.0, 90.0);

/// No story here waits this long for anything.
const PATIENCE: Duration = Duration::from_secs(90);

pub static CONTENT: LazyLock<Content> =
    LazyLock::new(|| Source::BuiltIn.load().unwrap_or_else(|faults| panic!("{faults}")));

pub fn arrival_of(destination: &str) -> Vec2 {
    CONTENT.atlas.destinations[destination].arrival.position.xz()
}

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

/// Tells one run of a server from every other. Each server has its own as a resource.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Boot(pub i64);

/// An entity of one run of a server.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct ServerEntity {
    pub boot: Boot,
    pub entity: Entity,
}

/// On a client's connection: the server's entity for it.
#[derive(Component)]
pub struct FarEnd(pub ServerEntity);

struct Client {
    seat: Seat,
    name: PlayerName,
    input: Sender<String>,
    output: Receiver<ConsoleLine>,
    /// Events and replies, each with the time of its frame.
    lines: Vec<(Duration, Value)>,
}

pub struct Game<C> {
    pub stage: Harness,
    pub disk: MemoryDisk,
    /// The wall clock, in milliseconds. It runs with the steps, and a test may set it.
    pub clock: Arc<AtomicU64>,
    /// The server's console events, each with the time of its step.
    pub journal: Vec<(Duration, Value)>,
    settings: Settings,
    source: Source,
    seed: u64,
    output: Receiver<ConsoleLine>,
    clients: Vec<Client>,
    folder: TempDir,
    realm: Option<realm::Realm>,
    kind: PhantomData<C>,
}

impl<C: ClientKind> Default for Game<C> {
    fn default() -> Self {
        Self::new()
    }
}

impl<C: ClientKind> Game<C> {
    pub fn new() -> Self {
        Self::with(&[])
    }

    /// With these `--set` settings.
    pub fn with(settings: &[&str]) -> Self {
        Self::start(settings, Source::BuiltIn, 1)
    }

    /// A game whose `reload` reads a folder, which starts as a copy of the built-in assets.
    pub fn editable(settings: &[&str]) -> (Self, impl Fn(&str, &str) + use<C>) {
        let folder = TempDir::new().unwrap();
        Source::BuiltIn.files().unwrap().export(folder.path()).unwrap();
        let game = Self::start(settings, Source::Folder(folder.path().into()), 1);
        (game, move |path: &str, text: &str| {
            std::fs::write(folder.path().join(path), text).unwrap()
        })
    }

    /// `source` is what `reload` will read.
    pub fn start(settings: &[&str], source: Source, seed: u64) -> Self {
        let overrides: Vec<_> = settings.iter().map(|setting| setting.parse().unwrap()).collect();
        let settings = Settings::load(None, &overrides).unwrap();
        let (disk, clock) = (MemoryDisk::default(), Arc::new(AtomicU64::new(1_800_000_000_000)));
        let (mut server, output) = operator::server(&settings, &source, seed, &disk, &clock);
        server.insert_resource(Boot(0));
        let (stage, folder) = (Harness::new(server), TempDir::new().unwrap());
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
            realm: None,
            kind: PhantomData,
        }
    }

    pub fn step(&mut self) {
        self.step_unwatched();
        for Client { seat, name, .. } in &self.clients {
            C::watch(self.stage.client(*seat).world_mut(), name);
        }
    }

    /// For the simulator, which has checks of its own.
    pub fn step_unwatched(&mut self) {
        self.clock.fetch_add(STEP.as_millis() as u64, Ordering::Relaxed);
        if self.realm.is_some() {
            self.step_realm()
        } else {
            self.stage.step()
        }
        self.read_journal();
        for client in &mut self.clients {
            client
                .lines
                .extend(client.output.try_iter().map(|line| (self.stage.now(), json(&line))));
        }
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

pub fn json(line: &ConsoleLine) -> Value {
    serde_json::from_str(&line.json).unwrap()
}
