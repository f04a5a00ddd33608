//! What goes wrong.

use std::{fs, sync::atomic::Ordering, time::Duration};

use bevy::prelude::*;
use farstep_server::game::{ops::runner::shut_down, play::step::Lateness};
use farstep_shared::{
    game::{content::Source, spaces, stop::Stop},
    teleport::protocol::TeleportClientMessage,
};
use fastrand::Rng;

use super::Script;
use crate::{
    harness::*,
    simulator::moment::{BOULDER, Config, DEVICES, Operation, Topology, WORLDS},
};

/// It is given a device at random, which it may ignore.
pub type Fault = fn(&mut Script, usize);

/// Where the operator puts people: gates, the Undercroft, the inn, towns, waystones, a wall, wisps, wolves, and wraiths in a restricted zone.
const PLACES: [&str; 22] = [
    "12 -615",
    "13 42 --space undercroft",
    "-5 16",
    "17 30 --space inn",
    "22 16 --space inn",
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

/// Those that are no excuse for letting a player down. Each fault has its weight.
const GENTLE: &[(u32, Fault)] = &[
    (30, |script, device| script.operate(device, Operation::Damage, "4")),
    (30, |script, device| script.operate(device, Operation::Kill, "")),
    (20, |script, device| script.operate(device, Operation::Teleblock, "400ms")),
    (20, |script, device| script.operate(device, Operation::Cancel, "")),
    (40, |script, device| {
        let place = script.pick(&PLACES);
        script.operate(device, Operation::Place, place)
    }),
    (8, |script, device| {
        let hearth = script.rng.choice(CONTENT.catalogue.hearths.values()).unwrap();
        let Vec3 { x, z, .. } = hearth.arrival.position;
        script.operate(
            device,
            Operation::Place,
            &format!("{x} {z} --space {}", spaces::word(&hearth.arrival.space)),
        )
    }),
    (20, |script, device| script.operate(device, Operation::Send, "tidewatch")),
    (50, Script::change_link),
];

const ROUGH: &[(u32, Fault)] = &[
    (8, |script, device| script.operate(device, Operation::Kick, "")),
    (15, |script, device| {
        let time = seconds(4.0 * script.rng.f32().powi(4));
        script.game.set_cell_time(script.players[device], time);
        script.note(device, format!("cells take {time:?}"));
    }),
    (10, |script, device| {
        script.game.disconnect(script.players[device]);
        script.note(device, "the cable is pulled");
    }),
    (6, |script, device| {
        script.game.log_out(script.players[device]);
        script.note(device, "logs out");
    }),
    (10, Script::log_in),
    (8, Script::repeat_an_old_ready),
    (1, |script, _| script.reload()),
    (4, |script, _| script.change_lateness()),
];

const LONE: &[(u32, Fault)] = &[
    (4, |script, _| script.step_the_clock()),
    (4, |script, _| {
        let is_full = script.rng.u8(..3) == 0;
        script.game.disk.set_full(is_full);
        script.actions.words.push(format!("the disk is full: {is_full}"));
    }),
    (2, |script, _| script.reboot()),
];

const REALM: &[(u32, Fault)] = &[
    (4, |script, _| script.strike_a_world(WorldFault::Kill)),
    (2, |script, _| script.strike_a_world(WorldFault::Pause)),
    (2, |script, _| script.strike_a_world(WorldFault::Cut)),
    (4, |script, _| script.strike_a_world(WorldFault::Loss)),
    (2, |script, _| script.strike_a_world(WorldFault::Firewall)),
    (2, |script, _| script.strike_a_world(WorldFault::Drain)),
    (1, |script, _| script.strike_a_world(WorldFault::Stop)),
    (1, |script, _| {
        let until = script.outage_end();
        (0..WORLDS.len()).for_each(|world| script.strike(world, WorldFault::Cut, until));
    }),
];

#[derive(Clone, Copy)]
enum WorldFault {
    Kill,
    Pause,
    /// The database is out of its reach.
    Cut,
    /// Its requests to the database are lost, go unanswered or are done late.
    Loss,
    /// No client can dial it.
    Firewall,
    Drain,
    Stop,
}

/// A seed's faults, each as often as its weight. It leaves some out, so that the others get a long run.
pub fn choose(config: &Config, rng: &mut Rng) -> Vec<Fault> {
    let kinds = match config.topology {
        _ if config.is_gentle => vec![GENTLE],
        Topology::LoneDriver => vec![GENTLE, ROUGH, LONE],
        Topology::Realm => vec![GENTLE, ROUGH, REALM],
    };
    let mut faults = kinds.concat();
    let kept = faults.swap_remove(rng.usize(..faults.len()));
    faults.retain(|_| rng.u8(..5) > 0);
    faults.push(kept);
    faults.into_iter().flat_map(|(weight, fault)| (0..weight).map(move |_| fault)).collect()
}

impl Script {
    /// Lifts the faults whose time is up, and starts the worlds that are down.
    pub(super) fn end_outages(&mut self) {
        let now = self.game.now();
        for device in (0..DEVICES.len()).filter(|&it| self.outages[it] <= now) {
            let link = self.game.weather(self.players[device]);
            (link.uplink_blocked, link.downlink_blocked, link.frozen) = default();
        }
        for (world, name) in WORLDS.into_iter().enumerate() {
            if !self.is_realm() || now < self.world_outages[world] {
                continue;
            }
            let host = &mut self.game.hosts()[world];
            (host.is_paused, host.is_walled_off) = default();
            host.wiring.faults().is_cut = false;
            host.wiring.faults().loss = 0.0;
            if host.app.is_none() && self.game.start_world(name) {
                self.recorder.tap_new_servers(&mut self.game);
                self.actions.words.push(format!("{name} starts"));
            }
        }
    }

    fn outage_end(&mut self) -> Duration {
        self.game.now() + seconds(14.0 * self.rng.f32().powi(3))
    }

    fn change_link(&mut self, device: usize) {
        let (until, is_gentle) = (self.outage_end(), self.config.is_gentle);
        let severity = self.rng.f32().powi(2) * if is_gentle { 0.6 } else { 1.0 };
        let link = self.game.weather(self.players[device]);
        [link.delay, link.jitter] = [(); 2].map(|()| seconds(0.3 * severity * self.rng.f32()));
        [link.uplink_blocked, link.downlink_blocked, link.frozen] =
            [(); 3].map(|()| !is_gentle && self.rng.f32() < 0.12);
        link.loss = 0.4 * severity;
        let mut words =
            format!("delay {:?}, jitter {:?}, loss {:.2}", link.delay, link.jitter, link.loss);
        for (holds, word) in [
            (link.uplink_blocked, "unheard"),
            (link.downlink_blocked, "deaf"),
            (link.frozen, "frozen"),
        ] {
            words.extend(holds.then(|| format!(", {word} until {until:.2?}")));
        }
        self.outages[device] = until;
        self.note(device, words);
    }

    fn repeat_an_old_ready(&mut self, device: usize) {
        if let Some(attempt) = self.first_attempts[device] {
            self.game
                .world(self.players[device])
                .write_message(TeleportClientMessage::Ready(attempt));
            self.note(device, format!("signals ready for {attempt:?} again"));
        }
    }

    fn change_lateness(&mut self) {
        let Some(server) = self.turn_to_a_server() else { return };
        let late = STEP * self.rng.u32(..3);
        self.game.server().insert_resource(Lateness(late));
        self.actions.words.push(format!("{server} is {late:?} late"));
    }

    fn step_the_clock(&mut self) {
        let millis = self.rng.i64(-86_400_000..86_400_000) >> self.rng.u8(..20);
        self.game.clock.fetch_add(millis.cast_unsigned(), Ordering::Relaxed);
        self.actions.clock_stepped = true;
        self.actions.words.push(format!("the clock steps by {millis} ms"));
    }

    /// Moves Tidewatch's arrival point on one server, and may put a station where it was, and a boulder beside it.
    fn reload(&mut self) {
        let Some(server) = self.turn_to_a_server() else { return };
        let folder = self.assets.path();
        if !folder.join("stations").exists() {
            Source::BuiltIn.files().unwrap().export(folder).unwrap();
        }
        let [arrival, station] = if self.rng.bool() { [700, 694] } else { [698, 700] };
        let destination =
            "name = 'Tidewatch'\nnetwork = 'spirit_tree'\nicon = 'icons/tidewatch.png'";
        let destination =
            format!("{destination}\narrival = {{ x = {arrival}, z = 520, facing = {arrival} }}\n");
        let station =
            format!("name = 'Stone'\nnetwork = 'obelisk'\nat = {{ x = {station}, z = 520 }}");
        fs::write(folder.join("destinations/tidewatch.toml"), destination).unwrap();
        fs::write(folder.join("stations/stone.toml"), station).unwrap();
        let boulders = if self.rng.bool() { "{ kind = 'boulder', x = 0, z = 0 }" } else { "" };
        let Vec2 { x, y: z } = BOULDER;
        let place = format!("name = 'Boulder'\nat = {{ x = {x}, z = {z} }}\nprops = [{boulders}]");
        fs::write(folder.join("places/boulder.toml"), place).unwrap();
        for (destination, world) in PINNED {
            let path = folder.join(format!("destinations/{destination}.toml"));
            let (text, pin) = (fs::read_to_string(&path).unwrap(), format!("world = '{world}'\n"));
            if !text.starts_with(&pin) {
                fs::write(path, pin + &text).unwrap();
            }
        }
        self.game.submit("reload");
        self.actions.words.push(format!("reload at {server}: Tidewatch is at x = {arrival}"));
    }

    fn reboot(&mut self) {
        let is_orderly = self.rng.u8(..4) == 0;
        if is_orderly {
            self.game.server().resource::<Stop>().request();
            shut_down(self.game.server()).unwrap();
        }
        self.game.replace_server();
        self.recorder.tap_new_servers(&mut self.game);
        let fault = if is_orderly { "stop" } else { "kill" };
        self.actions.faults.push(fault);
        self.actions.words.push(format!("the server: {fault}"));
    }

    fn strike_a_world(&mut self, fault: WorldFault) {
        let (world, until) = (self.rng.usize(..WORLDS.len()), self.outage_end());
        self.strike(world, fault, until);
    }

    fn strike(&mut self, world: usize, fault: WorldFault, until: Duration) {
        let (name, host) = (WORLDS[world], &mut self.game.hosts()[world]);
        if host.app.is_none() {
            return;
        }
        let word = match fault {
            WorldFault::Kill => {
                self.game.kill_world(name, self.rng.bool());
                "kill"
            }
            WorldFault::Pause => {
                host.is_paused = true;
                "pause"
            }
            WorldFault::Cut => {
                host.wiring.faults().is_cut = true;
                "cut"
            }
            WorldFault::Loss => {
                host.wiring.faults().loss = 0.2;
                "loss"
            }
            WorldFault::Firewall => {
                host.is_walled_off = true;
                "firewall"
            }
            WorldFault::Drain => {
                match self.rng.bool() {
                    true => _ = self.game.at(name).submit("drain"),
                    false => self.game.terminate_world(name),
                }
                "drain"
            }
            WorldFault::Stop => {
                self.game.at(name).submit("stop");
                "stop"
            }
        };
        let until = self.world_outages[world].max(until);
        self.world_outages[world] = until;
        self.actions.faults.push(word);
        self.actions.words.push(format!("{name}: {word}, until {until:.2?}"));
    }
}
