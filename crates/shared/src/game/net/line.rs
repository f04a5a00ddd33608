//! The simulation's end of a connection. Nothing here waits for the network.

use std::{
    sync::{
        Arc, LazyLock,
        atomic::{AtomicUsize, Ordering::Relaxed},
    },
    time::Duration,
};

use bevy::prelude::*;
use bytes::Bytes;
use tokio::{
    sync::{Semaphore, mpsc, oneshot, watch},
    time::timeout,
};

use super::{
    ending::{Breach, Ending},
    quic,
    session::Session,
    wire::Parcel,
};

/// How long a farewell is given: enough to send a lost one again.
pub(super) const CLOSING_TIME: Duration = Duration::from_secs(1);

/// What may wait to be sent, beyond QUIC's own buffer. It is about a minute of play.
const LONGEST_BACKLOG: usize = 256 << 10;

/// Each farewell on its way holds a receiver of this.
static FAREWELLS: LazyLock<watch::Sender<()>> = LazyLock::new(default);

/// Gives those who have been hung up on a moment to hear why. Call it before the process ends.
pub fn await_farewells() {
    if !FAREWELLS.is_closed() {
        _ = quic::runtime().block_on(async { timeout(2 * CLOSING_TIME, FAREWELLS.closed()).await });
    }
}

/// Dropping it closes the connection with no reason given.
#[derive(Component)]
pub struct Line {
    session: Option<Session>,
    news: mpsc::UnboundedReceiver<News>,
    peeked: Option<Parcel>,
    ending: Option<Ending>,
    room: Arc<Semaphore>,
    batch: Vec<Parcel>,
    batches: mpsc::UnboundedSender<Vec<Parcel>>,
    backlog: Arc<AtomicUsize>,
    farewell: Option<oneshot::Sender<Farewell>>,
}

enum News {
    Opened(Session),
    Message(Parcel),
    Ended(Ending),
}

pub(super) struct Farewell {
    pub words: String,
    _pending: watch::Receiver<()>,
}

/// What holding a message costs, so that empty ones are not free.
fn weight(message: &[u8]) -> usize {
    message.len() + 64
}

impl Line {
    /// `room` is how many bytes may wait to be received.
    pub(super) fn new(room: usize) -> (Self, Inbox, Outbox, oneshot::Receiver<Farewell>) {
        let (room, backlog) = (Arc::new(Semaphore::new(room)), Arc::new(AtomicUsize::new(0)));
        let (news, batches, farewell) =
            (mpsc::unbounded_channel(), mpsc::unbounded_channel(), oneshot::channel());
        let line = Self {
            session: None,
            news: news.1,
            peeked: None,
            ending: None,
            room: room.clone(),
            batch: Vec::new(),
            batches: batches.0,
            backlog: backlog.clone(),
            farewell: Some(farewell.0),
        };
        (line, Inbox { news: news.0, room }, Outbox { batches: batches.1, backlog }, farewell.1)
    }

    /// Present once [`receive`](Self::receive) has learnt that the handshake is done.
    pub fn session(&self) -> Option<&Session> {
        self.session.as_ref()
    }

    /// Hands over each message that has come, with its channel, and then the ending if there is one.
    pub fn receive(&mut self, mut hear: impl FnMut(usize, Bytes)) -> Result<(), Ending> {
        let mut freed = 0;
        while self.peek()?
            && let Some((channel, message)) = self.peeked.take()
        {
            freed += weight(&message);
            hear(channel, message);
        }
        // Only now, or a fast sender could keep the loop above going.
        self.room.add_permits(freed);
        if self.backlog() > LONGEST_BACKLOG { Err(Breach::NotReading.into()) } else { Ok(()) }
    }

    /// Whether a message waits, which it leaves there.
    pub fn peek(&mut self) -> Result<bool, Ending> {
        while self.peeked.is_none()
            && self.ending.is_none()
            && let Ok(news) = self.news.try_recv()
        {
            match news {
                News::Opened(session) => self.session = Some(session),
                News::Message(parcel) => self.peeked = Some(parcel),
                News::Ended(ending) => self.ending = Some(ending),
            }
        }
        self.ending.clone().map_or(Ok(self.peeked.is_some()), Err)
    }

    /// It leaves at the next [`flush`](Self::flush).
    pub fn send(&mut self, channel: usize, message: Bytes) {
        self.batch.push((channel, message));
    }

    /// Hands the network a step's messages at once, so that they share a packet.
    pub fn flush(&mut self) {
        if !self.batch.is_empty() {
            let total = self.batch.iter().map(|(_, message)| weight(message)).sum();
            self.backlog.fetch_add(total, Relaxed);
            // If the carrier is gone, `receive` says so.
            _ = self.batches.send(std::mem::take(&mut self.batch));
        }
    }

    /// The bytes that QUIC has not yet had room for.
    pub fn backlog(&self) -> usize {
        self.backlog.load(Relaxed)
    }

    /// Closes the connection, and tells the other end why.
    pub fn hang_up(&mut self, words: String) {
        if let Some(farewell) = self.farewell.take() {
            _ = farewell.send(Farewell { words, _pending: FAREWELLS.subscribe() });
        }
    }
}

/// The network's side of what a line receives.
#[derive(Clone)]
pub(super) struct Inbox {
    news: mpsc::UnboundedSender<News>,
    room: Arc<Semaphore>,
}

impl Inbox {
    pub fn open(&self, session: Session) {
        _ = self.news.send(News::Opened(session));
    }

    /// Waits for room, and so makes QUIC hold the sender back.
    pub async fn deliver(&self, parcel: Parcel) {
        let weight = weight(&parcel.1).try_into().unwrap_or(u32::MAX);
        if let Ok(room) = self.room.acquire_many(weight).await {
            room.forget();
            _ = self.news.send(News::Message(parcel));
        }
    }

    pub fn end(&self, ending: Ending) {
        _ = self.news.send(News::Ended(ending));
    }
}

/// The network's side of what a line sends.
pub(super) struct Outbox {
    batches: mpsc::UnboundedReceiver<Vec<Parcel>>,
    backlog: Arc<AtomicUsize>,
}

impl Outbox {
    pub async fn next(&mut self) -> Option<Vec<Parcel>> {
        self.batches.recv().await
    }

    pub fn count_sent(&self, message: &[u8]) {
        self.backlog.fetch_sub(weight(message), Relaxed);
    }
}
