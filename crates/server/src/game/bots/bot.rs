//! One bot's side of the protocol.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_replicon::{bytes::Bytes, postcard_utils};
use farstep_shared::{
    game::{
        STEP,
        address::ServerAddress,
        character::Identity,
        copies::CopyNews,
        name::PlayerName,
        party::PartyView,
        protocol::{
            Credentials, HEARTBEAT_INTERVAL, Heartbeat, Notice, ServerMessage,
            orders::{Order, Social},
            snapshot::Changes,
        },
        realm::{Outlook, WorldCard},
        routes::{self, LEAD},
        secret::{Binding, Secret},
        sheet::Sheet,
    },
    teleport::{
        Attempt, Journey, JumpCount, MoveTrigger, OfferKind, OrderStamp, Phase, RouteId, Sequence,
        Space, TeleportRequest, WorldId,
        protocol::{Handshake, Report, TeleportClientMessage, TeleportOutcome},
    },
};
use serde::de::DeserializeOwned;

use super::{
    itinerary::{BotAction, Itinerary},
    playbook::Playbook,
    quarry::Quarry,
    tally::Tally,
};

/// Long enough for a visitor to come, or for a led trip to leave.
const PATIENCE: Duration = Duration::from_secs(8);

pub struct Bot {
    pub name: PlayerName,
    pub(super) playbook: Arc<Playbook>,
    pub(super) credentials: Credentials,
    /// That of the connection on which it has logged in.
    binding: Option<Binding>,
    pub(super) itinerary: Itinerary,
    pub(super) quarry: Quarry,
    /// The latest other player to have come into sight.
    acquaintance: Option<PlayerName>,
    /// The player whom it has last asked to visit.
    pub(super) visited: Option<PlayerName>,
    /// The player whom it has invited, until they join.
    pub(super) invited: Option<PlayerName>,
    pub(super) party: Option<PartyView>,
    pub(super) outbox: Vec<(usize, Bytes)>,
    pub(super) now: Duration,
    next_heartbeat: Duration,
    pub(super) sheet: Option<Sheet>,
    sequence: Sequence,
    jumps: JumpCount,
    /// The latest request, until the server has answered it.
    pub(super) asked: Option<Sequence>,
    asked_at: Duration,
    pub(super) journey: Option<Journey>,
    /// The journey whose destination has its creatures.
    pub(super) populated: Option<Attempt>,
    /// The journey whose destination has its creatures in the world that the bot looks into.
    pub(super) populated_abroad: Option<Attempt>,
    /// When the other world last showed it a view, unless it has refused one since.
    pub(super) glimpsed_at: Option<Duration>,
    /// When the view of a real client would have been black.
    black_at: Option<Duration>,
    handshake: Handshake,
    pub(super) world: Option<WorldId>,
    pub(super) worlds: Vec<WorldCard>,
    /// From when it comes until one of the two worlds says welcome.
    pub(super) ticket: Option<Secret>,
    pub(super) outlook: Option<Outlook>,
    /// Where its login has been sent on to.
    pub(super) sent_to: Option<ServerAddress>,
}

impl Bot {
    /// It says nothing until it is told to [`log_in`](Self::log_in).
    pub fn new(playbook: Arc<Playbook>, name: PlayerName, key: Secret, seed: u64) -> Self {
        let content = playbook.content.edition.digest;
        let credentials = Credentials::new(playbook.protocol, content, name.to_string(), key);
        Self {
            name,
            itinerary: Itinerary::new(
                &playbook.content.catalogue.origins.start,
                playbook.fights,
                seed,
            ),
            quarry: default(),
            acquaintance: None,
            visited: None,
            invited: None,
            party: None,
            outbox: Vec::new(),
            credentials,
            binding: None,
            playbook,
            now: default(),
            next_heartbeat: default(),
            sheet: None,
            sequence: default(),
            jumps: default(),
            asked: None,
            asked_at: default(),
            journey: None,
            populated: None,
            populated_abroad: None,
            glimpsed_at: None,
            black_at: None,
            handshake: default(),
            world: None,
            worlds: Vec::new(),
            ticket: None,
            outlook: None,
            sent_to: None,
        }
    }

    /// On the connection with this binding. It does nothing if the bot has asked already.
    pub fn log_in(&mut self, binding: impl FnOnce() -> Option<Binding>) {
        if self.binding.is_none() {
            self.binding = binding();
            self.send_login();
        }
    }

    fn send_login(&mut self) {
        let login = self.binding.map(|binding| self.credentials.login(binding));
        self.outbox.extend(login.map(|login| self.playbook.login.wrap(&login)));
    }

    pub fn has_joined(&self) -> bool {
        self.sheet.is_some()
    }

    pub fn sheet(&self) -> Option<&Sheet> {
        self.sheet.as_ref()
    }

    pub fn world(&self) -> Option<&WorldId> {
        self.world.as_ref()
    }

    /// As of its latest landing.
    pub fn space(&self) -> &Space {
        self.itinerary.space()
    }

    /// Whether it is in the world with no teleport under way or asked for.
    pub fn is_idle(&self) -> bool {
        self.has_joined() && self.journey.is_none() && self.asked.is_none()
    }

    /// Starts afresh with the same character, for a new connection.
    pub fn log_in_again(&mut self) {
        let key = self.credentials.key.clone();
        let again = Self::new(self.playbook.clone(), self.name.clone(), key, 0);
        let old = std::mem::replace(self, again);
        self.itinerary = old.itinerary;
    }

    /// Stands still until it is sent home.
    pub fn stay(&mut self) {
        self.itinerary.stay();
    }

    /// From now on it travels only by the gates that lead within its space.
    pub fn confine(&mut self) {
        self.itinerary.confine();
    }

    /// Drops its plans, and goes home after `delay`.
    pub fn go_home_in(&mut self, delay: Duration) {
        self.itinerary.go_home_in(delay);
    }

    /// The messages that it has for the server, each with its channel.
    pub fn take_messages(&mut self) -> impl Iterator<Item = (usize, Bytes)> {
        self.outbox.drain(..)
    }

    pub fn hear(&mut self, channel: usize, bytes: Bytes, tally: &mut Tally) {
        let Playbook { reports, server_messages, changes, .. } = *self.playbook;
        if Some(channel) == reports {
            if let Some(report) = decode(bytes) {
                self.hear_report(report, tally);
            }
        } else if Some(channel) == server_messages {
            match decode(bytes) {
                Some(ServerMessage::Sheet(sheet)) => self.hear_sheet(sheet),
                Some(ServerMessage::OfferMade(offer, lifetime)) if offer.to == self.name => {
                    // It follows no summons. To all else it says Yes, and waits for the one who asked.
                    let (from, yes) = (offer.from, offer.kind != OfferKind::Summon);
                    if yes {
                        self.itinerary.pause(lifetime.min(PATIENCE));
                        self.order(Order::Halt);
                    }
                    self.order(Order::Social(Social::Answer { from, offer: Some(offer.id), yes }));
                }
                Some(ServerMessage::Notice(Notice::GiftGiven(..))) => tally.gifts += 1,
                Some(ServerMessage::Notice(Notice::Copy(CopyNews::Reset(_)))) => tally.resets += 1,
                Some(ServerMessage::Resettable(spaces)) => spaces
                    .into_iter()
                    .for_each(|space| self.order(Order::Social(Social::Reset(space)))),
                Some(ServerMessage::Party(party)) => self.hear_party(party),
                Some(ServerMessage::Worlds(here, all)) => {
                    (self.world, self.worlds) = (Some(here), all)
                }
                Some(ServerMessage::Ticket(.., ticket)) => self.ticket = Some(ticket),
                Some(ServerMessage::Outlook(outlook)) => self.outlook = outlook,
                Some(ServerMessage::Welcome(_)) => self.ticket = None,
                Some(ServerMessage::GoTo(world)) => self.sent_to = Some(world.address),
                // It plays by the content that it was given, and fetches nothing.
                Some(ServerMessage::FetchFirst(digest)) => {
                    self.credentials.content = digest;
                    self.send_login();
                }
                _ => (),
            }
        } else if Some(channel) == changes
            && let Some(changes) = decode(bytes)
        {
            self.hear_changes(changes);
        }
    }

    fn hear_changes(&mut self, changes: Changes) {
        self.populated = changes.populated.or(self.populated);
        changes.left.into_iter().for_each(|id| self.quarry.lose(id));
        for (identity, entity_snapshot) in changes.entered.iter() {
            match identity {
                Identity::Monster(_, serial) => self.quarry.meet(serial, &entity_snapshot),
                Identity::Player(name) if name != self.name => self.acquaintance = Some(name),
                _ => (),
            }
        }
        changes.changed.iter().for_each(|entity_snapshot| self.quarry.update(&entity_snapshot));
    }

    /// It takes its companion out as soon as it has joined.
    fn hear_sheet(&mut self, sheet: Sheet) {
        let items = &self.playbook.content.catalogue.items;
        let pet = sheet.items.keys().find(|id| items.get(*id).is_some_and(|it| it.model.is_some()));
        if let Some(pet) = pet.filter(|_| !self.has_joined()) {
            self.order(Order::Equip(pet.clone()));
        }
        self.sheet = Some(sheet);
    }

    fn hear_report(&mut self, report: Report, tally: &mut Tally) {
        self.asked.take_if(|request| report.answered >= *request);
        // The first report tells of no move that this connection has seen.
        if report.routes.is_some() && self.journey.is_none() {
            self.jumps = report.jumps;
        }
        for outcome in report.outcomes {
            match outcome {
                TeleportOutcome::Started(_) => self.itinerary.halt(),
                TeleportOutcome::Refused(route, _) => tally.count(route, "refused"),
                TeleportOutcome::Cancelled(route, ..) => tally.count(route, "cancelled"),
                TeleportOutcome::MovedInView(route, _) => tally.count(route, "arrived"),
                TeleportOutcome::DryRun(..) => (),
            }
        }
        if std::mem::replace(&mut self.jumps, report.jumps) != report.jumps
            && let Some(landed) = report.landed
        {
            self.itinerary.land(landed.target());
            tally.count(landed.route().id.clone(), "arrived");
            if landed.route().id == RouteId::VISIT {
                self.befriend_host();
            }
        }
        if report.journey.as_ref().map(Journey::attempt)
            != self.journey.as_ref().map(Journey::attempt)
        {
            self.black_at = None;
        }
        self.journey = report.journey;
    }

    /// Lets time pass. Call it about once a step.
    pub fn play(&mut self, delta: Duration, tally: &mut Tally) {
        self.now += delta;
        if !self.has_joined() {
            return;
        }
        if self.now >= self.next_heartbeat {
            self.next_heartbeat = self.now + HEARTBEAT_INTERVAL;
            self.outbox.push(self.playbook.heartbeat.wrap(&Heartbeat));
        }
        self.itinerary.wait(delta);
        if self.journey.is_some() {
            self.travel(delta, tally);
        } else if self.asked.is_none() {
            (0..delta.div_duration_f32(STEP).round().max(1.0) as u32)
                .for_each(|_| self.roam(tally));
        }
    }

    fn roam(&mut self, tally: &mut Tally) {
        let Some(sheet) = self.sheet.as_ref().filter(|_| self.asked.is_none()) else { return };
        match self.itinerary.step(&self.playbook.content, sheet) {
            Some(BotAction::Walk(path)) => self.order(Order::Walk(path)),
            Some(BotAction::Attack(here)) => {
                if let Some(serial) = self.quarry.nearest(here) {
                    tally.attacks += 1;
                    self.order(Order::Attack(serial));
                }
            }
            Some(BotAction::Teleport(TeleportRequest::Spell(spell))) if self.has_company() => {
                self.ask(routes::lead(&spell))
            }
            Some(BotAction::Teleport(request)) => self.ask(request),
            Some(BotAction::Mark(name)) => self.order(Order::Mark(name)),
            Some(BotAction::Visit) => match self.acquaintance.clone() {
                Some(host) => {
                    self.visited = Some(host.clone());
                    self.order(Order::Social(Social::Offer(host, OfferKind::Visit)))
                }
                None => self.ask(TeleportRequest::Home),
            },
            None => (),
        }
    }

    pub(super) fn order(&mut self, order: Order) {
        self.sequence = self.sequence.next();
        let stamp = OrderStamp { sequence: self.sequence, jumps: self.jumps };
        self.outbox
            .push(self.playbook.client_messages.wrap(&TeleportClientMessage::order(stamp, &order)));
    }

    pub fn ask(&mut self, request: TeleportRequest) {
        self.sequence = self.sequence.next();
        (self.asked, self.asked_at) = (Some(self.sequence), self.now);
        self.outbox.push(
            self.playbook
                .client_messages
                .wrap(&TeleportClientMessage::Request(self.sequence, request)),
        );
    }

    /// Signals when a client would whose cells take no time.
    fn travel(&mut self, delta: Duration, tally: &mut Tally) {
        let Some(journey) = &mut self.journey else { return };
        journey.tick(delta);
        let (attempt, phase, route) = (journey.attempt(), journey.phase(), journey.route());
        if phase == Phase::Arriving || journey.wants_cover() {
            self.black_at.get_or_insert(self.now + route.fade_out);
        }
        let black_for = self.black_at.and_then(|at| self.now.checked_sub(at));
        let is_warm =
            self.populated == Some(attempt) || journey.world_ahead(self.world.as_ref()).is_some();
        let Some(black_for) = black_for.filter(|_| is_warm) else { return };
        let Some(message) = self.handshake.poll(journey, black_for, true) else { return };
        if phase == Phase::Arriving
            && journey.request().is_some()
            // A visit is timed from the other's Yes, which this bot's clock does not know.
            && route.id != RouteId::VISIT
            // Nor does it know when another's cast began.
            && !(route.id == LEAD && route.cast.is_zero())
            && route.trigger == MoveTrigger::Clock
        {
            let due = self.asked_at + route.cast + route.flight;
            tally.reveal_delays.push(self.now.saturating_sub(due));
        }
        self.outbox.push(self.playbook.client_messages.wrap(&message));
    }
}

pub(super) fn decode<T: DeserializeOwned>(mut bytes: Bytes) -> Option<T> {
    postcard_utils::from_buf(&mut bytes).ok()
}
