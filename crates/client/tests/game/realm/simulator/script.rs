//! What the seed has the players, the operator and the machines do.

use std::{mem::take, time::Duration};

use bevy::prelude::*;
use farstep_client::{
    game::{play::offers::Offers, session::Screen},
    teleport::{TeleportStatus, Transition},
};
use fastrand::Rng;

use super::tap::{Log, Moment, NAMES, WORLDS, tap};
use crate::harness::*;

/// Each client's character. The last client is a second device.
pub const DEVICES: [usize; 6] = [0, 1, 2, 3, 4, 0];

const SETTINGS: [(&str, &[&str]); 15] = [
    ("home.cast", &["300ms", "1s"]),
    ("home.cooldown", &["1s", "8s"]),
    ("spell.flight", &["0s", "300ms", "1 tick"]),
    ("world.cast", &["0s", "300ms", "1s"]),
    ("world.cooldown", &["0s", "2s"]),
    ("return.cast", &["0s", "300ms"]),
    ("return.cooldown", &["0s"]),
    ("visit.cast", &["0s", "300ms"]),
    ("death.pose", &["0s", "500ms"]),
    ("transition.fade_out", &["0s", "100ms", "400ms"]),
    ("transition.fade_in", &["0s", "100ms"]),
    ("transition.min_black", &["0s", "300ms"]),
    ("transition.max_wait", &["1s", "3s"]),
    ("combat.duration", &["300ms"]),
    ("realm.lease", &["2s", "4s", "10s"]),
];

pub struct Script {
    pub game: Game,
    pub players: Vec<Player>,
    pub settings: Vec<String>,
    /// It has no faults but delay, loss and deaths, so nobody may be let down at all.
    pub is_gentle: bool,
    /// How many teleports each client has asked for.
    pub requests: [u32; DEVICES.len()],
    pub machines: [Machine; WORLDS.len()],
    rng: Rng,
    turmoil: f32,
    log: Log,
    moment: Moment,
    boots: u32,
    /// When each client's outage ends.
    outages: [Duration; DEVICES.len()],
}

#[derive(Default)]
pub struct Machine {
    pub boot: u32,
    /// Since when it has run with no fault.
    pub calm_since: Duration,
    /// A world that is paused counts no time.
    pub awake_since: Duration,
    /// When its faults end.
    until: Duration,
}

impl Script {
    pub fn new(seed: u64) -> Self {
        let mut rng = Rng::with_seed(seed);
        let mut settings: Vec<_> = SETTINGS
            .iter()
            .map(|(key, values)| format!("{key}={}", rng.choice(*values).unwrap()))
            .collect();
        settings.push(format!("max_players={}", rng.choice([3, 100, 100]).unwrap()));
        let mut game =
            Game::realm(&WORLDS, &Vec::from_iter(settings.iter().map(String::as_str)), seed);
        let players: Vec<_> = DEVICES.iter().map(|&who| game.client(NAMES[who])).collect();
        for (who, name) in NAMES.into_iter().enumerate() {
            game.at(WORLDS[who % WORLDS.len()]).rejoin(players[who]);
            for rune in ["law", "air", "earth", "fire", "water"] {
                game.submit(&format!("give {name} {rune}_rune 5000"));
            }
            game.op(&format!("skill {name} magic 60"));
            game.say(players[who], "equip wolf_pup");
        }
        game.advance(ticks(1));
        let (is_gentle, turmoil) =
            (seed.is_multiple_of(4), rng.choice([0.01, 0.02, 0.05]).unwrap());
        let (requests, machines, log, moment, boots, outages) = default();
        let mut script = Self {
            game,
            players,
            settings,
            is_gentle,
            requests,
            machines,
            rng,
            turmoil,
            log,
            moment,
            boots,
            outages,
        };
        (0..WORLDS.len()).for_each(|world| script.tap(world));
        script
    }

    /// `healed` is for how long the faults have been over.
    pub fn step(&mut self, healed: Option<Duration>) -> Moment {
        self.mend(healed.is_some());
        while healed.is_none() && self.rng.f32() < self.turmoil {
            self.break_something();
        }
        for device in 0..DEVICES.len() {
            match healed {
                None => self.play(device),
                Some(_) if device < NAMES.len() => self.log_in(device),
                Some(since) if since.is_zero() => self.game.log_out(self.players[device]),
                Some(_) => (),
            }
        }
        // Monsters could keep a character dying for ever.
        if healed.is_some_and(|since| [15, 25].map(Duration::from_secs).contains(&since)) {
            NAMES.iter().for_each(|name| self.operate(&format!("place {name} 22 16")));
        }
        self.game.step();
        Moment {
            entries: take(&mut self.log.lock().unwrap()),
            journal: self.game.journal.drain(..).map(|(_, line)| line).collect(),
            events: self.players.iter().map(|&player| self.game.forget_events(player)).collect(),
            ..take(&mut self.moment)
        }
    }

    fn tap(&mut self, world: usize) {
        self.boots += 1;
        self.machines[world].boot = self.boots;
        tap(self.game.hosts()[world].app.as_mut().unwrap(), world, self.boots, &self.log);
    }

    /// Lifts the faults whose time is up.
    fn mend(&mut self, all: bool) {
        let now = self.game.now();
        for (world, name) in WORLDS.into_iter().enumerate() {
            let host = &mut self.game.hosts()[world];
            if host.is_paused {
                self.machines[world].awake_since = now;
            }
            if now < self.machines[world].until && !all {
                self.machines[world].calm_since = now;
                continue;
            }
            (host.is_paused, host.is_walled_off) = default();
            host.wiring.faults().is_cut = false;
            host.wiring.faults().loss = 0.0;
            if host.app.is_none() && self.game.start_world(name) {
                self.tap(world);
                self.machines[world].calm_since = now;
            }
        }
        for (device, &player) in self.players.iter().enumerate() {
            let weather = self.game.weather(player);
            if all {
                *weather = default();
            } else if self.outages[device] <= now {
                (weather.uplink_blocked, weather.downlink_blocked, weather.frozen) = default();
            }
        }
    }

    fn break_something(&mut self) {
        let (world, device) = (self.rng.usize(..WORLDS.len()), self.rng.usize(..DEVICES.len()));
        let (name, player) = (NAMES[DEVICES[device]], self.players[device]);
        let until = self.game.now() + seconds(14.0 * self.rng.f32().powi(3));
        match self.rng.u8(..if self.is_gentle { 10 } else { 32 }) {
            0..6 => {
                let severity = self.rng.f32().powi(2);
                let [delay, jitter] = [(); 2].map(|()| seconds(0.15 * severity * self.rng.f32()));
                let [uplink_blocked, downlink_blocked, frozen] =
                    [(); 3].map(|()| !self.is_gentle && self.rng.u8(..8) == 0);
                let weather = Weather {
                    delay,
                    jitter,
                    loss: 0.3 * severity,
                    uplink_blocked,
                    downlink_blocked,
                    frozen,
                };
                self.moment.deeds.push(format!("client {device}, until {until:.2?}: {weather:?}"));
                (*self.game.weather(player), self.outages[device]) = (weather, until);
            }
            6..10 => self.operate(&format!("kill {name}")),
            10 | 11 => self.operate(&format!("teleblock {name} 1s")),
            12 | 13 => self.operate(&format!("send {name} tidewatch")),
            14 => self.operate(&format!("place {name} 17.8 20.1")),
            15 => self.operate(&format!("kick {name}")),
            16 | 17 => {
                self.moment.deeds.push(format!("client {device}: the cable is pulled"));
                self.game.disconnect(player);
            }
            18 | 19 => self.log_in(DEVICES.len() - 1),
            20 => {
                self.moment.faults.push("outage");
                (0..WORLDS.len()).for_each(|world| self.strike(world, "cut", until));
            }
            _ => {
                let fault = self
                    .rng
                    .choice(["kill", "kill", "pause", "cut", "loss", "loss", "wall", "drain"])
                    .unwrap();
                self.moment.faults.push(fault);
                self.strike(world, fault, until);
            }
        }
    }

    fn strike(&mut self, world: usize, fault: &str, until: Duration) {
        let (machine, now) = (&mut self.machines[world], self.game.now());
        (machine.until, machine.calm_since) = (machine.until.max(until), now);
        self.moment.deeds.push(format!("{}: {fault}, until {:.2?}", WORLDS[world], machine.until));
        let host = &mut self.game.hosts()[world];
        match fault {
            "pause" => host.is_paused = true,
            "cut" => host.wiring.faults().is_cut = true,
            "loss" => host.wiring.faults().loss = 0.2,
            "wall" => host.is_walled_off = true,
            "drain" if host.app.is_some() => _ = self.game.at(WORLDS[world]).submit("drain"),
            _ => self.game.kill_world(WORLDS[world], self.rng.bool()),
        }
    }

    /// Turns to a world that is running, if there is one.
    fn pick_a_world(&mut self) -> Option<&'static str> {
        let running: Vec<_> =
            self.game.hosts().iter().filter(|it| it.app.is_some()).map(|it| it.name).collect();
        self.rng.choice(running).inspect(|world| _ = self.game.at(world))
    }

    fn operate(&mut self, line: &str) {
        if let Some(world) = self.pick_a_world() {
            self.game.submit(line);
            self.moment.deeds.push(format!("operator at {world}: {line}"));
        }
    }

    fn log_in(&mut self, device: usize) {
        let world = self.game.world(self.players[device]);
        let is_out =
            matches!(**world.resource::<State<Screen>>(), Screen::Title | Screen::Disconnected)
                && matches!(world.resource(), NextState::<Screen>::Unchanged);
        if is_out
            && self.rng.u8(..10) == 0
            && let Some(world) = self.pick_a_world()
        {
            self.game.connect(self.players[device], None);
            self.moment.deeds.push(format!("client {device} logs in at {world}"));
        }
    }

    fn play(&mut self, device: usize) {
        let player = self.players[device];
        let is_frozen = self.game.weather(player).frozen;
        let world = self.game.world(player);
        let Some(here) = crate::client::whereabouts(world) else {
            return if device < NAMES.len() {
                self.log_in(device)
            };
        };
        let status = world.resource::<TeleportStatus>();
        let is_busy = status.awaits_answer()
            || status.is_under_way()
            || world.resource::<Transition>().is_locked();
        let asker = world.resource::<Offers>().open.first().map(|open| open.offer.from.to_string());
        if is_frozen || self.rng.f32() > if is_busy { 0.03 } else { 0.6 } {
            return;
        }
        let station = CONTENT
            .atlas
            .stations
            .iter()
            .find(|it| it.position.distance(here) < 4.0)
            .map(|it| &it.id);
        let rng = &mut self.rng;
        let (line, is_request) = match (rng.u8(..20), asker, station) {
            (0..9, Some(asker), _) => (format!("accept {asker}"), false),
            (0..3, _, Some(station)) => (
                format!(
                    "travel {station} {}",
                    rng.choice(["tidewatch", "elderwood", "haven_grove"]).unwrap()
                ),
                true,
            ),
            (0..3, ..) => ("enter haven_gate".into(), true),
            (3..9, ..) => {
                (format!("cast {}", rng.choice(["tidewatch", "elderwood"]).unwrap()), true)
            }
            (9..13, ..) => (format!("world {}", rng.choice(WORLDS).unwrap()), true),
            (13..16, ..) => (rng.choice(["home", "back"]).unwrap().into(), true),
            (16, ..) if !self.is_gentle => (
                format!(
                    "{} {}",
                    rng.choice(["visit", "summon"]).unwrap(),
                    rng.choice(NAMES).unwrap()
                ),
                false,
            ),
            (17, ..) => (format!("whisper {} hello", rng.choice(NAMES).unwrap()), false),
            _ => (
                format!("walk {:.1} {:.1}", here.x + rng.f32() - 0.5, here.z + rng.f32() - 0.5),
                false,
            ),
        };
        self.requests[device] += u32::from(is_request);
        self.game.say(player, &line);
        self.moment.deeds.push(format!("client {device}: {line}"));
    }
}
