//! One seed: its machines, its faults, and its players' clients.

use std::{collections::BTreeMap, fmt, mem::take, time::Duration};

use farstep_server::game::{
    realm::{
        custody::{BEAT, Custody},
        database::{Batch, Reply, Request},
    },
    store::StoreError,
};
use farstep_shared::game::{STEP, secret::Digest};
use fastrand::Rng;

use super::{
    fact::*,
    host::{Host, Surroundings, Word},
    machine::Machine,
    rules::{self, Rule, Scene},
    sabotage::Sabotage,
};
use crate::{
    counts::Counts,
    harness::model::{self, Model},
    verdict::Verdict,
};

const TURMOIL: Duration = Duration::from_secs(120);
/// Longer than a late request, a lease and a reservation together.
const HEALING: Duration = Duration::from_secs(25);
/// How many requests a world gets through in one step, at most.
const MOST_REQUESTS: u32 = 40;
/// From a drain's start until its world is gone.
const CLOSING: Duration = Duration::from_secs(3);
/// How long a request waits on a connection that has gone silent.
const DEADLINE: Duration = Duration::from_secs(5);

/// The first break of each rule, by its number.
pub struct Broken(pub BTreeMap<u8, String>);

impl fmt::Debug for Broken {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.iter().try_for_each(|(rule, why)| writeln!(f, "rule {rule}: {why}"))
    }
}

struct Run {
    rng: Rng,
    model: Model,
    machines: [Machine; WORLDS.len()],
    lease: Duration,
    capacity: u32,
    turmoil: f32,
    runs: i64,
    crossings: CrossingId,
    /// Requests that were given up on, and are done after all.
    late: Vec<(Duration, Request)>,
    /// Tickets on their way to a world, and where each character's latest was for.
    tickets: Vec<(Duration, usize, usize, Digest)>,
    routes: [(usize, usize); PLAYERS],
    words: Vec<Word>,
    facts: Vec<Fact>,
    counts: Counts,
    sabotage: Option<Sabotage>,
}

pub fn run(seed: u64, sabotage: Option<Sabotage>) -> Result<Counts, Broken> {
    let mut rng = Rng::with_seed(seed);
    let mut run = Run {
        lease: Duration::from_secs(rng.choice([2, 4, 10]).unwrap()),
        capacity: rng.choice([6, 100, 100]).unwrap(),
        turmoil: rng.choice([0.003, 0.01, 0.03]).unwrap(),
        rng,
        model: Model::default(),
        machines: Default::default(),
        runs: 0,
        crossings: 0,
        late: Vec::new(),
        tickets: Vec::new(),
        routes: Default::default(),
        words: Vec::new(),
        facts: Vec::new(),
        counts: Counts::default(),
        sabotage,
    };
    let (mut rules, mut broken) = (rules::all(), BTreeMap::new());
    // It is taken after the last restart, or before it.
    let (backup_time, mut backup) = (TURMOIL.mul_f32(0.9 + 0.2 * run.rng.f32()), Model::default());
    while run.model.now < TURMOIL + HEALING {
        if (backup_time..backup_time + STEP).contains(&run.model.now) {
            backup = run.model.clone();
        }
        run.step(&mut rules, &mut |rule, now, why| {
            broken.entry(rule).or_insert_with(|| format!("seed {seed}, at {now:.2?}: {why}"));
        });
    }
    if let Err(why) = run.rewind(backup) {
        broken.entry(14).or_insert(format!("seed {seed}, after a rewind: {why}"));
    }
    if broken.is_empty() { Ok(run.counts) } else { Err(Broken(broken)) }
}

type Rules = [(u8, Box<dyn Rule>)];

impl Run {
    fn step(&mut self, rules: &mut Rules, report: &mut impl FnMut(u8, Duration, String)) {
        self.model.now += STEP;
        let (now, is_lively) = (self.model.now, self.model.now < TURMOIL);
        while is_lively && self.rng.f32() < self.turmoil {
            self.break_something();
        }
        self.play_clients(is_lively);
        let mut check = |run: &mut Self, at_rest: Option<bool>| {
            let (facts, scene) = (
                take(&mut run.facts),
                Scene { model: &run.model, machines: &run.machines, lease: run.lease },
            );
            for (number, rule) in rules.iter_mut() {
                let verdicts = facts.iter().map(|fact| rule.hear(fact, &scene)).collect::<Vec<_>>();
                let whole = at_rest.map(|at_rest| rule.check(&scene, at_rest));
                verdicts
                    .into_iter()
                    .chain(whole)
                    .filter_map(Result::err)
                    .for_each(|why| report(*number, now, why));
            }
        };
        for (_, request) in self.late.extract_if(.., |(due, _)| *due <= now).collect::<Vec<_>>() {
            self.apply(&request);
            check(self, None);
        }
        let mut order = [0, 1, 2];
        self.rng.shuffle(&mut order);
        for place in order {
            self.run_machine(place, is_lively);
            check(self, None);
            for _ in 0..self.rng.u32(MOST_REQUESTS / 2..MOST_REQUESTS) {
                let has_moved = self.talk_to_database(place);
                check(self, None);
                if !has_moved {
                    break;
                }
            }
        }
        check(self, Some(now >= TURMOIL + HEALING));
    }

    /// Within a heartbeat every world must have noticed, and none may have written a save.
    fn rewind(&mut self, backup: Model) -> Verdict {
        let saves = |model: &Model| -> BTreeMap<_, _> {
            let rows = model.characters.iter();
            rows.filter_map(|(name, it)| Some((name.clone(), it.record.clone()?))).collect()
        };
        let (before, end) = (saves(&backup), self.model.now + BEAT + STEP);
        self.model.restore(backup);
        while self.model.now < end {
            self.step(&mut [], &mut |_, _, _| ());
        }
        for host in self.machines.iter().filter_map(|machine| machine.host.as_ref()) {
            require!(host.custody.is_rewound(), "{:?} has not noticed", host.run);
        }
        require!(saves(&self.model) == before, "a save was written");
        Ok(())
    }

    fn break_something(&mut self) {
        let (now, rng) = (self.model.now, &mut self.rng);
        let until = (now + Duration::from_secs(15).mul_f32(rng.f32().powi(2))).min(TURMOIL);
        let machine = &mut self.machines[rng.usize(..WORLDS.len())];
        match rng.u8(..12) {
            0 | 1 => {
                machine.dead = until;
                self.counts.note("kills");
                self.facts.extend(machine.host.take().map(|host| Fact::Killed(host.run)));
                // What it had sent may still be done.
                let sent = machine.flight.take().filter(|(_, answer, _)| answer.is_none());
                self.late.extend(sent.map(|(request, _, due)| (due, request)));
            }
            2 | 3 => machine.paused = until,
            4 | 5 => machine.cut = until,
            6 => self.machines.iter_mut().for_each(|machine| machine.cut = machine.cut.max(until)),
            7 | 8 if machine.host.is_some() => {
                machine.closing.get_or_insert(now);
                if rng.bool() {
                    machine.cut = machine.cut.max(until.max(now + CLOSING).min(TURMOIL));
                }
            }
            _ => machine.flaky = until,
        }
    }

    fn play_clients(&mut self, is_lively: bool) {
        let now = self.model.now;
        let place_of = |name: &str| WORLDS.iter().position(|it| *it == name).unwrap();
        let mut errands = Vec::new();
        for word in take(&mut self.words) {
            match word {
                Word::GoTo(who, to) => errands.push((place_of(to.as_str()), who, Purpose::Login)),
                Word::TicketRefused(who) => {
                    let origin = &mut self.machines[self.routes[who].0].host;
                    origin.iter_mut().for_each(|host| host.custody.turn_back(&NAMES[who].1));
                }
                Word::Ticket(who, ticket) => {
                    let (to, ticket) = (self.routes[who].1, ticket.digest());
                    let [soon, later] =
                        [150, 8000].map(|ms| now + Duration::from_millis(self.rng.u64(..ms)));
                    self.tickets.extend(match self.rng.u8(..200) {
                        0 => vec![],
                        1 => vec![(later, to, who, ticket)],
                        2..6 => vec![(soon, to, who, ticket), (later, to, who, ticket)],
                        6 => vec![(soon, (to + 1) % WORLDS.len(), who, ticket)],
                        7 => vec![(soon, to, who, Digest::of(b"forged"))],
                        _ => vec![(soon, to, who, ticket)],
                    });
                }
            }
        }
        let due = self.tickets.extract_if(.., |(due, ..)| *due <= now);
        errands.extend(due.map(|(_, to, who, ticket)| (to, who, Purpose::Crossing(ticket))));
        for who in 0..PLAYERS {
            let purpose = match self.rng.u16(..400) {
                0..8 => Purpose::Login,
                8..80 if !is_lively => Purpose::Login,
                _ if !is_lively => continue,
                8 if self
                    .model
                    .characters
                    .get(&NAMES[who].1)
                    .is_some_and(|it| it.record.is_some()) =>
                {
                    Purpose::WrongKey
                }
                9 => Purpose::Reading,
                10 | 11 => Purpose::Editing,
                _ => continue,
            };
            errands.push((self.rng.usize(..WORLDS.len()), who, purpose));
        }
        for (place, who, purpose) in errands {
            let machine = &mut self.machines[place];
            if let Some(host) =
                machine.host.as_mut().filter(|_| machine.paused <= now && machine.closing.is_none())
            {
                host.ask(who, purpose, &mut self.facts);
            }
        }
    }

    fn run_machine(&mut self, place: usize, is_lively: bool) {
        let (now, machine) = (self.model.now, &mut self.machines[place]);
        if [machine.dead, machine.paused, machine.cut, machine.flaky]
            .iter()
            .any(|&until| now < until)
            || machine.flight.is_some()
            || machine.closing.is_some()
        {
            machine.calm_since = now;
        }
        if machine.host.is_none() && machine.dead.max(machine.cut) <= now {
            let (stopped, last_seen) = (machine.stopped.take(), take(&mut machine.last_seen));
            if let Some((run, leftovers)) = stopped {
                let is_dropped = self.sabotage == Some(Sabotage::LeftoversDropped);
                if let Some(batch) = leftovers.filter(|_| !is_dropped) {
                    self.counts.note("leftovers");
                    self.apply(&Request::Save(batch));
                }
                self.facts.push(Fact::Succeeded(run, last_seen));
            }
            let machine = &mut self.machines[place];
            self.runs += 1;
            let entry = model::entry(WORLDS[place], self.runs, self.capacity, self.lease);
            assert!(matches!(self.model.apply(&Request::Join(entry.clone())), Reply::Done));
            (machine.host, machine.closing, machine.calm_since) =
                (Some(Host::new(Custody::new(entry))), None, now);
        }
        let machine = &mut self.machines[place];
        let Some(host) = machine.host.as_mut().filter(|_| machine.paused <= now) else { return };
        let Self { rng, facts, counts, words, crossings, .. } = self;
        host.step(&mut Surroundings { rng, facts, counts, words, crossings }, is_lively);
        for fact in facts.iter() {
            if let Fact::HandedOver { who, to, .. } = fact {
                self.routes[*who] =
                    (place, WORLDS.iter().position(|it| *it == to.as_str()).unwrap());
            }
        }
        // It drains for a while, then stops as a server does, and is gone a moment later.
        match machine.closing.map(|since| (now - since).as_secs()) {
            None => (),
            Some(0 | 1) => host.custody.drain(),
            Some(2) => {
                let in_play =
                    (0..PLAYERS).filter_map(|it| Some((it, host.characters[it].as_ref()?.state)));
                machine.last_seen.extend(in_play);
                (0..PLAYERS).for_each(|who| host.log_out(who));
                host.custody.close();
            }
            Some(_) => {
                self.facts.push(Fact::Killed(host.run));
                machine.stopped = Some((host.run, host.custody.leftovers()));
                (machine.host, machine.flight) = (None, None);
            }
        }
    }

    /// Moves this machine's request one stage on. Returns whether it could.
    fn talk_to_database(&mut self, place: usize) -> bool {
        let (now, machine) = (self.model.now, &mut self.machines[place]);
        let (is_awake, is_cut, is_flaky) =
            (machine.paused <= now, now < machine.cut, now < machine.flaky);
        let Some(host) = &mut machine.host else { return false };
        let is_slow = (is_cut || is_flaky) && self.rng.u8(..8) == 0;
        let delay = match is_slow {
            true if is_cut && self.rng.u8(..4) == 0 => DEADLINE,
            true => Duration::from_millis(self.rng.u64(..2500)),
            false => Duration::ZERO,
        };
        let flight = match machine
            .flight
            .take_if(|(_, answer, due)| *due <= now && (is_awake || answer.is_none()))
        {
            None if machine.flight.is_some() || !is_awake => return false,
            None => host.custody.request().map(|request| (request, None, now + delay)),
            Some((request, Some(answer), _)) => {
                if answer.is_ok() {
                    machine.answered_at = now;
                }
                host.custody.answer(request, answer);
                return true;
            }
            Some((request, None, _)) => {
                let lost = || Err(StoreError::failed("the connection was lost"));
                let answer = match self.rng.u8(..if is_flaky { 12 } else { 1 }) {
                    _ if is_cut => lost(),
                    1 => lost(),
                    2 => {
                        self.apply(&request);
                        lost()
                    }
                    3 => {
                        self.late.push((
                            now + Duration::from_millis(self.rng.u64(..4000)),
                            request.clone(),
                        ));
                        lost()
                    }
                    _ => Ok(self.apply(&request)),
                };
                Some((request, Some(answer), now + delay))
            }
        };
        self.machines[place].flight = flight;
        self.machines[place].flight.is_some()
    }

    fn apply(&mut self, request: &Request) -> Reply {
        let touched: Vec<_> = match request {
            Request::Claim(claim) => vec![index_of(&claim.name.key())],
            Request::Save(Batch { saves, .. }) => {
                saves.iter().map(|save| index_of(&save.hold.0)).collect()
            }
            Request::Release { holds, .. } => {
                holds.iter().map(|(name, _)| index_of(name)).collect()
            }
            _ => Vec::new(),
        };
        let before = touched
            .into_iter()
            .map(|who| (who, self.model.characters.get(&NAMES[who].1).cloned()))
            .collect();
        let reply = match self.sabotage {
            Some(sabotage) => sabotage.apply(&mut self.model, request),
            None => self.model.apply(request),
        };
        self.facts.push(Fact::Applied(request.clone(), before));
        reply
    }
}
