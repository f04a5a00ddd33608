//! A world's claims, lease and crossings, as a state machine with no I/O and no clock.
//!
//! The simulation says what it wants and [`tick`](Custody::tick)s. A driver takes one
//! [`request`](Custody::request) at a time to the database, and brings back the
//! [`answer`](Custody::answer). What comes of it is in [`outcomes`](Custody::outcomes).

mod claims;
mod contact;
mod event;
mod holdings;
mod lease;
mod pacts;
mod reservations;

use std::{mem::take, sync::Arc, time::Duration};

use farstep_shared::{
    game::{
        name::{NameKey, PlayerName},
        realm::WorldState,
        secret::Secret,
    },
    teleport::WorldId,
};

use super::database::{Batch, Entry, Reply, Request, Watermark};
use crate::game::{
    play::{
        admin_actions::ActionNumber,
        claim::{ClaimReason, HandoffState},
        gifts::Transfer,
    },
    store::{Record, SaveNumber, StoreError},
};
use claims::Claims;
use contact::Contact;
pub use contact::NoAnswer;
pub use event::{CustodyEvent, Outcomes};
use holdings::Holdings;
pub use lease::BEAT;
use lease::{Lease, Standing};
use reservations::Reservations;

/// How often a world looks for messages, and for the end of its crossings.
const POLL: Duration = Duration::from_millis(100);

/// Each kind of work has a turn, so that none can starve another.
const TURNS: [fn(&mut Custody) -> Option<Request>; 7] = [
    |it| it.holdings.batch(it.now, it.known).map(Request::Save),
    |it| it.reservations.request(it.lease.entry().run),
    |it| it.claims.request(&it.holdings, &mut it.outcomes),
    |it| it.holdings.request_return(),
    |it| it.holdings.request_releases(),
    |it| take(&mut it.check_is_due).then(|| it.holdings.request_check(false))?,
    |it| {
        let here = it.lease.entry().card.name.clone();
        let is_due = take(&mut it.mail_is_due) || !it.messages.is_empty();
        is_due.then(|| Request::Mail { here, messages: take(&mut it.messages) })
    },
];

pub struct Custody {
    pub outcomes: Outcomes,
    /// The time for which the simulation has stepped. A world that is paused renews and watches nothing.
    now: Duration,
    contact: Contact,
    lease: Lease,
    holdings: Holdings,
    claims: Claims,
    reservations: Reservations,
    /// Messages to post. None is retried, since its writer waits only so long for its answer.
    messages: Vec<(WorldId, String)>,
    known: Watermark,
    is_rewound: bool,
    turn: usize,
    next_poll: Duration,
    mail_is_due: bool,
    check_is_due: bool,
    must_check_all: bool,
    is_closing: bool,
}

impl Custody {
    /// The custody of a world that has just joined.
    pub fn new(entry: Entry) -> Self {
        Self {
            outcomes: Outcomes::default(),
            now: Duration::ZERO,
            contact: Contact::default(),
            holdings: Holdings::new(entry.run),
            lease: Lease::new(entry),
            claims: Claims::default(),
            reservations: Reservations::default(),
            messages: Vec::new(),
            known: Watermark::default(),
            is_rewound: false,
            turn: 0,
            next_poll: Duration::ZERO,
            mail_is_due: false,
            check_is_due: false,
            must_check_all: false,
            is_closing: false,
        }
    }

    pub fn entry(&self) -> &Entry {
        self.lease.entry()
    }

    pub fn tick(&mut self, delta: Duration, players: u32) {
        self.now += delta;
        self.lease.set_players(players);
        self.contact.tick(self.now);
        if self.next_poll <= self.now {
            (self.next_poll, self.mail_is_due, self.check_is_due) = (self.now + POLL, true, true);
        }
        let is_cut_off = self.outage().is_some();
        self.holdings.tick(self.now, is_cut_off, &mut self.outcomes);
        if is_cut_off {
            self.claims.give_up(&mut self.outcomes);
            self.reservations.give_up(&mut self.outcomes);
            self.messages.clear();
        }
    }

    /// The latest admin action that this world has read.
    pub fn note_action(&mut self, latest: ActionNumber) {
        self.known.action = latest;
    }

    /// Only one claim of a name may be open at a time.
    pub fn claim(&mut self, name: PlayerName, reason: ClaimReason) {
        self.claims.add(self.now, name, reason);
    }

    pub fn save(&mut self, record: Record) -> SaveNumber {
        self.holdings.save(self.now, record.into())
    }

    /// Saves a gift's giver and its receiver, both or neither.
    pub fn save_transfer(&mut self, transfer: &Transfer, records: [Record; 2]) -> SaveNumber {
        self.holdings.save_transfer(self.now, transfer, records, &mut self.outcomes)
    }

    pub fn forget_transfer(&mut self, transfer: &Transfer) {
        self.holdings.forget_transfer(transfer);
    }

    pub fn release(&mut self, name: NameKey) {
        self.holdings.release(name);
    }

    /// It is answered with [`CustodyEvent::Reservation`].
    pub fn reserve(&mut self, name: NameKey, world: WorldId, lifetime: Duration) {
        self.reservations.reserve(self.now, self.lease.entry(), name, world, lifetime);
    }

    pub fn unreserve(&mut self, name: NameKey) {
        self.reservations.unreserve(name);
    }

    /// Saves a character for the last time, with a ticket to another world. It ends with
    /// [`CustodyEvent::Crossed`], or with the character being turned back or fenced.
    pub fn hand_over(
        &mut self,
        record: Record,
        handoff: HandoffState,
        to: WorldId,
        ticket: Secret,
    ) {
        self.holdings.hand_over(self.now, record, handoff, to, ticket);
    }

    /// Gives up a crossing before its time.
    pub fn turn_back(&mut self, name: &NameKey) {
        self.holdings.turn_back(name);
    }

    pub fn post(&mut self, to: WorldId, message: String) {
        self.messages.push((to, message));
    }

    /// From now on it claims nobody, and no world sends anybody here.
    pub fn drain(&mut self) {
        self.lease.set_state(WorldState::Draining);
    }

    /// Releases every character, and then marks the world as down.
    pub fn close(&mut self) {
        if !std::mem::replace(&mut self.is_closing, true) {
            self.drain();
            self.claims.give_up(&mut self.outcomes);
            self.contact.retry_at_once();
        }
    }

    /// This and the next two count only what has been asked for since the last tick.
    pub fn awaits_a_reservation(&self) -> bool {
        self.reservations.is_asking_since(self.now)
    }

    pub fn awaits_a_ticket(&self) -> bool {
        self.holdings.is_issuing_since(self.now)
    }

    pub fn awaits_a_claim(&self) -> bool {
        self.claims.has_ticket_since(self.now)
    }

    pub fn is_untroubled(&self) -> bool {
        self.contact.trouble().is_none()
    }

    /// Why the database is taken to be away, if it is.
    pub fn outage(&self) -> Option<&StoreError> {
        self.contact.outage(self.now)
    }

    /// What stands in the way of saves that are still unwritten, if any are.
    pub fn unsaved(&self) -> Option<StoreError> {
        let cause = self.contact.trouble().cloned();
        (!self.holdings.writes().is_all_written()).then(|| cause.unwrap_or(StoreError::Backlogged))
    }

    /// The saves that are still unwritten, for a later run to hand in. It is for a world that has closed.
    pub fn leftovers(&mut self) -> Option<Batch> {
        self.holdings.release_all();
        self.holdings.batch(self.now, self.known)
    }

    pub fn is_rewound(&self) -> bool {
        self.is_rewound
    }

    pub fn unwritten(&self) -> Vec<Arc<Record>> {
        self.holdings.writes().unwritten()
    }

    pub fn lag(&self) -> Duration {
        self.holdings.writes().lag(self.now)
    }

    /// The next request for the database. `None` while another is unanswered.
    pub fn request(&mut self) -> Option<Request> {
        (self.contact.may_ask(self.now) && !self.is_rewound).then_some(())?;
        if self.is_closing {
            self.holdings.release_all();
            if self.holdings.is_empty() {
                self.lease.set_state(WorldState::Down);
            }
        }
        let request = (self.lease.request(self.now, self.known))
            .or_else(|| {
                take(&mut self.must_check_all).then(|| self.holdings.request_check(true))?
            })
            .or_else(|| {
                (0..TURNS.len()).find_map(|_| {
                    self.turn = (self.turn + 1) % TURNS.len();
                    TURNS[self.turn](self)
                })
            })?;
        self.contact.ask(self.now);
        Some(request)
    }

    pub fn answer(&mut self, request: Request, reply: Result<Reply, StoreError>) {
        match reply {
            Ok(reply) => {
                let is_write = matches!(request, Request::Save(_));
                self.hear(request, reply);
                self.contact.succeed(is_write || self.holdings.writes().is_all_written());
            }
            Err(cause) => {
                self.outcomes.events.push(CustodyEvent::Failed(cause.clone()));
                self.contact.fail(self.now, cause);
                self.lease.fail();
                self.must_check_all = true;
            }
        }
    }

    fn hear(&mut self, request: Request, reply: Reply) {
        let Self { now, lease, holdings, claims, outcomes: out, .. } = self;
        match (request, reply) {
            (_, Reply::Rewound) => {
                self.is_rewound = true;
                out.events.push(CustodyEvent::Rewound);
            }
            (Request::Beat { heartbeat, .. }, Reply::Worlds(worlds)) => {
                self.known.heartbeat = heartbeat;
                let standing = lease.hear(*now, worlds);
                self.must_check_all |= standing != Standing::Kept;
                claims.watch(*now, lease, out);
                out.events.push(CustodyEvent::Worlds(lease.worlds().collect()));
                out.events.extend((standing == Standing::Ousted).then_some(CustodyEvent::Ousted));
            }
            (Request::Read(name), reply) => {
                claims.finish_read(&name.key(), reply, (lease, holdings), out)
            }
            (Request::Claim(claim), reply) if holdings.is_return(&claim) => match reply {
                Reply::Done => holdings.finish_return(*now, claim, out),
                _ => holdings.lose(claim.name.key(), out),
            },
            (Request::Claim(claim), reply) => claims.finish_claim(claim, reply, holdings, out),
            (Request::Save(Batch { number, saves, .. }), Reply::Lost(lost)) => {
                self.known.save = number;
                holdings.finish_batch(number, saves, lost, out);
            }
            (Request::Verify { .. }, Reply::Lost(lost)) => {
                lost.into_iter().for_each(|name| holdings.lose(name, out))
            }
            (Request::Release { holds, .. }, _) => holdings.finish_releases(holds, out),
            (Request::Reserve(reservation), Reply::Refused(why)) => {
                self.reservations.finish(reservation, Err(why), out)
            }
            (Request::Reserve(reservation), _) => {
                self.reservations.finish(reservation, Ok(()), out)
            }
            (_, Reply::Messages(messages)) => {
                out.events.extend(messages.into_iter().map(CustodyEvent::WorldMessage))
            }
            _ => (),
        }
    }
}
