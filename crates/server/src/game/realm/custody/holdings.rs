//! The characters that this world owns: their saves, their crossings, and letting them go.

use std::{collections::BTreeMap, sync::Arc, time::Duration};

use farstep_shared::{
    game::{name::NameKey, secret::Secret},
    teleport::{CROSSING_TIME, Obstacle, WorldId},
};

use super::{
    event::{CustodyEvent, Outcomes},
    pacts::{self, Pacts},
};
use crate::game::{
    play::{claim::HandoffState, gifts::Transfer},
    realm::database::{
        Batch, Claim, Epoch, Hold, Reach, Request, RunId, Save, Serial, Ticket, Version, Watermark,
    },
    store::{Ack, Fetched, QueuedSave, Record, SaveNumber, WriteQueue},
};

pub struct Holdings {
    run: RunId,
    epochs: BTreeMap<NameKey, Epoch>,
    writes: WriteQueue,
    crossings: BTreeMap<NameKey, Crossing>,
    pacts: Pacts,
    /// Every attempt at saving has a new number, so that a repeat is not taken for a stale save.
    number: Serial,
    highest: Epoch,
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
        let (epochs, writes, crossings, pacts, number, highest) = Default::default();
        Self { run, epochs, writes, crossings, pacts, number, highest }
    }

    pub fn whereabouts(&self, name: &NameKey) -> Whereabouts {
        if self.writes.is_releasing(name) || self.crossings.contains_key(name) {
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

    pub fn writes(&self) -> &WriteQueue {
        &self.writes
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

    /// A save of a character that is not in play here is dropped, and its number is never acknowledged.
    pub fn save(&mut self, now: Duration, record: Arc<Record>) -> SaveNumber {
        match self.whereabouts(&record.account.name.key()) {
            Whereabouts::InPlay => self.writes.save(now, self.amended(record)),
            _ => SaveNumber::default(),
        }
    }

    /// A save from the simulation, less any gift that has been undone.
    fn amended(&self, mut record: Arc<Record>) -> Arc<Record> {
        if let Some(transfer) = self.pacts.undone_for(&record.account.name.key()) {
            pacts::revert(transfer, Arc::make_mut(&mut record));
        }
        record
    }

    pub fn save_transfer(
        &mut self,
        now: Duration,
        transfer: &Transfer,
        records: [Record; 2],
        out: &mut Outcomes,
    ) -> SaveNumber {
        let in_play = |name: &NameKey| self.whereabouts(name) == Whereabouts::InPlay;
        let names: Vec<_> = transfer.names().into_iter().filter(in_play).collect();
        if names.len() < records.len() {
            self.pacts.add(transfer.clone(), names, None);
            out.acks.push(Ack::Undone(transfer.clone()));
            return SaveNumber::NEVER;
        }
        let holds = transfer.names().map(|name| (name.clone(), self.epochs[&name]));
        self.pacts.add(transfer.clone(), names, Some(holds));
        records.map(|record| self.save(now, record.into()))[0]
    }

    pub fn forget_transfer(&mut self, transfer: &Transfer) {
        self.pacts.forget(transfer);
    }

    pub fn release(&mut self, name: NameKey) {
        if self.whereabouts(&name) == Whereabouts::InPlay {
            self.writes.release(name);
        }
    }

    pub fn release_all(&mut self) {
        self.crossings.clear();
        self.epochs.keys().for_each(|name| self.writes.release(name.clone()));
    }

    pub fn hand_over(
        &mut self,
        now: Duration,
        record: Record,
        handoff: HandoffState,
        world: WorldId,
        secret: Secret,
    ) {
        let (name, record) = (record.account.name.key(), Arc::new(record));
        if self.whereabouts(&name) == Whereabouts::InPlay {
            let record = self.amended(record);
            self.writes.save(now, record.clone());
            let ticket = Ticket { digest: secret.digest(), world, handoff };
            let (since, stage, is_stuck) = (now, Stage::Saving, false);
            self.crossings
                .insert(name, Crossing { record, secret, ticket, since, stage, is_stuck });
        }
    }

    pub fn is_issuing_since(&self, time: Duration) -> bool {
        self.crossings.values().any(|it| it.since >= time && matches!(it.stage, Stage::Saving))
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
                    out.events.push(CustodyEvent::Stuck(name));
                }
                _ => (),
            }
        }
    }

    fn take_back(&mut self, now: Duration, name: &NameKey, why: Obstacle, out: &mut Outcomes) {
        if let Some(Crossing { record, ticket, since, .. }) = self.crossings.remove(name) {
            let (record, age) = (Arc::unwrap_or_clone(record), Some(now - since));
            let fetched = Fetched { record, age, handoff: Some(ticket.handoff) };
            out.acks.push(Ack::TurnedBack(fetched.into(), why));
        }
    }

    pub fn batch(&mut self, now: Duration, known: Watermark) -> Option<Batch> {
        let batch = Serial(self.number.0 + 1);
        let save = |(name, QueuedSave { record, number, made })| Save {
            hold: (NameKey::clone(&name), self.epochs[&name]),
            record,
            age: now - made,
            ticket: self.crossings.get(&name).map(|crossing| crossing.ticket.clone()),
            pact: self.pacts.send(&name, batch),
            label: number,
        };
        let saves: Vec<_> = self.writes.batch().into_iter().map(save).collect();
        (!saves.is_empty()).then(|| Batch {
            run: self.run,
            number: self.number.advance(),
            known,
            saves,
        })
    }

    /// `lost` are those whose saves were turned down.
    pub fn finish_batch(
        &mut self,
        number: Serial,
        saves: Vec<Save>,
        lost: Vec<NameKey>,
        out: &mut Outcomes,
    ) {
        let (refused, written): (Vec<_>, Vec<_>) =
            saves.into_iter().partition(|save| lost.contains(&save.hold.0));
        for save in written.iter().filter(|save| save.pact.is_some()) {
            self.pacts.fulfil(&save.hold.0);
        }
        for Save { hold: (name, _), pact, .. } in refused {
            let is_written = |partner: &Hold| written.iter().any(|save| save.hold == *partner);
            // Its pact alone may have held it back. The next batch has none, and shows whether the character is lost.
            match pact.filter(|pact| !is_written(&pact.partner)) {
                Some(_) => self.undo_transfer(&name, out),
                None => self.lose(name, out),
            }
        }
        self.finish_saves(number, written, out);
    }

    fn undo_transfer(&mut self, name: &NameKey, out: &mut Outcomes) {
        let Some((transfer, names)) = self.pacts.undo(name) else { return };
        for name in names {
            self.writes.amend(&name, |record| pacts::revert(&transfer, record));
            if let Some(crossing) = self.crossings.get_mut(&name) {
                pacts::revert(&transfer, Arc::make_mut(&mut crossing.record));
            }
        }
        out.acks.push(Ack::Undone(transfer));
    }

    fn finish_saves(&mut self, number: Serial, saves: Vec<Save>, out: &mut Outcomes) {
        for Save { hold: (name, epoch), ticket, label, .. } in saves {
            if !self.writes.finish_save(&name, label) {
                continue;
            }
            if let Some(crossing) = self.crossings.get_mut(&name)
                && ticket.as_ref() == Some(&crossing.ticket)
            {
                crossing.stage = Stage::Out(Version { epoch, save: number });
                out.events.push(CustodyEvent::Ticket(name.clone(), crossing.secret.clone()));
            }
            out.acks.push(Ack::Saved(name, label));
        }
    }

    pub fn request_releases(&self) -> Option<Request> {
        let due = self.writes.due_releases();
        let holds: Vec<_> = due.map(|name| (name.clone(), self.epochs[name])).collect();
        (!holds.is_empty()).then_some(Request::Release { run: self.run, holds })
    }

    pub fn finish_releases(&mut self, holds: Vec<Hold>, out: &mut Outcomes) {
        for (name, _) in holds {
            self.epochs.remove(&name);
            self.writes.remove_release(&name);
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

    /// Drops a character that another world has claimed.
    pub fn lose(&mut self, name: NameKey, out: &mut Outcomes) {
        let orphan = self.pacts.lose(&name);
        let had_play = self.writes.discard(&name) | !self.writes.remove_release(&name);
        self.epochs.remove(&name);
        match self.crossings.remove(&name).map(|crossing| crossing.stage) {
            Some(Stage::Out(_) | Stage::TurningBack(_)) => {
                out.events.push(CustodyEvent::Crossed(name))
            }
            _ if had_play => out.acks.push(Ack::Fenced(name)),
            _ => out.acks.push(Ack::Released(name)),
        }
        out.acks.extend(orphan.map(Ack::Undone));
    }
}
