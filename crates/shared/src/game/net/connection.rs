//! The simulation's end of a connection. Nothing here waits for the network.

use std::sync::{
    Arc, LazyLock,
    atomic::{
        AtomicUsize,
        Ordering::{Acquire, Release},
    },
};

use bevy::prelude::*;
use bytes::Bytes;
use serde::Serialize;
use tokio::sync::{Semaphore, mpsc, oneshot, watch};

#[cfg(target_family = "wasm")]
use super::browser_session::Session;
#[cfg(not(target_family = "wasm"))]
use super::session::Session;
use super::{
    ending::{Breach, Ending},
    send_queue::{Batch, SendQueue},
    wire::{self, Challenge, Parcel},
};
use crate::game::secret::{Binding, Digest};

/// How long a farewell is given: enough to send a lost one again.
#[cfg(not(target_family = "wasm"))]
pub(super) const CLOSING_TIME: std::time::Duration = std::time::Duration::from_secs(1);

/// What may wait to be sent, beyond the transport's own buffer. It is about a minute of play.
const LONGEST_BACKLOG: usize = 256 << 10;

/// Each farewell on its way holds a receiver of this.
static FAREWELLS: LazyLock<watch::Sender<()>> = LazyLock::new(default);

/// Gives those who have been hung up on a moment to hear why. Call it before the process ends.
#[cfg(not(target_family = "wasm"))]
pub fn await_farewells() {
    if !FAREWELLS.is_closed() {
        let heard = async { tokio::time::timeout(2 * CLOSING_TIME, FAREWELLS.closed()).await };
        _ = super::quic::runtime().block_on(heard);
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Transport {
    WebTransport,
    WebSocket,
}

/// What a connection's handshake has settled.
pub struct ConnectionInfo {
    pub transport: Transport,
    /// Whether the client is a page in a browser.
    pub is_page: bool,
    /// On a client, the fingerprint of the server's key.
    pub server_key: Option<Digest>,
    /// Bytes that both ends know, and that no other connection has.
    pub(super) nonce: [u8; 32],
    pub(super) session: Option<Session>,
}

impl ConnectionInfo {
    pub(super) fn challenged(
        transport: Transport,
        Challenge { server_key, nonce }: Challenge,
        session: Option<Session>,
    ) -> Self {
        Self { transport, is_page: true, server_key: Some(server_key), nonce, session }
    }

    #[cfg(not(target_family = "wasm"))]
    pub(super) fn of(opened: &Session) -> Option<Self> {
        let (transport, session) = (Transport::WebTransport, Some(opened.clone()));
        if let Some(challenge) = opened.challenge {
            return Some(Self::challenged(transport, challenge, session));
        }
        let (server_key, nonce) = (opened.server_key(), opened.keying_material()?);
        Some(Self { transport, is_page: false, server_key, nonce, session })
    }

    /// What a login on this connection is bound to.
    pub fn binding(&self, server_key: Digest) -> Binding {
        Binding::new(server_key, self.nonce)
    }
}

/// Dropping it closes the connection with no reason given.
#[derive(Component)]
pub struct Connection {
    info: Option<ConnectionInfo>,
    events: mpsc::UnboundedReceiver<ConnectionEvent>,
    peeked: Option<Parcel>,
    ending: Option<Ending>,
    /// How much of the news has been taken.
    heard: usize,
    batch: Batch,
    shared: Arc<Shared>,
    farewell: Option<oneshot::Sender<Farewell>>,
}

/// What both ends touch.
struct Shared {
    send_queue: SendQueue,
    /// Counts the news, so that a quiet connection costs a step one look at memory.
    told: AtomicUsize,
    /// In bytes that may wait to be received.
    room: Semaphore,
}

/// Its channel keeps room for dozens, so the two that come once are boxed.
enum ConnectionEvent {
    Opened(Box<ConnectionInfo>),
    Message(Parcel),
    Ended(Box<Ending>),
}

pub(super) struct Farewell {
    #[cfg_attr(
        target_family = "wasm",
        expect(dead_code, reason = "no server reads a page's reason")
    )]
    pub words: String,
    _pending: watch::Receiver<()>,
}

/// What holding a message costs, so that empty ones are not free.
fn weight(message: &[u8]) -> usize {
    message.len() + 64
}

impl Connection {
    /// `room` is how many bytes may wait to be received.
    pub(super) fn new(room: usize) -> (Self, Inbox, Outbox, oneshot::Receiver<Farewell>) {
        let shared =
            Arc::new(Shared { send_queue: default(), told: default(), room: Semaphore::new(room) });
        let (events, farewell) = (mpsc::unbounded_channel(), oneshot::channel());
        let connection = Self {
            info: None,
            events: events.1,
            peeked: None,
            ending: None,
            heard: 0,
            batch: default(),
            shared: shared.clone(),
            farewell: Some(farewell.0),
        };
        (connection, Inbox { events: events.0, shared: shared.clone() }, Outbox(shared), farewell.1)
    }

    /// Present once [`receive`](Self::receive) has learnt that the handshake is done.
    pub fn info(&self) -> Option<&ConnectionInfo> {
        self.info.as_ref()
    }

    /// What a client binds its login to.
    pub fn binding(&self) -> Option<Binding> {
        let info = self.info()?;
        Some(info.binding(info.server_key?))
    }

    /// What content is fetched through. Outside a browser, a WebSocket has none.
    pub fn session(&self) -> Option<&Session> {
        self.info()?.session.as_ref()
    }

    /// Hands over each message that has come, with its channel, and then the ending if there is one.
    pub fn receive(&mut self, mut hear: impl FnMut(usize, Bytes)) -> Result<(), Ending> {
        let mut freed = 0;
        while self.has_message()?
            && let Some((channel, message)) = self.peeked.take()
        {
            freed += weight(&message);
            hear(channel, message);
        }
        // Only now, or a fast sender could keep the loop above going.
        self.shared.room.add_permits(freed);
        if self.backlog() > LONGEST_BACKLOG { Err(Breach::NotReading.into()) } else { Ok(()) }
    }

    /// The next message, which it leaves there.
    pub fn peek(&mut self) -> Result<Option<Parcel>, Ending> {
        self.has_message().map(|_| self.peeked.clone())
    }

    /// Drops the message that [`peek`](Self::peek) has shown.
    pub fn skip(&mut self) {
        self.shared.room.add_permits(self.peeked.take().map_or(0, |(_, message)| weight(&message)));
    }

    fn has_message(&mut self) -> Result<bool, Ending> {
        while self.peeked.is_none()
            && self.ending.is_none()
            && self.heard != self.shared.told.load(Acquire)
            && let Ok(events) = self.events.try_recv()
        {
            self.heard = self.heard.wrapping_add(1);
            match events {
                ConnectionEvent::Opened(info) => self.info = Some(*info),
                ConnectionEvent::Message(parcel) => self.peeked = Some(parcel),
                ConnectionEvent::Ended(ending) => self.ending = Some(*ending),
            }
        }
        self.ending.clone().map_or(Ok(self.peeked.is_some()), Err)
    }

    /// It leaves at the next [`flush`](Self::flush).
    pub fn send(&mut self, channel: usize, message: &[u8]) {
        self.batch.push(channel, message);
    }

    /// Hands the network a step's messages at once, so that they share a packet.
    pub fn flush(&mut self) {
        self.shared.send_queue.put(&mut self.batch);
    }

    /// The bytes that the transport has not yet had room for.
    pub fn backlog(&self) -> usize {
        self.shared.send_queue.backlog()
    }

    /// Closes the connection, and tells the other end why.
    pub fn hang_up(&mut self, words: String) {
        if let Some(farewell) = self.farewell.take() {
            _ = farewell.send(Farewell { words, _pending: FAREWELLS.subscribe() });
        }
    }
}

/// The network's side of what a connection receives.
#[derive(Clone)]
pub(super) struct Inbox {
    events: mpsc::UnboundedSender<ConnectionEvent>,
    shared: Arc<Shared>,
}

impl Inbox {
    pub fn open(&self, info: ConnectionInfo) {
        self.tell(ConnectionEvent::Opened(info.into()));
    }

    /// Waits for room, and so makes the transport hold the sender back.
    pub async fn deliver(&self, parcel: Parcel) {
        let weight = weight(&parcel.1).try_into().unwrap_or(u32::MAX);
        if let Ok(room) = self.shared.room.acquire_many(weight).await {
            room.forget();
            self.tell(ConnectionEvent::Message(parcel));
        }
    }

    pub async fn deliver_bundle(&self, mut bundle: &[u8], largest: usize) -> Result<(), Breach> {
        while !bundle.is_empty() {
            self.deliver(wire::take_from_bundle(&mut bundle, largest)?).await;
        }
        Ok(())
    }

    pub fn end(&self, ending: Ending) {
        self.tell(ConnectionEvent::Ended(ending.into()));
    }

    fn tell(&self, events: ConnectionEvent) {
        _ = self.events.send(events);
        self.shared.told.fetch_add(1, Release);
    }
}

/// The network's side of what a connection sends.
pub(super) struct Outbox(Arc<Shared>);

impl Outbox {
    pub fn send_queue(&self) -> &SendQueue {
        &self.0.send_queue
    }
}
