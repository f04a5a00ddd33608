//! What the seed has the players, the operator and the machines do.

mod wishes;

use std::{fs, sync::atomic::Ordering, time::Duration};

use bevy::prelude::*;
use farstep_client::{
    game::session::Screen,
    teleport::{TeleportStatus, Transition},
};
use farstep_server::game::ops::settings::Settings;
use farstep_shared::{
    game::content::Source,
    teleport::{Attempt, Timings, protocol::Signal},
};
use fastrand::Rng;
use tempfile::TempDir;

use super::{
    moment::{DEVICES, Deeds, NAMES, Operation},
    recorder::Recorder,
};
use crate::harness::*;

/// One seed in four has the shipped settings. The others take one value of each of these, which are
/// shorter so that more happens.
const SETTINGS: [(&str, &[&str]); 15] = [
    ("home.cast", &["300ms", "620ms", "1s"]),
    ("home.cooldown", &["0s", "1s", "4s"]),
    ("spell.flight", &["50ms", "300ms", "1 tick"]),
    ("return.cast", &["0s", "300ms", "1s"]),
    ("return.cooldown", &["0s", "2s"]),
    ("recall.cast", &["0s", "300ms", "1s"]),
    ("visit.cast", &["0s", "300ms", "1s"]),
    ("offer.lifetime", &["500ms", "5s", "60s"]),
    ("gate.lifetime", &["300ms", "2s", "30s"]),
    ("death.pose", &["0s", "500ms"]),
    ("transition.fade_out", &["0s", "100ms", "400ms"]),
    ("transition.fade_in", &["0s", "100ms", "400ms"]),
    ("transition.min_black", &["0s", "300ms"]),
    ("transition.max_wait", &["1s", "3s"]),
    ("combat.duration", &["300ms", "1s"]),
];

/// Where the operator puts people: gates, towns, waystones, a wall, wisps, wolves, and wraiths in a restricted zone.
const PLACES: [&str; 17] = [
    "17.8 20.1",
    "-800 -40",
    "-30 22",
    "-30 22",
    "166 -142",
    "-620 -640",
    "22 16",
    "22 16",
    "700 520",
    "-660 560",
    "-620 -640",
    "0 20",
    "15 -622",
    "92 66",
    "92 66",
    "-735 545",
    "-40 -690",
];

type Fault = fn(&mut Script, usize, &mut Recorder);

/// Each with its weight. A seed leaves some out, so that the others get a long run.
const FAULTS: [(u32, Fault); 17] = [
    (30, |script, device, _| script.operate(device, Operation::Damage, "4")),
    (30, |script, device, _| script.operate(device, Operation::Kill, "")),
    (20, |script, device, _| script.operate(device, Operation::Teleblock, "400ms")),
    (20, |script, device, _| script.operate(device, Operation::Cancel, "")),
    (40, |script, device, _| {
        let place = script.pick(&PLACES);
        script.operate(device, Operation::Place, place)
    }),
    (20, |script, device, _| script.operate(device, Operation::Send, "tidewatch")),
    (8, |script, device, _| script.operate(device, Operation::Kick, "")),
    (50, |script, device, _| script.change_weather(device)),
    (15, |script, device, _| {
        let time = seconds(4.0 * script.rng.f32().powi(4));
        script.game.set_cell_time(script.players[device], time);
        script.note(device, format!("cells take {time:?}"));
    }),
    (10, |script, device, _| {
        script.game.disconnect(script.players[device]);
        script.note(device, "the cable is pulled");
    }),
    (6, |script, device, _| {
        script.game.log_out(script.players[device]);
        script.note(device, "logs out");
    }),
    (10, Script::log_in),
    (8, |script, device, _| script.repeat_an_old_ready(device)),
    (4, |script, _, _| script.step_the_clock()),
    (4, |script, _, _| {
        let full = script.rng.u8(..3) == 0;
        script.game.disk.set_full(full);
        script.deeds.words.push(format!("the disk is full: {full}"));
    }),
    (1, |script, _, _| script.reload()),
    (2, |script, _, recorder| script.reboot(recorder)),
];

pub struct Script {
    pub game: Game,
    /// One for each of [`DEVICES`].
    pub players: Vec<Player>,
    pub settings: Vec<String>,
    pub timings: Timings,
    pub offer_lifetime: Duration,
    pub gate_lifetime: Duration,
    /// What has been done since the last step.
    pub deeds: Deeds,
    rng: Rng,
    /// The chance of a fault in one step.
    turmoil: f32,
    faults: Vec<Fault>,
    /// When each device's block or freeze ends.
    outages: [Duration; DEVICES.len()],
    /// Until when each mostly lets a fight run its course.
    hunts: [Duration; DEVICES.len()],
    first_attempts: [Option<Attempt>; DEVICES.len()],
    assets: TempDir,
    healed_at: Option<Duration>,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let choices = SETTINGS.iter().filter(|_| !seed.is_multiple_of(4));
        let settings: Vec<_> = choices
            .map(|(key, values)| format!("{key}={}", rng.choice(*values).unwrap()))
            .collect();
        let overrides: Vec<_> = settings.iter().map(|line| line.parse().unwrap()).collect();
        let Settings { timings, offers, gate_lifetime, .. } =
            Settings::load(None, &overrides).unwrap();
        let assets = TempDir::new().unwrap();
        let mut game = Game::start(
            &settings.iter().map(String::as_str).collect::<Vec<_>>(),
            Source::Folder(assets.path().into()),
            seed,
        );
        let players: Vec<_> = DEVICES.iter().map(|&(_, who)| game.client(NAMES[who])).collect();
        for (who, name) in NAMES.into_iter().enumerate() {
            game.rejoin(players[who]);
            // Water runes run out, and cloaks tell one character's sheet from another's.
            let gifts = ["law_rune 5000", "air_rune 15000", "earth_rune 5000", "fire_rune 5000"]
                .map(String::from);
            for gift in gifts.into_iter().chain([format!("fur_cloak {}", who + 1)]) {
                game.submit(&format!("give {name} {gift}"));
            }
            game.submit(&format!("take {name} water_rune 16"));
            game.submit(&format!("give {name} haven_tablet {}", 4 * who));
            // One is soon short of law runes, and one of the fare.
            let short =
                [(3, "law_rune 5008"), (4, "air_rune 15030")].into_iter().find(|it| it.0 == who);
            short
                .into_iter()
                .for_each(|(_, runes)| _ = game.submit(&format!("take {name} {runes}")));
            game.submit(&format!("skill {name} magic {}", 31 + 10 * who));
            game.submit(&format!("give {name} sun_sigil {who}"));
        }
        game.advance(ticks(1));
        let turmoil = [0.02, 0.06, 0.2][rng.usize(..3)];
        let faults = FAULTS.into_iter().filter(|_| rng.u8(..5) > 0);
        let faults = faults.flat_map(|(weight, fault)| (0..weight).map(move |_| fault)).collect();
        let (deeds, outages, hunts, first_attempts) = default();
        Self {
            game,
            players,
            settings,
            timings,
            offer_lifetime: offers.lifetime,
            gate_lifetime,
            deeds,
            rng,
            turmoil,
            faults,
            outages,
            hunts,
            first_attempts,
            assets,
            healed_at: None,
        }
    }

    /// The deeds of one step.
    pub fn stir(&mut self, recorder: &mut Recorder) {
        for device in 0..DEVICES.len() {
            if self.game.now() >= self.outages[device] {
                let weather = self.game.weather(self.players[device]);
                (weather.uplink_blocked, weather.downlink_blocked, weather.frozen) = default();
            }
            self.play(device, recorder);
        }
        // Faults come in clusters, as they do in life.
        let mut chance = self.turmoil;
        while self.rng.f32() < chance && !self.deeds.rebooted {
            let (fault, device) =
                (self.faults[self.rng.usize(..self.faults.len())], self.rng.usize(..DEVICES.len()));
            fault(self, device, recorder);
            chance = 0.3;
        }
    }

    /// Lifts every fault, logs everyone in, and takes them out of harm's way.
    pub fn heal(&mut self, recorder: &mut Recorder) {
        let now = self.game.now();
        let since = now - *self.healed_at.get_or_insert(now);
        self.game.disk.set_full(false);
        for device in 0..DEVICES.len() {
            let player = self.players[device];
            *self.game.weather(player) = default();
            self.game.set_cell_time(player, default());
            if device >= NAMES.len() && since.is_zero() {
                self.game.log_out(player);
            } else if device < NAMES.len() && since >= seconds(2.0) {
                self.log_in(device, recorder);
                if [3.0, 16.0, 22.0].map(seconds).contains(&since) {
                    self.operate(device, Operation::Place, "22 16");
                }
            }
        }
    }

    fn play(&mut self, device: usize, recorder: &mut Recorder) {
        let is_hunting = self.game.now() < self.hunts[device];
        let world = self.game.world(self.players[device]);
        let Some(here) = crate::client::whereabouts(world) else {
            if device < NAMES.len() && self.rng.f32() < 0.05 {
                self.log_in(device, recorder);
            }
            return;
        };
        let status = world.resource::<TeleportStatus>();
        if let Some(journey) = status.journey() {
            self.first_attempts[device].get_or_insert(journey.attempt());
        }
        let busy = is_hunting
            || status.awaits_answer()
            || status.is_under_way()
            || world.resource::<Transition>().is_locked();
        // Or a long cast would never be left to finish.
        let impatience = 0.04 / self.timings.home_cast.as_secs_f32().max(1.0).sqrt();
        let mut chance = if busy { impatience } else { 0.4 };
        while self.rng.f32() < chance && !self.game.weather(self.players[device]).frozen {
            let line = self.wish(device, here);
            if line == "attack" {
                self.hunts[device] = self.game.now() + seconds(6.0);
            }
            self.game.say(self.players[device], &line);
            self.note(device, line);
            chance = 0.2;
        }
    }

    /// On the spare device, this is a second login.
    fn log_in(&mut self, device: usize, recorder: &mut Recorder) {
        let world = self.game.world(self.players[device]);
        let out =
            matches!(**world.resource::<State<Screen>>(), Screen::Title | Screen::Disconnected);
        if out && matches!(world.resource(), NextState::<Screen>::Unchanged) {
            recorder.connected(device, self.game.connect(self.players[device], None));
            self.note(device, "logs in");
        }
    }

    fn operate(&mut self, device: usize, operation: Operation, arguments: &str) {
        let who = DEVICES[device].1;
        let line =
            format!("{} {} {arguments}", format!("{operation:?}").to_lowercase(), NAMES[who]);
        self.game.submit(&line);
        self.deeds.operations.push((who, operation));
        self.deeds.words.push(format!("operator: {line}"));
    }

    fn change_weather(&mut self, device: usize) {
        let rng = &mut self.rng;
        let severity = rng.f32().powi(2);
        let [delay, jitter] = [(); 2].map(|()| seconds(0.3 * severity * rng.f32()));
        let [uplink_blocked, downlink_blocked, frozen] = [(); 3].map(|()| rng.f32() < 0.12);
        let weather = Weather {
            delay,
            jitter,
            loss: 0.4 * severity,
            uplink_blocked,
            downlink_blocked,
            frozen,
        };
        let outage = seconds(13.0 * rng.f32().powi(3));
        self.outages[device] = self.game.now() + outage;
        let faults = [(uplink_blocked, "unheard"), (downlink_blocked, "deaf"), (frozen, "frozen")];
        let faults: String = faults
            .iter()
            .filter(|fault| fault.0)
            .map(|(_, word)| format!(", {word} for {outage:?}"))
            .collect();
        self.note(
            device,
            format!("delay {delay:?}, jitter {jitter:?}, loss {:.2}{faults}", weather.loss),
        );
        *self.game.weather(self.players[device]) = weather;
    }

    fn repeat_an_old_ready(&mut self, device: usize) {
        if let Some(attempt) = self.first_attempts[device] {
            self.game.world(self.players[device]).write_message(Signal::Ready(attempt));
            self.note(device, format!("signals ready for {attempt:?} again"));
        }
    }

    fn step_the_clock(&mut self) {
        let millis = self.rng.i64(-86_400_000..86_400_000) >> self.rng.u8(..20);
        self.game.clock.fetch_add(millis.cast_unsigned(), Ordering::Relaxed);
        self.deeds.clock_stepped = true;
        self.deeds.words.push(format!("the clock steps by {millis} ms"));
    }

    /// Moves Tidewatch's arrival point, and may put a station where it was.
    fn reload(&mut self) {
        let folder = self.assets.path();
        if !folder.join("stations").exists() {
            Source::BuiltIn.files().unwrap().export(folder).unwrap();
        }
        let [arrival, station] = if self.rng.bool() { [700, 694] } else { [698, 700] };
        let destination =
            "name = 'Tidewatch'\nnetwork = 'spirit_tree'\nicon = 'icons/tidewatch.png'";
        let destination =
            format!("{destination}\narrival = {{ x = {arrival}, z = 520, facing = {arrival} }}");
        let station =
            format!("name = 'Stone'\nnetwork = 'obelisk'\nat = {{ x = {station}, z = 520 }}");
        fs::write(folder.join("destinations/tidewatch.toml"), destination).unwrap();
        fs::write(folder.join("stations/stone.toml"), station).unwrap();
        self.game.submit("reload");
        self.deeds.words.push(format!("reload: Tidewatch is at x = {arrival}"));
    }

    fn reboot(&mut self, recorder: &mut Recorder) {
        self.deeds.stopped = self.rng.u8(..4) == 0;
        if self.deeds.stopped {
            farstep_server::game::ops::runner::shut_down(self.game.server()).unwrap();
        }
        recorder.replace_server(&mut self.game);
        self.deeds.rebooted = true;
        self.deeds.words.push(format!(
            "the server {}",
            if self.deeds.stopped { "restarts" } else { "crashes" }
        ));
    }

    fn pick(&mut self, choices: &[&'static str]) -> &'static str {
        choices[self.rng.usize(..choices.len())]
    }

    fn note(&mut self, device: usize, words: impl std::fmt::Display) {
        self.deeds.words.push(format!("{}: {words}", DEVICES[device].0));
    }
}
