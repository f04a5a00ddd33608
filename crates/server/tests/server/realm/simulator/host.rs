//! One world: the real state machine, under a game that only counts.

use std::{collections::BTreeMap, mem::take, time::Duration};

use farstep_server::game::{
    play::{
        account::Proof,
        claim::{ClaimReason, HandoffState, Unavailable},
    },
    realm::{
        custody::{Custody, CustodyEvent},
        database::RunId,
    },
    store::{Ack, Fetched, SaveNumber},
};
use farstep_shared::{
    game::{STEP, secret::Secret},
    teleport::{Obstacle, WorldId},
};
use fastrand::Rng;

use super::fact::*;
use crate::counts::Counts;

const SEAT_LIFE: Duration = Duration::from_secs(7);

pub struct Host {
    pub run: RunId,
    pub custody: Custody,
    pub characters: [Option<Character>; PLAYERS],
    asked: [Option<Purpose>; PLAYERS],
    saves: BTreeMap<SaveNumber, State>,
}

pub struct Character {
    pub state: State,
    trip: Trip,
}

enum Trip {
    None,
    Seating(WorldId),
    Paid(WorldId),
}

/// What a step shares with the rest of the run.
pub struct Surroundings<'a> {
    pub rng: &'a mut Rng,
    pub facts: &'a mut Vec<Fact>,
    pub counts: &'a mut Counts,
    /// What the players' clients have been told.
    pub words: &'a mut Vec<Word>,
    pub crossings: &'a mut CrossingId,
}

pub enum Word {
    Ticket(usize, Secret),
    TicketRefused(usize),
    GoTo(usize, WorldId),
}

impl Host {
    pub fn new(custody: Custody) -> Self {
        let (characters, asked, saves) = Default::default();
        Self { run: custody.entry().run, custody, characters, asked, saves }
    }

    /// It does nothing about a character that is here, or is being fetched.
    pub fn ask(&mut self, who: usize, purpose: Purpose, facts: &mut Vec<Fact>) {
        if self.characters[who].is_none() && self.asked[who].is_none() {
            let (name, _, proof) = &NAMES[who];
            let reason = match purpose {
                Purpose::Login => ClaimReason::Login(*proof),
                Purpose::WrongKey => ClaimReason::Login(Proof::of(&Secret::from_code("wrong"))),
                Purpose::Reading => ClaimReason::Reading,
                Purpose::Editing => ClaimReason::Editing,
                Purpose::Crossing(ticket) => ClaimReason::Crossing(*proof, ticket),
            };
            self.asked[who] = Some(purpose);
            self.custody.claim(name.clone(), reason);
            facts.push(Fact::Asked(self.run, who, purpose));
        }
    }

    pub fn step(&mut self, around: &mut Surroundings, is_lively: bool) {
        take(&mut self.custody.outcomes.acks)
            .into_iter()
            .for_each(|ack| self.hear_ack(ack, around));
        self.custody.tick(STEP, self.characters.iter().flatten().count() as u32);
        take(&mut self.custody.outcomes.events)
            .into_iter()
            .for_each(|event| self.hear_event(event, around));
        (0..PLAYERS).for_each(|who| self.play(who, around, is_lively));
    }

    pub fn log_out(&mut self, who: usize) {
        if self.characters[who].take().is_some() {
            self.custody.unreserve(NAMES[who].1.clone());
            self.custody.release(NAMES[who].1.clone());
        }
    }

    fn hear_ack(&mut self, ack: Ack, around: &mut Surroundings) {
        match ack {
            Ack::Claimed(name, answer) => {
                let who = index_of(&name);
                let purpose = self.answer(who, around);
                match answer {
                    Ok(fetched) => {
                        self.enter(who, fetched, true, around);
                        if purpose == Purpose::Editing {
                            self.log_out(who);
                        }
                    }
                    Err(Unavailable::Elsewhere(_, to) | Unavailable::Draining(Some(to)))
                        if purpose == Purpose::Login =>
                    {
                        around.words.push(Word::GoTo(who, to.name))
                    }
                    Err(_) if matches!(purpose, Purpose::Crossing(_)) => {
                        around.counts.note("bad tickets");
                        around.words.push(Word::TicketRefused(who));
                    }
                    Err(_) => (),
                }
            }
            Ack::Read(name, _) | Ack::AskAgain(name) => _ = self.answer(index_of(&name), around),
            Ack::Saved(name, number) => around
                .facts
                .extend(self.saves.remove(&number).map(|it| Fact::Saved(index_of(&name), it))),
            Ack::Released(_) | Ack::Undone(_) => (),
            Ack::TurnedBack(fetched, _) => {
                let name = fetched.record.account.name.key();
                around.counts.note("turned back");
                self.enter(index_of(&name), Some(fetched), false, around);
                self.custody.unreserve(name);
            }
            Ack::Fenced(name) => {
                around.counts.note("fenced");
                around.facts.push(Fact::Fenced(self.run, index_of(&name)));
                self.log_out(index_of(&name));
            }
        }
    }

    fn answer(&mut self, who: usize, around: &mut Surroundings) -> Purpose {
        around.facts.push(Fact::Answered(self.run, who));
        self.asked[who].take().expect("only what was asked is answered")
    }

    fn enter(
        &mut self,
        who: usize,
        fetched: Option<Box<Fetched>>,
        by_claim: bool,
        around: &mut Surroundings,
    ) {
        let state = fetched.as_ref().map(|it| State::of(&it.record)).unwrap_or_default();
        let crossing = fetched.and_then(|it| it.handoff).map(|handoff| handoff.0.parse().unwrap());
        around.facts.push(Fact::Entered { run: self.run, who, state, crossing, by_claim });
        let twin = self.characters[who].replace(Character { state, trip: Trip::None });
        assert!(twin.is_none(), "a character entered a world that it was in");
        self.change(who, 0);
    }

    fn hear_event(&mut self, event: CustodyEvent, around: &mut Surroundings) {
        match event {
            CustodyEvent::Reservation(name, answer) => {
                let who = index_of(&name);
                let Some(Character { trip, .. }) = &mut self.characters[who] else { return };
                match (std::mem::replace(trip, Trip::None), answer) {
                    (Trip::Seating(to), Ok(())) => {
                        around.facts.push(Fact::Seated(self.run, who, to.clone()));
                        *trip = Trip::Paid(to);
                        self.change(who, 1);
                    }
                    (_, why) => {
                        around.counts.note(if why == Err(Obstacle::Full) {
                            "full"
                        } else {
                            "unavailable"
                        });
                        self.custody.unreserve(name);
                    }
                }
            }
            CustodyEvent::Ticket(name, ticket) => {
                around.facts.push(Fact::TicketOut(index_of(&name), ticket.digest()));
                around.words.push(Word::Ticket(index_of(&name), ticket));
            }
            CustodyEvent::Crossed(name) => {
                around.counts.note("crossed");
                around.facts.push(Fact::Crossed(self.run, index_of(&name)));
            }
            CustodyEvent::Stuck(_) => around.counts.note("stuck"),
            CustodyEvent::Waiting(..) => around.counts.note("waits"),
            CustodyEvent::Ousted => panic!("nobody takes a running world's name here"),
            CustodyEvent::Rewound
            | CustodyEvent::Worlds(_)
            | CustodyEvent::WorldMessage(_)
            | CustodyEvent::Failed(_) => (),
        }
    }

    fn play(&mut self, who: usize, around: &mut Surroundings, is_lively: bool) {
        let Some(Character { state, trip }) = &mut self.characters[who] else { return };
        match (&*trip, around.rng.u8(..100)) {
            (Trip::Paid(to), 0..70) => {
                *around.crossings += 1;
                let (run, state, id, to) = (self.run, *state, *around.crossings, to.clone());
                let ticket = Secret::from_code(&id.to_string());
                around.counts.note("crossings");
                around.facts.push(Fact::HandedOver {
                    run,
                    who,
                    state,
                    id,
                    ticket: ticket.digest(),
                    to: to.clone(),
                });
                self.custody.hand_over(state.record(who), HandoffState(id.to_string()), to, ticket);
                self.characters[who] = None;
            }
            _ if !is_lively => (),
            (Trip::None, 0..50) => {
                let to = WorldId::from_static(around.rng.choice(WORLDS).unwrap());
                if to != self.custody.entry().card.name {
                    self.custody.reserve(NAMES[who].1.clone(), to.clone(), SEAT_LIFE);
                    *trip = Trip::Seating(to);
                }
            }
            (_, 80..99) => self.change(who, 0),
            (_, 99) => self.log_out(who),
            _ => (),
        }
    }

    fn change(&mut self, who: usize, payment: u32) {
        let Some(Character { state, .. }) = &mut self.characters[who] else { return };
        *state = State { play: state.play + 1, paid: state.paid + payment };
        self.saves.insert(self.custody.save(state.record(who)), *state);
    }
}
