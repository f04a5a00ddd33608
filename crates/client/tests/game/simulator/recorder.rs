//! Makes a [`Moment`] of each step.

mod device;

use std::{
    mem::take,
    sync::mpsc::{Receiver, TryRecvError},
    time::Duration,
};

use bevy::prelude::*;
use farstep_server::game::{
    play::parties::Party,
    realm::{drain, worlds::Worlds},
    store::Archive,
};
use farstep_shared::game::{console::ConsoleLine, stop::Stop};

use super::{
    moment::*,
    tap::{SharedLog, tap_server},
};
use crate::harness::{Game, Player, STEP};
use device::Device;

/// How long a command may still take effect in another world, after its own has given up or died.
const STRAY_COMMAND: Duration = Duration::from_secs(30);

pub struct Recorder {
    topology: Topology,
    servers: Vec<Tapped>,
    commands: Vec<Command>,
    devices: Vec<Device>,
}

/// A server that was running at the start of the step.
struct Tapped {
    boot: Boot,
    world: Option<&'static str>,
    log: SharedLog,
    stop: Stop,
    steps: u32,
    is_draining: bool,
    fault_free_for: Duration,
}

/// An operator's command that may yet take effect.
struct Command {
    operation: (usize, Operation),
    reply: Receiver<ConsoleLine>,
    expires: Option<Duration>,
}

impl Recorder {
    pub fn new(game: &mut Game, players: &[Player], topology: Topology) -> Self {
        let devices = players.iter().zip(DEVICES).map(|(&it, named)| Device::new(game, it, named));
        let devices = devices.collect();
        let mut recorder = Self { topology, servers: Vec::new(), commands: Vec::new(), devices };
        recorder.tap_new_servers(game);
        recorder.servers.iter_mut().for_each(|it| it.fault_free_for = Duration::from_secs(60));
        recorder
    }

    pub fn note_command(&mut self, operation: (usize, Operation), reply: Receiver<ConsoleLine>) {
        self.commands.push(Command { operation, reply, expires: None });
    }

    /// Call this after starting a server.
    pub fn tap_new_servers(&mut self, game: &mut Game) {
        for app in game.servers().filter(|app| !app.world().contains_resource::<SharedLog>()) {
            let (log, server) = (tap_server(app), app.world());
            let name = server.get_resource::<Worlds>().map(|it| it.here.as_str());
            self.servers.push(Tapped {
                boot: *server.resource(),
                world: WORLDS.into_iter().find(|&it| Some(it) == name),
                log,
                stop: server.resource::<Stop>().clone(),
                steps: 0,
                is_draining: false,
                fault_free_for: Duration::ZERO,
            });
        }
        self.servers.sort_by_key(|it| (it.world, it.boot));
    }

    pub fn record(&mut self, game: &mut Game, actions: Actions) -> Moment {
        let servers: Vec<_> = self.servers.iter_mut().map(|it| it.record(game)).collect();
        self.servers.retain(|it| servers.iter().any(|new| new.boot == it.boot && !new.has_ended));
        let frames = self.devices.iter_mut().map(|it| it.record(game, &servers)).collect();
        let (saves, reservations) = match self.topology {
            Topology::LoneDriver => {
                let record = |name| game.disk.edit(name, |record| record.clone().into());
                (NAMES.map(|name| Save { record: record(name), owner: None }), 0)
            }
            Topology::Realm => {
                let database = game.database();
                let saves = NAMES.map(|name| database.saved(name)).map(|row| Save {
                    record: row.record.clone().unwrap(),
                    owner: row.owner.map(|run| Boot(run.0)),
                });
                (saves, database.reservations().count())
            }
        };
        let rows = match self.topology {
            Topology::LoneDriver => game.disk.parties(default()).unwrap(),
            Topology::Realm => game.database().parties.since(default()),
        };
        let members = |party: &Party| -> Vec<_> {
            party.members.iter().map(|it| index_of(it.as_str()).unwrap()).collect()
        };
        let documents = || rows.iter().filter_map(|row| row.party.as_ref());
        let parties = documents()
            .filter(|it| it.members.len() != 1 || (it.copies.is_empty() && it.owed.is_empty()))
            .map(members)
            .collect();
        let copies = documents()
            .flat_map(|it| it.copies.iter().map(|copy| (members(it), copy.clone())))
            .collect();
        let owed = documents().flat_map(|it| it.owed.clone()).collect();
        let (now, operations) = (game.now(), self.take_operations(game.now()));
        game.journal.clear();
        Moment {
            now,
            actions,
            operations,
            servers,
            saves,
            parties,
            copies,
            owed,
            reservations,
            frames,
        }
    }

    fn take_operations(&mut self, now: Duration) -> Vec<(usize, Operation)> {
        let operations = self.commands.iter().map(|it| it.operation).collect();
        self.commands.retain_mut(|command| match command.reply.try_recv() {
            Ok(reply) if !reply.json.contains("did not answer") => false,
            Err(TryRecvError::Empty) if command.expires.is_none() => true,
            _ if self.topology == Topology::LoneDriver => false,
            _ => now < *command.expires.get_or_insert(now + STRAY_COMMAND),
        });
        operations
    }
}

impl Tapped {
    fn record(&mut self, game: &mut Game) -> Server {
        let running = game.servers().find(|app| *app.world().resource::<Boot>() == self.boot);
        let has_ended = running.is_none();
        if let Some(server) = running.map(|app| app.world()) {
            self.is_draining = drain::is_under_way(server);
        }
        let has_fault = match self.world.map(|name| game.host(name)) {
            Some(host) => {
                let faults = host.wiring.faults();
                host.is_paused || faults.is_cut || faults.loss > 0.0 || !faults.late.is_empty()
            }
            None => game.disk.is_full(),
        };
        self.fault_free_for = if has_fault { Duration::ZERO } else { self.fault_free_for + STEP };
        let mut log = self.log.lock();
        if has_ended {
            (log.characters, log.crossings, log.gates, log.wardens) = default();
        }
        let (atlas, grounds) = log.content.clone().expect("it is read when it is tapped");
        Server {
            boot: self.boot,
            world: self.world,
            clock: STEP * log.steps,
            ran: std::mem::replace(&mut self.steps, log.steps) != log.steps,
            has_ended,
            has_crashed: has_ended && !self.stop.is_requested(),
            is_draining: self.is_draining,
            fault_free_for: self.fault_free_for,
            entries: log.take_entries(),
            spoils: take(&mut log.spoils),
            characters: log.characters.clone(),
            crossings: log.crossings,
            gates: log.gates.clone(),
            wardens: log.wardens.clone(),
            atlas,
            grounds,
        }
    }
}
