//! A few tasks that move messages between a `Connection` and QUIC.

use std::{future::pending, time::Duration};

use quinn::{RecvStream, SendStream};
use tokio::{
    select,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::{
    bulk,
    connection::{CLOSING_TIME, ConnectionInfo, Farewell, Inbox, Outbox},
    connection_task::{ConnectionTask, Terms},
    copies::Copies,
    ending::{Breach, Ending},
    send_queue::Batch,
    session::Session,
    turns::Turns,
    wire::{self, LONGEST_FAREWELL, Lane, MOST_STREAMS, Ordinal},
};
use crate::game::protocol::SILENCE_LIMIT;

/// Packets are counted over this long, since a stalled network delivers as much at once.
pub(super) const PACKET_WINDOW: Duration = Duration::from_secs(5);
/// `H3_NO_ERROR`.
const CLOSE_CODE: u32 = 0x100;

impl ConnectionTask {
    /// Carries a connection from its handshake to its close.
    pub fn run(
        self,
        connecting: impl Future<Output = Result<quinn::Connection, Ending>>,
    ) -> impl Future<Output = ()> {
        // A task keeps room for the largest of its stages, so those that are brief are boxed.
        self.run_boxed(Box::pin(connecting))
    }

    async fn run_boxed(
        self,
        mut connecting: impl Future<Output = Result<quinn::Connection, Ending>> + Unpin,
    ) {
        let Self { terms, inbox, outbox, mut farewell } = self;
        let quic = select! {
            connected = &mut connecting => match connected {
                Ok(quic) => quic,
                Err(ending) => return inbox.end(ending),
            },
            // No reason can be given until the handshake is done.
            farewell = &mut farewell => {
                if let Ok(farewell) = farewell
                    && let Ok(Ok(quic)) = timeout(CLOSING_TIME, connecting).await
                {
                    Box::pin(close(&quic, None, Some(farewell))).await;
                }
                return;
            }
        };
        drop(connecting);

        // The readers outlive the farewell, since a browser drops a connection whose HTTP/3 streams are stopped.
        let (mut session, mut readers) = (None, JoinSet::new());
        let farewell = select! {
            ending = carry(&quic, &mut session, &mut readers, terms, &inbox, outbox) => {
                let is_breach = matches!(ending, Ending::Breach(_));
                inbox.end(ending);
                if is_breach { farewell.await.ok() } else { None }
            }
            farewell = &mut farewell => farewell.ok(),
        };
        Box::pin(close(&quic, session, farewell)).await;
    }
}

/// A QUIC close carries a reason, but is not sent again if it is lost, and a browser hides it. So the words go on a
/// stream first, and the other end closes when it has read them.
async fn close(quic: &quinn::Connection, session: Option<Session>, farewell: Option<Farewell>) {
    let words = farewell.as_ref().map_or("", |farewell| &farewell.words);
    if let Some(session) = session.as_ref().filter(|_| !words.is_empty()) {
        let say = async {
            session.say_farewell(words).await?;
            Some(quic.closed().await)
        };
        _ = timeout(CLOSING_TIME, say).await;
    }
    quic.close(CLOSE_CODE.into(), words.as_bytes());
}

/// Each part is a task of its own, so that a packet wakes only the one that it concerns. A part that
/// returns `None` has merely finished.
async fn carry(
    quic: &quinn::Connection,
    opened: &mut Option<Session>,
    readers: &mut JoinSet<Option<Ending>>,
    terms: Terms,
    inbox: &Inbox,
    outbox: Outbox,
) -> Ending {
    // QUIC keeps a connection alive even when the request on it never comes, or is never answered.
    let handshake = Box::pin(Session::open_to(quic, terms.pages.as_ref()));
    let patience = if quic.side().is_client() { SILENCE_LIMIT } else { Duration::MAX };
    let session = match timeout(patience, handshake).await.unwrap_or(Err(Ending::Lost)) {
        Ok(session) => &*opened.insert(session),
        Err(ending) => return ending,
    };
    if !session.is_understood {
        return Breach::OlderVersion.into();
    }
    let Some(info) = ConnectionInfo::of(session) else { return Ending::Lost };
    inbox.open(info);

    let (mut parts, turns) = (JoinSet::new(), Turns::default());
    parts.spawn(write(session.clone(), terms.clone(), outbox));
    parts.spawn(read_datagrams(session.clone(), inbox.clone(), turns.clone()));
    if let Some(limit) = terms.packets_per_second {
        parts.spawn(count_packets(quic.clone(), limit));
    }
    if session.is_page() {
        parts.spawn(session.clone().closed_by_page());
    } else if let Some(shared_content) = terms.shared_content {
        parts.spawn(bulk::serve(session.clone(), shared_content));
    }
    let mut streams = 0;
    loop {
        let finished = select! {
            stream = quic.accept_uni() => match stream {
                Ok(_) if streams == MOST_STREAMS - 1 => return Breach::TooManyStreams.into(),
                Ok(stream) => {
                    streams += 1;
                    let (session, inbox) = (session.clone(), inbox.clone());
                    readers.spawn(read_lane(session, stream, terms.largest_message, inbox, turns.clone()));
                    continue;
                }
                Err(closed) => return closed.into(),
            },
            Some(finished) = parts.join_next() => finished,
            Some(finished) = readers.join_next() => finished,
        };
        if let Some(ending) = finished.unwrap_or(Some(Ending::Lost)) {
            return ending;
        }
    }
}

async fn write(session: Session, terms: Terms, outbox: Outbox) -> Option<Ending> {
    let mut batch = Batch::default();
    let mut lanes = Vec::<(usize, SendStream, Ordinal)>::new();
    loop {
        outbox.send_queue().exchange(&mut batch).await;
        let mut copies = Copies::default();
        for (channel, message) in batch.iter() {
            if terms.is_unreliable(channel) {
                // One that cannot be sent is lost, as it might have been anyway.
                _ = session
                    .connection
                    .send_datagram(wire::datagram(session.id, channel, None, message));
            } else {
                let (_, lane, ordinal) = match lanes.iter_mut().find(|(own, ..)| *own == channel) {
                    Some(lane) => lane,
                    None => {
                        let lane = session.open_lane(Lane::Channel(channel)).await?;
                        lanes.push_mut((channel, lane, Ordinal::MIN))
                    }
                };
                lane.write_chunk(wire::frame(message)).await.ok()?;
                copies.offer(channel, *ordinal, message);
                *ordinal = ordinal.saturating_add(1);
            }
            outbox.send_queue().count_sent(message);
        }
        copies.send(&session).await;
    }
}

async fn read_datagrams(session: Session, inbox: Inbox, turns: Turns) -> Option<Ending> {
    loop {
        let datagram = session.connection.read_datagram().await.ok()?;
        match wire::read_datagram(session.id, &datagram) {
            Ok((parcel, ordinal)) => turns.deliver(&inbox, parcel, ordinal).await,
            Err(breach) => return Some(breach.into()),
        }
    }
}

async fn read_lane(
    session: Session,
    mut stream: RecvStream,
    largest: usize,
    inbox: Inbox,
    turns: Turns,
) -> Option<Ending> {
    let channel = match session.read_lane(&mut stream).await {
        Some(Lane::Channel(channel)) => channel,
        Some(Lane::Farewell) => {
            let words = stream.read_to_end(LONGEST_FAREWELL).await.ok()?;
            return Some(Ending::Said(String::from_utf8_lossy(&words).into()));
        }
        // It may be one of HTTP/3's own, which must stay open.
        None => pending().await,
    };
    let mut lane = turns.open(channel, largest).await;
    loop {
        let chunk = stream.read_chunk(usize::MAX, true).await.ok()??;
        if let Err(breach) = lane.deliver(&inbox, &chunk.bytes).await {
            return Some(breach.into());
        }
    }
}

/// Packets that hold no message cost time too. Each that this end sends earns one acknowledgement.
async fn count_packets(quic: quinn::Connection, per_second: u64) -> Option<Ending> {
    let count = || {
        let stats = quic.stats();
        (stats.udp_rx.datagrams, stats.frame_tx.stream + stats.frame_tx.datagram)
    };
    let mut still_due = 0;
    loop {
        let before = count();
        sleep(PACKET_WINDOW).await;
        let after = count();
        let (received, sent) = (after.0 - before.0, after.1 - before.1);
        if received > still_due + sent + per_second * PACKET_WINDOW.as_secs() {
            return Some(Breach::Flooding.into());
        }
        // What was in flight as this window ended is acknowledged in the next.
        still_due = sent.saturating_sub(received.saturating_sub(still_due));
    }
}
