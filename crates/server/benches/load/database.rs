//! What PostgreSQL spends on characters that save as walking players do, through the real store.

use std::{
    collections::BTreeMap,
    fs, thread,
    time::{Duration, Instant},
};

use farstep_server::game::{
    play::{
        account::{Account, Credential, Proof},
        chat::Mute,
        claim::ClaimReason,
    },
    realm::{
        Member,
        database::{Entry, RunId},
        joining,
        postgres::Postgres,
    },
    store::{Ack, Record, SaveNumber, Store},
};
use farstep_shared::game::{
    STEP,
    realm::{WorldCard, WorldState},
    secret::{Digest, Secret},
    sheet::Sheet,
};

use crate::{cluster::Cluster, process::CLOCK_TICK, workload::CONTENT};

const PER_WORLD: usize = 1000;
/// A character that is walking is saved in every tenth step.
const STEPS_PER_SAVE: u32 = 10;
const WARM_UP: u32 = 200;
const STEPS: u32 = 600;

pub struct Figures {
    /// The database's CPU time in a second, for each character.
    pub per_character: Duration,
    /// The longest from a save to its acknowledgement.
    pub worst_lag: Duration,
}

struct World {
    member: Member,
    store: Store,
    records: Vec<Record>,
    /// When each round of saves was made that is not yet written, by its last save.
    waiting: BTreeMap<SaveNumber, Instant>,
}

pub fn run(worlds: usize) -> Figures {
    let cluster = Cluster::start();
    let mut worlds: Vec<_> = (0..worlds).map(|number| open(&cluster, number)).collect();
    let (mut due, mut mark, mut worst_lag) =
        (Instant::now(), (Instant::now(), 0.0), Duration::ZERO);
    for step in 0..WARM_UP + STEPS {
        if step == WARM_UP {
            (mark, worst_lag) = ((Instant::now(), cpu_seconds(&cluster)), Duration::ZERO);
        }
        for (world, number) in worlds.iter_mut().zip(0..) {
            worst_lag = worst_lag.max(world.step((step + number) % STEPS_PER_SAVE == 0));
        }
        due += STEP;
        thread::sleep(due.saturating_duration_since(Instant::now()));
    }
    let characters = worlds.len() * PER_WORLD;
    // By the steps made, so that a run which fell behind is charged for all its saves.
    let cores = (cpu_seconds(&cluster) - mark.1) / (STEP * STEPS).as_secs_f64();
    println!(
        "{characters} characters for {:.1?}: PostgreSQL {cores:.3} cores, worst lag {worst_lag:.0?}",
        mark.0.elapsed()
    );
    Figures { per_character: Duration::from_secs_f64(cores / characters as f64), worst_lag }
}

fn open(cluster: &Cluster, number: usize) -> World {
    let (name, digest) = (format!("world{number}"), Digest::of(b""));
    let (address, capacity) = ("127.0.0.1".parse().unwrap(), PER_WORLD as u32);
    let card = WorldCard {
        name: name.into(),
        address,
        web: None,
        state: WorldState::Up,
        players: 0,
        capacity,
        compatible: true,
    };
    let (run, lease) = (RunId(number as i64), Duration::from_secs(3600));
    let entry = Entry { run, card, folder: digest, key: digest, build: digest, lease };
    let mut database = Postgres::open(cluster.url().parse().unwrap()).unwrap();
    let custody = joining::join(&mut database, entry, |_| unreachable!()).unwrap();
    let (member, mut store) = Member::spawn(custody, Box::new(database));

    let records: Vec<_> = (0..PER_WORLD).map(|it| veteran(number * PER_WORLD + it)).collect();
    let login = ClaimReason::Login(Proof::of(&Secret::from_code("")));
    records.iter().for_each(|record| store.claim(record.account.name.clone(), login));
    let mut claimed = 0;
    while claimed < PER_WORLD {
        thread::sleep(STEP);
        claimed += store
            .poll()
            .iter()
            .inspect(|ack| assert!(matches!(ack, Ack::Claimed(_, Ok(None)))))
            .count();
    }
    World { member, store, records, waiting: BTreeMap::new() }
}

/// It has some of every item, three marks, and every destination discovered.
pub fn veteran(number: usize) -> Record {
    let (stance, mut sheet) = (CONTENT.catalogue.origins.start.clone(), Sheet::default());
    CONTENT.catalogue.items.keys().for_each(|item| _ = sheet.give(item, 123));
    ["mine", "camp", "shore"]
        .iter()
        .for_each(|name| _ = sheet.marks.set(name.parse().unwrap(), stance.clone()));
    (sheet.return_point, sheet.discovered) =
        (Some(stance.clone()), CONTENT.atlas.destinations.keys().cloned().collect());
    let (name, credential) =
        (format!("p{}", 10_000 + number).parse().unwrap(), Credential::key(Digest::of(b"")));
    let (teleblock, cooldowns, saved_at) = Default::default();
    let account = Account::new(name, credential);
    Record {
        account,
        stance,
        health: 30,
        sheet: sheet.into(),
        teleblock,
        cooldowns,
        mute: Mute::Off,
        saved_at,
        history: Default::default(),
    }
}

impl World {
    /// Returns the age of the oldest save that was unwritten until now.
    fn step(&mut self, saves: bool) -> Duration {
        let lag = self.waiting.values().next().map_or(Duration::ZERO, Instant::elapsed);
        for ack in self.store.poll() {
            let Ack::Saved(_, number) = ack else { panic!("{ack:?}") };
            if self.waiting.contains_key(&number) {
                self.waiting.retain(|&last, _| last > number);
            }
        }
        self.member.with(|custody| {
            custody.tick(STEP, PER_WORLD as u32);
            custody.outcomes.events.clear();
        });
        if saves {
            let (now, mut last) = (Instant::now(), None);
            for record in &mut self.records {
                record.stance.position += fastrand::f32();
                last = Some(self.store.save(record.clone()));
            }
            self.waiting.extend(last.map(|last| (last, now)));
        }
        lag
    }
}

/// Of the postmaster and all its children, living or not.
fn cpu_seconds(cluster: &Cluster) -> f64 {
    let postmaster = cluster.postmaster().to_string();
    let ticks = |process: fs::DirEntry| {
        let stat = fs::read_to_string(process.path().join("stat")).ok()?;
        let fields: Vec<_> = stat.rsplit_once(") ")?.1.split(' ').collect();
        let is_ours = process.file_name() == *postmaster || fields[1] == postmaster;
        is_ours.then(|| fields[11..15].iter().map(|it| it.parse::<f64>().unwrap()).sum::<f64>())
    };
    fs::read_dir("/proc").unwrap().flatten().filter_map(ticks).sum::<f64>() * CLOCK_TICK
}
