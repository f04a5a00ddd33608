//! From wanting a character to owning it: read its row, weigh the reason, and claim the version that
//! was read.

use std::{collections::VecDeque, time::Duration};

use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        realm::WorldState,
    },
    teleport::CROSSING_TIME,
};

use super::{
    event::{CustodyEvent, Outcomes},
    holdings::{Holdings, Whereabouts},
    lease::{BEAT, Lease},
};
use crate::game::{
    play::claim::{ClaimReason, Unavailable},
    realm::database::{Claim, Reach, Reply, Request, Row, RunId, Serial},
    store::{Ack, Fetched},
};

/// A login is told that it waits once a live world would have been heard from.
const LONG_WAIT: Duration = BEAT.saturating_mul(3);

#[derive(Default)]
pub struct Claims(VecDeque<PendingClaim>);

struct PendingClaim {
    name: PlayerName,
    key: NameKey,
    reason: ClaimReason,
    since: Duration,
    /// The world that had the character when it was last read, and its heartbeat then.
    owner: Option<(RunId, Serial)>,
    stage: Stage,
}

enum Stage {
    Reading,
    /// Until the owner's heartbeat moves, or its lease lapses.
    Watching,
    Claiming(Claim, Option<Box<Fetched>>),
    /// Its claimant has been turned away, but the claim may have been won. It is seen through, and let go.
    Abandoned(Claim),
}

enum Verdict {
    Copy,
    Claim(Reach),
    Watch(RunId, Serial),
}

impl Claims {
    pub fn add(&mut self, now: Duration, name: PlayerName, reason: ClaimReason) {
        let (key, owner, stage) = (name.key(), None, Stage::Reading);
        self.0.push_back(PendingClaim { name, key, reason, since: now, owner, stage });
    }

    pub fn has_ticket_since(&self, time: Duration) -> bool {
        let mut recent = self.0.iter().rev().take_while(|pending| pending.since >= time);
        recent.any(|pending| matches!(pending.reason, ClaimReason::Crossing(..)))
    }

    /// Turns away every claimant.
    pub fn give_up(&mut self, out: &mut Outcomes) {
        self.0.retain_mut(|pending| {
            let claim = match &pending.stage {
                Stage::Abandoned(_) => return true,
                Stage::Claiming(claim, _) => Some(claim.clone()),
                Stage::Reading | Stage::Watching => None,
            };
            out.acks.push(Ack::Claimed(pending.key.clone(), Err(Unavailable::NoDatabase)));
            claim.map(|claim| pending.stage = Stage::Abandoned(claim)).is_some()
        });
    }

    pub fn request(&mut self, holdings: &Holdings, out: &mut Outcomes) -> Option<Request> {
        let mut index = 0;
        while let Some(pending) = self.0.get(index) {
            // An abandoned claim is always taken before a later claim for the same character.
            match (&pending.stage, holdings.whereabouts(&pending.key)) {
                (Stage::Claiming(claim, _) | Stage::Abandoned(claim), _) => {
                    return Some(Request::Claim(claim.clone()));
                }
                (Stage::Watching, _) | (_, Whereabouts::InTransit) => index += 1,
                (_, Whereabouts::InPlay) => {
                    out.acks.extend(self.0.remove(index).map(|pending| Ack::AskAgain(pending.key)))
                }
                (_, Whereabouts::NotHeld) => return Some(Request::Read(pending.name.clone())),
            }
        }
        None
    }

    /// After each heartbeat.
    pub fn watch(&mut self, now: Duration, lease: &Lease, out: &mut Outcomes) {
        for pending in self.0.iter_mut().filter(|pending| matches!(pending.stage, Stage::Watching))
        {
            let silent = pending.owner.and_then(|(run, heartbeat)| {
                lease
                    .find(run)
                    .filter(|it| it.heartbeat <= heartbeat && it.card.state != WorldState::Down)
            });
            match silent {
                None => pending.stage = Stage::Reading,
                Some(world) if pending.since + LONG_WAIT <= now => out
                    .events
                    .push(CustodyEvent::Waiting(pending.key.clone(), world.card.name.clone())),
                Some(_) => (),
            }
        }
    }

    pub fn finish_read(
        &mut self,
        name: &NameKey,
        reply: Reply,
        (lease, holdings): (&Lease, &mut Holdings),
        out: &mut Outcomes,
    ) {
        let Some(index) = self.0.iter().position(|pending| pending.key == *name) else { return };
        let (pending, run) = (&mut self.0[index], lease.entry().run);
        let (row, has_look_alike) = match reply {
            Reply::Row(row) => (Some(*row), false),
            other => (None, matches!(other, Reply::Nobody { has_look_alike: true })),
        };
        // A claim of ours was won after it had been given up for lost. Let it go, and read again.
        if let Some(row) =
            row.as_ref().filter(|row| row.owner.as_ref().is_some_and(|it| it.run == run))
        {
            holdings.take_up(name.clone(), row.version.epoch);
            return holdings.release(name.clone());
        }
        let verdict = pending.weigh(row.as_ref(), has_look_alike, lease);
        let from = row.as_ref().map(|row| row.version);
        let fetched = row.and_then(|Row { record, age, ticket, .. }| {
            let is_crossing = matches!(pending.reason, ClaimReason::Crossing(..));
            let handoff = ticket.filter(|_| is_crossing).map(|ticket| ticket.handoff);
            Some(Box::new(Fetched { record: record.ok()??, age: Some(age), handoff }))
        });
        let answer = match verdict {
            Ok(Verdict::Watch(run, heartbeat)) => {
                return (pending.owner, pending.stage) = (Some((run, heartbeat)), Stage::Watching);
            }
            Ok(Verdict::Claim(reach)) => {
                let epoch = holdings.epoch_after(from.map(|it| it.epoch).unwrap_or_default());
                let claim = Claim { run, name: pending.name.clone(), from, epoch, reach };
                return pending.stage = Stage::Claiming(claim, fetched);
            }
            Ok(Verdict::Copy) => Ack::Read(name.clone(), fetched),
            Err(why) => Ack::Claimed(name.clone(), Err(why)),
        };
        self.0.remove(index);
        out.acks.push(answer);
    }

    pub fn finish_claim(
        &mut self,
        claim: Claim,
        reply: Reply,
        holdings: &mut Holdings,
        out: &mut Outcomes,
    ) {
        let (name, is_won) = (claim.name.key(), matches!(reply, Reply::Done));
        let Some(index) = self.0.iter().position(|pending| pending.key == name) else { return };
        if is_won {
            holdings.take_up(name.clone(), claim.epoch);
        }
        match (std::mem::replace(&mut self.0[index].stage, Stage::Reading), reply) {
            (Stage::Claiming(_, fetched), Reply::Done) => {
                out.acks.push(Ack::Claimed(name, Ok(fetched)))
            }
            (Stage::Claiming(..), Reply::Refused(_)) => {
                out.acks.push(Ack::Claimed(name, Err(Unavailable::Full)))
            }
            (Stage::Abandoned(_), _) => holdings.release(name),
            _ => return,
        }
        self.0.remove(index);
    }
}

impl PendingClaim {
    fn weigh(
        &self,
        row: Option<&Row>,
        has_look_alike: bool,
        lease: &Lease,
    ) -> Result<Verdict, Unavailable> {
        let record = row.map(|row| row.record.as_ref().map_err(Clone::clone)).transpose()?;
        let account = record.and_then(Option::as_ref).map(|record| &record.account);
        if let (ClaimReason::Login(proof) | ClaimReason::Crossing(proof, _), Some(account)) =
            (self.reason, account)
        {
            let account = account.clone().after(row.map(|row| row.age).unwrap_or_default());
            if let Some(ban) = account.ban {
                return Err(Unavailable::Banned(ban));
            } else if !account.opens_to(proof) {
                return Err(Unavailable::WrongKey);
            }
        }
        let owner = row.and_then(|row| row.owner.as_ref());
        let live_owner = owner.filter(|world| world.card.state != WorldState::Down);
        let spelling = || account.map_or(&self.name, |account| &account.name).clone();
        let own = &lease.entry().card;
        let reach = match (self.reason, live_owner) {
            (ClaimReason::Crossing(_, digest), _) => {
                let fresh =
                    row.filter(|row| row.age <= CROSSING_TIME).and_then(|row| row.ticket.as_ref());
                let ticket = fresh.filter(|it| it.digest == digest && it.world == own.name);
                ticket.map(|_| Reach::Anyone).ok_or(Unavailable::BadTicket)?
            }
            // A player is sent only to a world that has been heard from since the login.
            (ClaimReason::Login(_), Some(world))
                if self
                    .owner
                    .is_none_or(|(run, seen)| run != world.run || seen >= world.heartbeat) =>
            {
                return Ok(Verdict::Watch(world.run, world.heartbeat));
            }
            (_, Some(world)) => return Err(Unavailable::Elsewhere(spelling(), world.card.clone())),
            (ClaimReason::Login(_), None) if has_look_alike => return Err(Unavailable::LookAlike),
            (ClaimReason::Login(_), None) => Reach::TheLapsed,
            (ClaimReason::Reading, None) => return Ok(Verdict::Copy),
            (ClaimReason::Editing, None) if account.is_none() => return Ok(Verdict::Copy),
            // A world that is cut off plays on, and only the character's own player may undo that.
            (ClaimReason::Editing, None) => owner.map_or(Ok(Reach::Nobody), |world| {
                Err(Unavailable::Elsewhere(spelling(), world.card.clone()))
            })?,
        };
        if own.state == WorldState::Up {
            Ok(Verdict::Claim(reach))
        } else {
            Err(Unavailable::Draining(lease.roomiest()))
        }
    }
}
