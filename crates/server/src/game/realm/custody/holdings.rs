//! The characters that this world owns: their saves, their crossings, and letting them go.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Arc,
    time::Duration,
};

use farstep_shared::{
    game::{name::NameKey, secret::Secret},
    teleport::{CROSSING_TIME, Obstacle, WorldId},
};

use super::news::{News, Outcomes};
use crate::game::{
    play::claim::Luggage,
    realm::database::{
        Batch, Claim, Epoch, Hold, Reach, Request, RunId, Save, Serial, Ticket, Version, Watermark,
    },
    store::{Ack, Fetched, Record, SaveNumber},
};

pub struct Holdings {
    run: RunId,
    epochs: BTreeMap<NameKey, Epoch>,
    /// The newest save of each, until it is written.
    unwritten: BTreeMap<NameKey, Unwritten>,
    /// To be released once they are written.
    leaving: BTreeSet<NameKey>,
    crossings: BTreeMap<NameKey, Crossing>,
    label: SaveNumber,
    /// Every attempt at saving has a new one, so that a repeat is not taken for a stale save.
    number: Serial,
    highest: Epoch,
}

struct Unwritten {
    record: Arc<Record>,
    label: SaveNumber,
    made: Duration,
    /// When the oldest change in it was made.
    since: Duration,
}

struct Crossing {
    record: Arc<Record>,
    secret: Secret,
    ticket: Ticket,
    since: Duration,
    stage: Stage,
    is_stuck: bool,
}

enum Stage {
    /// Nobody else knows the ticket, so the character can simply be taken back.
    Saving,
    /// The ticket is out, for this version.
    Out(Version),
    /// This claim races the other world's.
    TurningBack(Claim),
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Whereabouts {
    NotHeld,
    InPlay,
    /// It is crossing or being released. Whoever wants it waits to see how that ends.
    InTransit,
}

impl Holdings {
    pub fn new(run: RunId) -> Self {
        let (epochs, unwritten, leaving, crossings, label, number, highest) = Default::default();
        Self { run, epochs, unwritten, leaving, crossings, label, number, highest }
    }

    pub fn whereabouts(&self, name: &NameKey) -> Whereabouts {
        if self.leaving.contains(name) || self.crossings.contains_key(name) {
            Whereabouts::InTransit
        } else if self.epochs.contains_key(name) {
            Whereabouts::InPlay
        } else {
            Whereabouts::NotHeld
        }
    }

    pub fn is_empty(&self) -> bool {
        self.epochs.is_empty()
    }

    pub fn is_all_written(&self) -> bool {
        self.unwritten.is_empty()
    }

    pub fn unwritten(&self) -> Vec<Arc<Record>> {
        self.unwritten.values().map(|it| it.record.clone()).collect()
    }

    pub fn oldest_change(&self) -> Option<Duration> {
        self.unwritten.values().map(|it| it.since).min()
    }

    /// An epoch to claim with. No two of a run's claims share one, so a late request cannot pass for
    /// one of a later claim's.
    pub fn epoch_after(&mut self, read: Epoch) -> Epoch {
        self.highest = Epoch(self.highest.max(read).0 + 1);
        self.highest
    }

    pub fn take_up(&mut self, name: NameKey, epoch: Epoch) {
        self.epochs.insert(name, epoch);
    }

    /// A save of a character that is not in play here is dropped.
    pub fn save(&mut self, now: Duration, record: Arc<Record>) -> SaveNumber {
        let (name, label) = (record.account.name.key(), self.label.advance());
        if self.whereabouts(&name) == Whereabouts::InPlay {
            let since = self.unwritten.get(&name).map_or(now, |older| older.since);
            self.unwritten.insert(name, Unwritten { record, label, made: now, since });
        }
        label
    }

    pub fn release(&mut self, name: NameKey) {
        if self.whereabouts(&name) == Whereabouts::InPlay {
            self.leaving.insert(name);
        }
    }

    pub fn release_all(&mut self) {
        self.crossings.clear();
        self.leaving.extend(self.epochs.keys().cloned());
    }

    pub fn hand_over(
        &mut self,
        now: Duration,
        record: Record,
        luggage: Luggage,
        world: WorldId,
        secret: Secret,
    ) {
        let (name, record) = (record.account.name.key(), Arc::new(record));
        if self.whereabouts(&name) == Whereabouts::InPlay {
            self.save(now, record.clone());
            let ticket = Ticket { digest: secret.digest(), world, luggage };
            let (since, stage, is_stuck) = (now, Stage::Saving, false);
            self.crossings
                .insert(name, Crossing { record, secret, ticket, since, stage, is_stuck });
        }
    }

    /// Starts to claim back a character whose ticket is out.
    pub fn turn_back(&mut self, name: &NameKey) {
        let Some(&Crossing { stage: Stage::Out(from), .. }) = self.crossings.get(name) else {
            return;
        };
        let (run, epoch) = (self.run, self.epoch_after(from.epoch));
        self.crossings.entry(name.clone()).and_modify(|crossing| {
            let (name, from) = (crossing.record.account.name.clone(), Some(from));
            crossing.stage =
                Stage::TurningBack(Claim { run, name, from, epoch, reach: Reach::Anyone });
        });
    }

    pub fn tick(&mut self, now: Duration, is_cut_off: bool, out: &mut Outcomes) {
        for name in self.crossings.keys().cloned().collect::<Vec<_>>() {
            let Some(crossing) = self.crossings.get_mut(&name) else { continue };
            let is_late = crossing.since + CROSSING_TIME <= now;
            match crossing.stage {
                Stage::Saving if is_late || is_cut_off => {
                    self.take_back(now, &name, Obstacle::NoDatabase, out)
                }
                Stage::Out(_) if is_late => self.turn_back(&name),
                Stage::TurningBack(_) if is_late && is_cut_off && !crossing.is_stuck => {
                    crossing.is_stuck = true;
                    out.news.push(News::Stuck(name));
                }
                _ => (),
            }
        }
    }

    fn take_back(&mut self, now: Duration, name: &NameKey, why: Obstacle, out: &mut Outcomes) {
        if let Some(Crossing { record, ticket, since, .. }) = self.crossings.remove(name) {
            let (record, age) = (Arc::unwrap_or_clone(record), Some(now - since));
            let fetched = Fetched { record, age, luggage: Some(ticket.luggage) };
            out.acks.push(Ack::TurnedBack(fetched.into(), why));
        }
    }

    pub fn batch(&mut self, now: Duration, known: Watermark) -> Option<Batch> {
        let save = |(name, unwritten): (&NameKey, &Unwritten)| Save {
            hold: (name.clone(), self.epochs[name]),
            record: unwritten.record.clone(),
            age: now - unwritten.made,
            ticket: self.crossings.get(name).map(|crossing| crossing.ticket.clone()),
            label: unwritten.label,
        };
        let saves: Vec<_> = self.unwritten.iter().map(save).collect();
        (!saves.is_empty()).then(|| Batch {
            run: self.run,
            number: self.number.advance(),
            known,
            saves,
        })
    }

    /// Call [`lose`](Self::lose) first, for those that were turned down.
    pub fn finish_saves(&mut self, number: Serial, saves: Vec<Save>, out: &mut Outcomes) {
        for Save { hold: (name, epoch), ticket, label, .. } in saves {
            match self.unwritten.get_mut(&name) {
                None => continue,
                Some(newer) if newer.label > label => newer.since = newer.made,
                Some(_) => _ = self.unwritten.remove(&name),
            }
            if let Some(crossing) = self.crossings.get_mut(&name)
                && ticket.as_ref() == Some(&crossing.ticket)
            {
                crossing.stage = Stage::Out(Version { epoch, save: number });
                out.news.push(News::Ticket(name.clone(), crossing.secret.clone()));
            }
            out.acks.push(Ack::Saved(name, label));
        }
    }

    pub fn request_releases(&self) -> Option<Request> {
        let due = self.leaving.iter().filter(|name| !self.unwritten.contains_key(name));
        let holds: Vec<_> = due.map(|name| (name.clone(), self.epochs[name])).collect();
        (!holds.is_empty()).then_some(Request::Release { run: self.run, holds })
    }

    pub fn finish_releases(&mut self, holds: Vec<Hold>, out: &mut Outcomes) {
        for (name, _) in holds {
            self.epochs.remove(&name);
            self.leaving.remove(&name);
            out.acks.push(Ack::Released(name));
        }
    }

    /// Asks whether every character is still this world's, or only those whose tickets are out.
    pub fn request_check(&self, all: bool) -> Option<Request> {
        let stage = |name| self.crossings.get(name).map(|crossing| &crossing.stage);
        let names: Vec<_> = if all {
            // The epoch of one that is being claimed back is not known until that is answered.
            let is_known = |name: &_| !matches!(stage(*name), Some(Stage::TurningBack(_)));
            self.epochs.keys().filter(is_known).collect()
        } else {
            self.crossings
                .keys()
                .filter(|name| matches!(stage(name), Some(Stage::Out(_))))
                .collect()
        };
        let holds: Vec<_> = names.into_iter().map(|it| (it.clone(), self.epochs[it])).collect();
        (!holds.is_empty()).then_some(Request::Verify { run: self.run, holds })
    }

    pub fn request_return(&self) -> Option<Request> {
        self.crossings.values().find_map(|crossing| match &crossing.stage {
            Stage::TurningBack(claim) => Some(Request::Claim(claim.clone())),
            _ => None,
        })
    }

    pub fn is_return(&self, claim: &Claim) -> bool {
        let crossing = self.crossings.get(&claim.name.key());
        crossing.is_some_and(|it| matches!(&it.stage, Stage::TurningBack(own) if own == claim))
    }

    pub fn finish_return(&mut self, now: Duration, claim: Claim, out: &mut Outcomes) {
        let name = claim.name.key();
        let is_stuck = self.crossings.get(&name).is_some_and(|crossing| crossing.is_stuck);
        let why = if is_stuck { Obstacle::NoDatabase } else { Obstacle::Unreached };
        self.take_back(now, &name, why, out);
        self.take_up(name, claim.epoch);
    }

    /// Another world has claimed it.
    pub fn lose(&mut self, name: NameKey, out: &mut Outcomes) {
        let had_play = self.unwritten.remove(&name).is_some() | !self.leaving.remove(&name);
        self.epochs.remove(&name);
        match self.crossings.remove(&name).map(|crossing| crossing.stage) {
            Some(Stage::Out(_) | Stage::TurningBack(_)) => out.news.push(News::Crossed(name)),
            _ if had_play => out.acks.push(Ack::Fenced(name)),
            _ => out.acks.push(Ack::Released(name)),
        }
    }
}
