//! One server and its clients. Every step of every test checks that no client sees the cut.

mod client;
mod disk;

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicU64, Ordering},
        mpsc::{self, Receiver},
    },
    time::Duration,
};

use bevy::prelude::*;
use bevy_replicon::prelude::FromClient;
use farstep_client::game::{
    session::{Connect, Connection, Leave, Screen, Server},
    streaming::CellJobs,
};
use farstep_client::teleport::TeleportStatus;
use farstep_server::game::{
    Setup,
    clock::{Timestamp, WallClock},
    console::Console,
    roster::Roster,
    settings::Settings,
    store::Store,
};
use farstep_server::teleport::Owner;
pub use farstep_shared::teleport::testing::{STEP, Weather};
use farstep_shared::{
    game::{
        console::{Line, Printer},
        content::{Content, Source},
        name::PlayerName,
        net::GiveOrder,
        orders::Order,
        sheet::Sheet,
    },
    teleport::{Journey, Phase, TICK, testing::Stage},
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
        let (server, output) = server(&settings, &source, seed, &disk, &clock);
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
        self.clock.fetch_add(STEP.as_millis() as u64, Ordering::Relaxed);
        self.stage.step();
        self.read_journal();
        for client in &mut self.clients {
            client.observe(&mut self.stage);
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

    /// Stops the server as an operator would, and starts it again.
    pub fn restart(&mut self) {
        farstep_server::game::shut_down(self.server()).unwrap();
        self.read_journal();
        self.crash();
    }

    /// Replaces the server with no warning. It starts from what had reached the disk.
    pub fn crash(&mut self) {
        let (server, output) =
            server(&self.settings, &self.source, self.seed, &self.disk, &self.clock);
        self.stage.replace_server(server);
        self.output = output;
        self.step();
    }

    pub fn server(&mut self) -> &mut World {
        self.stage.server.world_mut()
    }

    /// Runs an operator's command in the next step, and steps until its reply.
    pub fn operate(&mut self, line: &str) -> Value {
        let replies = self.submit(line);
        // `reload` reads on a real thread, so its wait is not counted in steps.
        loop {
            self.step();
            if let Ok(reply) = replies.try_recv() {
                return json(&reply);
            }
        }
    }

    pub fn submit(&mut self, line: &str) -> Receiver<Line> {
        let (printer, replies) = mpsc::channel();
        self.server().resource::<Console>().operator().submit(line.into(), Printer(printer));
        replies
    }

    /// [`operate`](Self::operate), for a command that must succeed.
    #[track_caller]
    pub fn op(&mut self, line: &str) -> Value {
        let reply = self.operate(line);
        assert_eq!(reply["ok"], true, "{line}: {reply}");
        reply
    }

    /// A client that has not connected. Clients of one name share their keys.
    pub fn client(&mut self, name: &str) -> Player {
        self.client_with(name, name, CONTENT.clone())
    }

    pub fn client_with(&mut self, name: &str, data: &str, content: Content) -> Player {
        let data = self.folder.path().join(data);
        self.clients.push(Client::new(&mut self.stage, name.parse().unwrap(), data, content));
        Player(self.clients.len() - 1)
    }

    /// Starts logging in. Returns the server's entity for the connection.
    pub fn connect(&mut self, player: Player, claim: Option<&str>) -> Entity {
        let Client { seat, name, .. } = &self.clients[player.0];
        let claim = claim.map(farstep_shared::game::secret::Secret::from_code);
        let connect = Connect { server: Server::Linked, name: name.clone(), claim, trust: None };
        let (entity, link) = self.stage.wire(*seat);
        self.world(player).trigger(connect);
        self.world(player).spawn((Connection, link));
        entity
    }

    #[track_caller]
    pub fn join(&mut self, name: &str) -> Player {
        let player = self.client(name);
        self.rejoin(player);
        player
    }

    #[track_caller]
    pub fn rejoin(&mut self, player: Player) {
        self.forget_events(player);
        self.connect(player, None);
        self.expect(player, "joined");
    }

    #[track_caller]
    pub fn join_at(&mut self, name: &str, place: Vec2) -> Player {
        let player = self.join(name);
        self.place(player, place);
        player
    }

    #[track_caller]
    pub fn place(&mut self, player: Player, place: Vec2) {
        self.op(&format!("place {} {} {}", self.name(player), place.x, place.y));
        self.settle(player);
        self.forget_events(player);
    }

    pub fn log_out(&mut self, player: Player) {
        self.world(player).trigger(Leave);
        self.world(player).flush();
    }

    pub fn disconnect(&mut self, player: Player) {
        self.stage.cut(self.clients[player.0].seat);
    }

    pub fn name(&self, player: Player) -> &PlayerName {
        &self.clients[player.0].name
    }

    pub fn world(&mut self, player: Player) -> &mut World {
        self.stage.client(self.clients[player.0].seat).world_mut()
    }

    pub fn weather(&mut self, player: Player) -> &mut Weather {
        self.stage.weather(self.clients[player.0].seat)
    }

    pub fn set_cell_time(&mut self, player: Player, time: Duration) {
        self.world(player).insert_resource(CellJobs::Simulated(time));
    }

    /// Types a line at the player's console. It is read in the client's next frame, and anything
    /// that it sends reaches the server in the step after that.
    pub fn say(&mut self, player: Player, line: &str) {
        self.clients[player.0].input.send(line.into()).unwrap();
    }

    /// Has an order to walk reach the server in its next step, as from a client that ignores its lock.
    pub fn force_walk(&mut self, player: Player, goal: Vec2) {
        let stamp = self.world(player).resource_scope(|world, mut status: Mut<TeleportStatus>| {
            status.stamp(world.resource())
        });
        let client_id = self.get::<Owner>(player).0;
        self.server().write_message(FromClient {
            client_id,
            message: GiveOrder { stamp, order: Order::Walk(vec![goal]) },
        });
    }

    /// Types a request, and steps to the very step in which the server starts it.
    #[track_caller]
    pub fn begin(&mut self, player: Player, line: &str) {
        self.say(player, line);
        self.until(line, |game| game.phase(player).is_some());
    }

    #[track_caller]
    pub fn refusal(&mut self, player: Player, line: &str) -> Value {
        self.forget_events(player);
        self.say(player, line);
        self.expect(player, "teleport_refused")
    }

    /// Steps until the client has printed this event, and drops those before it.
    #[track_caller]
    pub fn expect(&mut self, player: Player, event: &str) -> Value {
        self.expect_at(player, event).1
    }

    #[track_caller]
    pub fn expect_at(&mut self, player: Player, event: &str) -> (Duration, Value) {
        let deadline = self.now() + PATIENCE;
        loop {
            let lines = &mut self.clients[player.0].lines;
            if let Some(index) =
                lines.iter().position(|(_, line)| line["event"] == event || line["reply"] == event)
            {
                return lines.drain(..=index).next_back().unwrap();
            }
            assert!(self.stage.now() < deadline, "no {event} came, only {lines:?}");
            self.step();
        }
    }

    /// The names of the events that the client has printed and the test has not yet expected.
    pub fn events(&self, player: Player) -> Vec<&str> {
        self.clients[player.0].lines.iter().filter_map(|(_, line)| line["event"].as_str()).collect()
    }

    pub fn forget_events(&mut self, player: Player) {
        self.clients[player.0].lines.clear();
    }

    /// The client's `status`, without a step passing.
    pub fn view(&mut self, player: Player) -> Value {
        client::status(self.world(player))
    }

    /// Steps until the player stands normally, with a clear view and free input, on both sides.
    #[track_caller]
    pub fn settle(&mut self, player: Player) {
        let delay = self.weather(player).delay;
        self.advance(2 * (STEP + delay));
        self.until("the player to stand normally", |game| {
            game.phase(player).is_none()
                && *game.world(player).resource::<State<Screen>>() == Screen::Playing
                && is_calm(&game.view(player))
        });
    }

    pub fn character(&mut self, player: Player) -> Option<EntityRef<'_>> {
        let world = self.stage.server.world();
        world
            .resource::<Roster>()
            .get(&self.clients[player.0].name)
            .map(|entity| world.entity(entity))
    }

    #[track_caller]
    pub fn get<C: Component + Clone>(&mut self, player: Player) -> C {
        self.character(player).expect("the character is in the world").get::<C>().unwrap().clone()
    }

    pub fn phase(&mut self, player: Player) -> Option<Phase> {
        self.character(player)?.get::<Journey>().map(Journey::phase)
    }

    #[track_caller]
    pub fn place_of(&mut self, player: Player) -> Vec2 {
        self.get::<Transform>(player).translation.xz()
    }

    #[track_caller]
    pub fn count(&mut self, player: Player, item: &str) -> u32 {
        self.get::<Sheet>(player).count(item)
    }

    /// The server and the player's own client both have the character here.
    #[track_caller]
    pub fn assert_at(&mut self, player: Player, place: Vec2) {
        for (side, found) in
            [("server", self.place_of(player)), ("client", point(&self.view(player)["position"]))]
        {
            assert!(
                found.distance(place) < 0.05,
                "the {side} has {} at {found}, not {place}",
                self.name(player)
            );
        }
    }

    /// The outcomes that the server has logged for a route.
    pub fn outcomes(&self, route: &str) -> Vec<&str> {
        let of_route = self
            .journal
            .iter()
            .filter(|(_, event)| event["event"] == "teleport" && event["route"] == route);
        of_route.filter_map(|(_, event)| event["outcome"].as_str()).collect()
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

fn server(
    settings: &Settings,
    source: &Source,
    seed: u64,
    disk: &MemoryDisk,
    clock: &Arc<AtomicU64>,
) -> (App, Receiver<Line>) {
    let (printer, output) = mpsc::channel();
    let clock = clock.clone();
    let app = farstep_server::game::app(Setup {
        content: CONTENT.clone(),
        source: source.clone(),
        settings: settings.clone(),
        store: Store::inline(disk.clone()),
        clock: WallClock::new(move || {
            Timestamp(Duration::from_millis(clock.load(Ordering::Relaxed)))
        }),
        seed,
        printer: Printer(printer),
    });
    (app, output)
}
