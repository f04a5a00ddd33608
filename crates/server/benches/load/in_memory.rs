//! The real server and its real save, with bots in place of a transport.

use std::{collections::BTreeSet, path::Path, sync::Arc, time::Duration};

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_replicon::prelude::*;
use cpu_time::{ProcessTime, ThreadTime};
use farstep_server::game::{
    bots::{Bot, Playbook, Tally, percentile},
    ops::{console::Console, setup::Setup},
    play::parties::Parties,
    store::{Sqlite, Store, clock::WallClock},
};
use farstep_server::teleport::Owner;
use farstep_shared::{
    game::{
        STEP,
        character::{Body, Health},
        console::Printer,
        content::Source,
        party::MOST_MEMBERS,
        secret::{Binding, Secret},
    },
    teleport::{GateId, RouteId, Space},
};
use fastrand::Rng;

use crate::{
    gauges,
    stopwatch::{self, Step},
    workload::{CONTENT, Workload},
};

/// Steps of the run that the plain baseline plays again.
const FILM_STEPS: usize = 100;

/// Every character at each of some steps.
pub type Film = Vec<Vec<(Entity, Transform, Health)>>;

pub struct Figures {
    pub players: u32,
    /// The most characters and piles of loot that there were at once.
    pub entities: usize,
    pub steps: Vec<Duration>,
    /// For each simulated second, the store's thread included.
    pub cpu: Duration,
    /// The part of that which is neither replicon's sending nor the store's thread.
    pub own: Duration,
    /// To each client in each second.
    pub bytes: f64,
    pub homecomings: u32,
    /// The longest step while the copies were opened.
    pub opening: Duration,
    pub film: Film,
}

struct Crowd {
    server: App,
    bots: EntityHashMap<Bot>,
    tally: Tally,
    bytes: usize,
}

impl Crowd {
    fn step(&mut self) -> Step {
        let step = stopwatch::step(&mut self.server);
        let mut messages = self.server.world_mut().resource_mut::<ServerMessages>();
        for (client, channel, bytes) in messages.drain_sent() {
            self.bytes += bytes.len();
            self.bots.get_mut(&client).unwrap().hear(channel, bytes, &mut self.tally);
        }
        for (&client, bot) in &mut self.bots {
            bot.play(STEP, &mut self.tally);
            bot.take_messages()
                .for_each(|(channel, bytes)| messages.insert_received(client, channel, bytes));
        }
        step
    }

    /// Forms parties, and has them all enter in one second. Returns the longest step from then until all are in.
    fn go_down(&mut self) -> Duration {
        let mut clients: Vec<_> = self.bots.keys().copied().collect();
        clients.sort();
        for party in clients.chunks(MOST_MEMBERS) {
            for guest in &party[1..] {
                let name = self.bots[guest].name.clone();
                self.bots.get_mut(&party[0]).unwrap().invite(name);
            }
        }
        (0..100).for_each(|_| _ = self.step());
        let mut steps = Vec::new();
        for batch in clients.chunks(clients.len() / 20) {
            for client in batch {
                self.bots.get_mut(client).unwrap().ask(GateId::from("undercroft_gate").request());
            }
            steps.push(self.step().whole);
        }
        steps.extend((0..60).map(|_| self.step().whole));
        let world = self.server.world_mut();
        let mut players = world.query_filtered::<&Space, With<Owner>>();
        let copies: BTreeSet<_> =
            players.iter(world).map(|it| it.copy.expect("a bot is outside")).collect();
        assert_eq!(copies.len(), clients.len() / MOST_MEMBERS);
        self.bots.values_mut().for_each(Bot::confine);
        percentile(&steps, 1.0)
    }

    fn join(&mut self, workload: Workload, players: u32) {
        let (playbook, mut rng) = (Arc::new(Playbook::new(CONTENT.clone())), Rng::with_seed(1));
        for batch in (0..players).collect::<Vec<_>>().chunks(25) {
            let names: Vec<_> = batch.iter().map(|number| format!("bot-0000-{number}")).collect();
            for name in &names {
                let mut bot = Bot::new(
                    playbook.clone(),
                    name.parse().unwrap(),
                    Secret::from_code(name),
                    rng.u64(..),
                );
                bot.log_in(|| Some(Binding::IN_PROCESS));
                if workload != Workload::Spread {
                    bot.stay();
                }
                self.bots.insert(
                    self.server.world_mut().spawn(ConnectedClient { max_size: 1200 }).id(),
                    bot,
                );
            }
            while !self.bots.values().all(Bot::has_joined) {
                self.step();
            }
            let operator = self.server.world().resource::<Console>().operator();
            for line in names.iter().flat_map(|name| workload.outfit(name, &mut rng)) {
                operator.submit(line, Printer::silent());
            }
        }
    }
}

fn start(data: &Path) -> Crowd {
    let mut server = farstep_server::game::ops::setup::app(Setup {
        admin_actions: default(),
        content: CONTENT.clone(),
        source: Source::BuiltIn,
        settings: default(),
        store: Store::spawn(Sqlite::open(data).unwrap()),
        member: None,
        clock: WallClock::system(),
        seed: 1,
        printer: Printer::silent(),
    });
    stopwatch::start(&mut server);
    Crowd { server, bots: default(), tally: default(), bytes: 0 }
}

fn steps_in(time: Duration) -> usize {
    time.div_duration_f32(STEP).round() as usize
}

/// What copies cost once everyone has left them.
pub struct EmptyCopies {
    /// The median second, without the copies and with them.
    pub cpu: [Duration; 2],
    pub kilobytes_each: f64,
}

/// Two crowds stand at the stair, and take turns. Each player of the second has opened a copy, and come back.
pub fn leave_copies_empty(count: u32) -> EmptyCopies {
    let folders = [(); 2].map(|()| tempfile::tempdir().unwrap());
    let mut crowds = folders.each_ref().map(|data| start(data.path()));
    let mut megabytes = 0.0;
    for (crowd, gate) in crowds.iter_mut().zip([None, Some(GateId::from("undercroft_gate"))]) {
        crowd.join(Workload::Copies, count);
        (0..100).for_each(|_| _ = crowd.step());
        megabytes = gauges::megabytes(std::process::id(), "VmRSS");
        let requests = gate.iter().map(GateId::request).cycle();
        crowd.bots.values_mut().zip(requests).for_each(|(bot, request)| bot.ask(request));
        (0..100).for_each(|_| _ = crowd.step());
        let operator = crowd.server.world().resource::<Console>().operator();
        for bot in crowd.bots.values() {
            let back = Workload::Copies.outfit(bot.name.as_str(), &mut Rng::new()).pop().unwrap();
            operator.submit(back, Printer::silent());
        }
        crowd.bots.values_mut().for_each(Bot::stay);
        (0..200).for_each(|_| _ = crowd.step());
    }
    let megabytes = gauges::megabytes(std::process::id(), "VmRSS") - megabytes;
    let copies = crowds[1].server.world().resource::<Parties>().copies();
    assert_eq!(copies.filter(|(_, copy)| copy.empty_since.is_some()).count(), count as usize);
    let second = |crowd: &mut Crowd| (0..20).map(|_| crowd.step().whole).sum();
    let turns: Vec<[Duration; 2]> = (0..31).map(|_| crowds.each_mut().map(second)).collect();
    EmptyCopies {
        cpu: [0, 1].map(|it| percentile(&Vec::from_iter(turns.iter().map(|turn| turn[it])), 0.5)),
        kilobytes_each: megabytes * 1000.0 / f64::from(count),
    }
}

pub fn run(workload: Workload, players: u32) -> Figures {
    let data = tempfile::tempdir().unwrap();
    let mut crowd = start(data.path());
    crowd.join(workload, players);
    let opening = if workload == Workload::Copies { crowd.go_down() } else { Duration::ZERO };
    (0..steps_in(workload.warm_up())).for_each(|_| _ = crowd.step());
    if workload == Workload::Storm {
        let mut rng = Rng::with_seed(1);
        crowd
            .bots
            .values_mut()
            .for_each(|bot| bot.go_home_in(Duration::from_millis(rng.u64(..900))));
    }

    (crowd.tally, crowd.bytes) = default();
    let (process, thread) = (ProcessTime::now(), ThreadTime::now());
    let (mut steps, mut own, mut entities, mut film) = (Vec::new(), Duration::ZERO, 0, Film::new());
    for _ in 0..steps_in(workload.length()) {
        let step = crowd.step();
        own += step.whole - step.in_replicon;
        steps.push(step.whole);
        let world = crowd.server.world_mut();
        entities = world.query::<&Body>().iter(world).count().max(entities);
        if film.len() < FILM_STEPS {
            let mut characters = world.query::<(Entity, &Transform, &Health)>();
            film.push(
                characters.iter(world).map(|(entity, &at, &health)| (entity, at, health)).collect(),
            );
        }
    }
    let store = process.elapsed().saturating_sub(thread.elapsed());
    let world = crowd.server.world_mut();
    assert_eq!(
        world.query::<&AuthorizedClient>().iter(world).count(),
        players as usize,
        "a bot was dropped"
    );
    farstep_server::game::ops::runner::shut_down(world).unwrap();

    let seconds = workload.length().as_secs() as u32;
    let (cpu, own) = ((steps.iter().sum::<Duration>() + store) / seconds, own / seconds);
    let bytes = crowd.bytes as f64 / f64::from(players * seconds);
    let [middle, slow, worst] = [0.75, 0.99, 1.0].map(|share| percentile(&steps, share));
    println!(
        "{workload:?} {players} in memory: {cpu:.1?} a second (ours {own:.1?}, the store {:.1?}); steps p75 {middle:.1?}, p99 {slow:.1?}, worst {worst:.1?}; {bytes:.0} B/s\n  {:?}, {} gifts, {} resets",
        store / seconds,
        crowd.tally.teleports,
        crowd.tally.gifts,
        crowd.tally.resets
    );
    let homecomings =
        crowd.tally.teleports.get(&RouteId::HOME).and_then(|home| home.get("arrived"));
    let homecomings = homecomings.copied().unwrap_or_default();
    Figures { players, entities, steps, cpu, own, bytes, homecomings, opening, film }
}
