//! What the seed has the players, the operator and the machines do.

mod delving;
mod faults;
mod parties;
mod players;

use std::time::Duration;

use bevy::prelude::*;
use farstep_client::{game::session::Screen, teleport::Transition};
use farstep_server::game::ops::settings::Settings;
use farstep_shared::{game::content::Source, teleport::Attempt};
use fastrand::Rng;
use tempfile::TempDir;

use super::{
    moment::{Actions, Config, DEVICES, EachDevice, NAMES, Operation, Topology, WORLDS},
    recorder::Recorder,
};
use crate::harness::*;
use faults::Fault;

/// One seed in four has the shipped settings. The others take one value of each of these, which are
/// shorter so that more happens.
const SETTINGS: [(&str, &[&str]); 19] = [
    ("home.cast", &["300ms", "620ms", "1s"]),
    ("home.cooldown", &["0s", "1s", "4s", "8s"]),
    ("spell.flight", &["0s", "50ms", "300ms", "1 tick"]),
    ("return.cast", &["0s", "300ms", "1s"]),
    ("return.cooldown", &["0s", "2s"]),
    ("recall.cast", &["0s", "300ms", "1s"]),
    ("visit.cast", &["0s", "300ms", "1s"]),
    ("lead.cast", &["1s", "1500ms"]),
    ("offer.lifetime", &["500ms", "5s", "60s"]),
    ("gate.lifetime", &["300ms", "2s", "30s"]),
    ("copies.most", &["2", "200", "200"]),
    ("copies.linger", &["3s", "20s", "30m"]),
    ("copies.grace", &["0s", "2s", "8s"]),
    ("death.pose", &["0s", "500ms"]),
    ("transition.fade_out", &["0s", "100ms", "400ms"]),
    ("transition.fade_in", &["0s", "100ms", "400ms"]),
    ("transition.min_black", &["0s", "300ms"]),
    ("transition.max_wait", &["1s", "3s"]),
    ("combat.duration", &["300ms", "1s"]),
];

const REALM_SETTINGS: [(&str, &[&str]); 4] = [
    ("world.cast", &["0s", "300ms", "1s"]),
    ("world.cooldown", &["0s", "2s"]),
    ("realm.lease", &["2s", "4s", "10s"]),
    ("max_players", &["3", "100", "100"]),
];

pub struct Script {
    pub game: Game,
    /// One for each of [`DEVICES`].
    pub players: Vec<Player>,
    pub config: Config,
    pub recorder: Recorder,
    /// What has been done since the last step.
    pub actions: Actions,
    rng: Rng,
    /// The chance of a fault in one step.
    turmoil: f32,
    faults: Vec<Fault>,
    /// When each device's block or freeze ends.
    outages: EachDevice<Duration>,
    /// When each world's faults end.
    world_outages: [Duration; WORLDS.len()],
    /// Until when each device mostly lets a fight, or another's cast, run its course.
    hunts: EachDevice<Duration>,
    /// When the next outing begins, or the present one began.
    outing: Duration,
    /// The same for a visit to the Undercroft.
    delve: Duration,
    first_attempts: EachDevice<Option<Attempt>>,
    spare_idle_for: Duration,
    assets: TempDir,
    healed_at: Option<Duration>,
}

impl Script {
    pub fn new(topology: Topology, seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let config = choose_config(topology, seed, &mut rng);
        let settings: Vec<_> = config.settings.iter().map(String::as_str).collect();
        let assets = TempDir::new().unwrap();
        let mut game = Game::start(&settings, Source::Folder(assets.path().into()), seed);
        if topology == Topology::Realm {
            game.become_a_realm(&WORLDS);
        }
        let players: Vec<_> = DEVICES.iter().map(|&(_, who)| game.client(NAMES[who])).collect();
        for (who, &player) in players[..NAMES.len()].iter().enumerate() {
            if topology == Topology::Realm {
                game.at(WORLDS[who % WORLDS.len()]);
            }
            game.rejoin(player);
            equip(&mut game, who);
        }
        // One seed in three starts with no party.
        if !seed.is_multiple_of(3) {
            game.form_party(&players[..4]);
        }
        game.advance(ticks(1));
        let outing = game.now() + seconds(10.0);
        let (actions, outages, world_outages, hunts, first_attempts, healed_at) = default();
        Self {
            recorder: Recorder::new(&mut game, &players, topology),
            turmoil: rng.choice([0.02, 0.06, 0.2]).unwrap(),
            faults: faults::choose(&config, &mut rng),
            game,
            players,
            config,
            actions,
            rng,
            outages,
            world_outages,
            hunts,
            outing,
            delve: outing + seconds(9.0),
            first_attempts,
            spare_idle_for: Duration::ZERO,
            assets,
            healed_at,
        }
    }

    /// Longer than any deadline, and in a realm than a dead connection, a dial and a lease together.
    pub fn healing_time(&self) -> Duration {
        Duration::from_secs(if self.is_realm() { 40 } else { 28 })
    }

    /// Acts for one step.
    pub fn stir(&mut self) {
        self.end_outages();
        self.go_on_outings();
        self.go_delving();
        for device in 0..DEVICES.len() {
            if !self.keeps_still(device) {
                self.play(device);
            }
        }
        // Faults come in clusters, as they do in life.
        let mut chance = self.turmoil;
        while self.rng.f32() < chance {
            let (fault, device) =
                (self.faults[self.rng.usize(..self.faults.len())], self.rng.usize(..DEVICES.len()));
            fault(self, device);
            chance = 0.3;
        }
        self.rest_the_spare();
    }

    /// Lifts every fault, logs everyone in, and takes them out of harm's way.
    pub fn heal(&mut self) {
        let now = self.game.now();
        let since = now - *self.healed_at.get_or_insert(now);
        if since.is_zero() {
            self.world_outages = default();
            self.game.disk.set_full(false);
            for &player in &self.players {
                *self.game.weather(player) = default();
                self.game.set_cell_time(player, default());
            }
            self.players[NAMES.len()..].iter().for_each(|&spare| self.game.log_out(spare));
        }
        self.end_outages();
        // Monsters could keep a character dying for ever.
        let rescues = [25.0, 12.0, 6.0].map(|left| self.healing_time() - seconds(left));
        for device in (0..NAMES.len()).filter(|_| since >= seconds(2.0)) {
            self.log_in(device);
            if rescues.contains(&since) {
                self.operate(device, Operation::Place, "22 16");
            }
        }
        self.rest_the_spare();
    }

    /// The frames of a client that is logged out and still would cost as much as a player's.
    fn rest_the_spare(&mut self) {
        let spare = self.players[NAMES.len()];
        let world = self.game.world(spare);
        let is_still = is_logged_out(world) && world.resource::<Transition>().cover() == 0.0;
        self.spare_idle_for = if is_still { self.spare_idle_for + STEP } else { Duration::ZERO };
        self.game.weather(spare).frozen |= self.spare_idle_for > seconds(0.5);
    }

    fn is_realm(&self) -> bool {
        self.config.topology == Topology::Realm
    }

    /// Has the next command or login go to a server that is running, and returns its name if there is one.
    fn turn_to_a_server(&mut self) -> Option<&'static str> {
        if !self.is_realm() {
            return Some("the server");
        }
        let running = self.game.hosts().iter().filter(|it| it.app.is_some()).map(|it| it.name);
        let world = self.rng.choice(running.collect::<Vec<_>>())?;
        self.game.at(world);
        Some(world)
    }

    /// On the spare device, this is a second login.
    fn log_in(&mut self, device: usize) {
        let is_out = is_logged_out(self.game.world(self.players[device]));
        if is_out && let Some(server) = self.turn_to_a_server() {
            self.game.connect(self.players[device], None);
            self.note(device, format!("logs in at {server}"));
        }
    }

    fn operate(&mut self, device: usize, operation: Operation, arguments: &str) {
        let Some(server) = self.turn_to_a_server() else { return };
        let (who, verb) = (DEVICES[device].1, format!("{operation:?}").to_lowercase());
        let line = format!("{verb} {} {arguments}", NAMES[who]);
        self.recorder.note_command((who, operation), self.game.submit(&line));
        self.actions.words.push(format!("operator at {server}: {line}"));
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn note(&mut self, device: usize, words: impl std::fmt::Display) {
        self.actions.words.push(format!("{}: {words}", DEVICES[device].0));
    }
}

fn is_logged_out(client: &World) -> bool {
    matches!(**client.resource::<State<Screen>>(), Screen::Title | Screen::Disconnected)
        && matches!(client.resource(), NextState::<Screen>::Unchanged)
}

fn choose_config(topology: Topology, seed: u64, rng: &mut Rng) -> Config {
    let for_realms = REALM_SETTINGS.iter().filter(|_| topology == Topology::Realm);
    let choices = SETTINGS.iter().chain(for_realms).filter(|_| !seed.is_multiple_of(4));
    let settings: Vec<_> =
        choices.map(|(key, values)| format!("{key}={}", rng.choice(*values).unwrap())).collect();
    let overrides: Vec<_> = settings.iter().map(|line| line.parse().unwrap()).collect();
    let Settings { timings, points, offers, gate_lifetime, limits, copies, .. } =
        Settings::load(None, &overrides).unwrap();
    Config {
        topology,
        settings,
        timings,
        offer_lifetime: offers.lifetime,
        lead_cast: points.lead_cast,
        gate_lifetime,
        max_players: limits.players as usize,
        copies,
        is_gentle: seed % 4 == 1,
    }
}

fn equip(game: &mut Game, who: usize) {
    let name = NAMES[who];
    // One is soon short of law runes, and one of the fare. Water runes run out for all.
    let shortage = match who {
        3 => Some(format!("take {name} law_rune 5008")),
        4 => Some(format!("take {name} air_rune 15030")),
        _ => None,
    };
    let commands = [
        format!("give {name} law_rune 5000"),
        format!("give {name} air_rune 15000"),
        format!("give {name} earth_rune 5000"),
        format!("give {name} fire_rune 5000"),
        format!("take {name} water_rune 16"),
        // Cloaks tell one character's sheet from another's.
        format!("give {name} fur_cloak {}", who + 1),
        format!("give {name} haven_tablet {}", 4 * who),
        format!("give {name} sun_sigil {who}"),
        format!("skill {name} magic {}", 31 + 10 * who),
    ];
    let quest = (who != 3).then(|| format!("quest {name} keepers_errand"));
    commands.into_iter().chain(shortage).chain(quest).for_each(|command| _ = game.submit(&command));
}
