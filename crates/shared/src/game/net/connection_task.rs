//! The network's end of a connection: a few tasks that move messages between a [`Connection`] and QUIC.

use std::{future::pending, pin::pin, sync::Arc, time::Duration};

use bevy_replicon::prelude::{Channel, RepliconChannels};
use quinn::{RecvStream, SendStream};
use tokio::{
    select,
    sync::oneshot,
    task::JoinSet,
    time::{sleep, timeout},
};

use super::{
    bulk,
    connection::{CLOSING_TIME, Connection, Farewell, Inbox, Outbox},
    copies::{Copies, Turns},
    ending::{Breach, Ending},
    quic::MOST_STREAMS,
    send_queue::Batch,
    session::Session,
    wire::{self, Deframer, Lane, Ordinal},
};
use crate::game::{content::SharedContent, protocol::SILENCE_LIMIT};

/// More than any honest farewell, such as a ban's with a full reason in four-byte letters.
const LONGEST_FAREWELL: usize = 2048;
/// Packets are counted over this long, since a stalled network delivers as much at once.
const PACKET_WINDOW: Duration = Duration::from_secs(5);
/// `H3_NO_ERROR`.
const CLOSE_CODE: u32 = 0x100;

/// What one end sends, and what it will put up with.
#[derive(Clone)]
pub struct Terms {
    outgoing: Arc<[Channel]>,
    largest_message: usize,
    /// What may wait to be received, beyond the largest message.
    spare_room: usize,
    packets_per_second: Option<u64>,
    /// What the other end may fetch.
    shared_content: Option<SharedContent>,
}

impl Terms {
    pub fn client(channels: &RepliconChannels) -> Self {
        Self {
            outgoing: channels.client_channels().into(),
            largest_message: 1 << 20,
            spare_room: 3 << 20,
            packets_per_second: None,
            shared_content: None,
        }
    }

    pub fn server(
        channels: &RepliconChannels,
        largest_message: usize,
        packets_per_second: u64,
        shared_content: SharedContent,
    ) -> Self {
        Self {
            outgoing: channels.server_channels().into(),
            largest_message,
            spare_room: 16 << 10,
            packets_per_second: Some(packets_per_second),
            shared_content: Some(shared_content),
        }
    }
}

pub struct ConnectionTask {
    terms: Terms,
    inbox: Inbox,
    outbox: Outbox,
    farewell: oneshot::Receiver<Farewell>,
}

impl ConnectionTask {
    pub fn new(terms: Terms) -> (Self, Connection) {
        let (connection, inbox, outbox, farewell) =
            Connection::new(terms.largest_message + terms.spare_room);
        (Self { terms, inbox, outbox, farewell }, connection)
    }

    /// Carries a connection from its handshake to its close.
    pub async fn run(self, connecting: impl Future<Output = Result<quinn::Connection, Ending>>) {
        let Self { terms, inbox, outbox, mut farewell } = self;
        let mut connecting = pin!(connecting);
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
                    close(&quic, None, Some(farewell)).await;
                }
                return;
            }
        };

        let mut session = None;
        let farewell = select! {
            ending = carry(&quic, &mut session, terms, &inbox, outbox) => {
                let is_breach = matches!(ending, Ending::Breach(_));
                inbox.end(ending);
                if is_breach { farewell.await.ok() } else { None }
            }
            farewell = &mut farewell => farewell.ok(),
        };
        close(&quic, session, farewell).await;
    }
}

/// A QUIC close carries a reason, but is not sent again if it is lost. So the words go on a stream
/// first, and the other end closes when it has read them.
async fn close(quic: &quinn::Connection, session: Option<Session>, farewell: Option<Farewell>) {
    let words = farewell.as_ref().map_or("", |farewell| &farewell.words);
    if let Some(session) = session.as_ref().filter(|_| !words.is_empty()) {
        let say = async {
            session.open_lane(Lane::Farewell).await?.write_all(words.as_bytes()).await.ok()?;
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
    terms: Terms,
    inbox: &Inbox,
    outbox: Outbox,
) -> Ending {
    // QUIC keeps a connection alive even when the request on it never comes, or is never answered.
    let handshake = Box::pin(Session::open(quic));
    let patience = if quic.side().is_client() { SILENCE_LIMIT } else { Duration::MAX };
    let session = match timeout(patience, handshake).await.unwrap_or(Err(Ending::Lost)) {
        Ok(session) => &*opened.insert(session),
        Err(ending) => return ending,
    };
    if !session.is_understood {
        return Breach::OlderVersion.into();
    }
    inbox.open(session.clone());

    let (mut parts, turns) = (JoinSet::new(), Turns::default());
    parts.spawn(write(session.clone(), terms.outgoing, outbox));
    parts.spawn(read_datagrams(session.clone(), inbox.clone(), turns.clone()));
    if let Some(limit) = terms.packets_per_second {
        parts.spawn(count_packets(quic.clone(), limit));
    }
    if let Some(shared_content) = terms.shared_content {
        parts.spawn(bulk::serve(session.clone(), shared_content));
    }
    let mut streams = 0;
    loop {
        select! {
            stream = quic.accept_uni() => match stream {
                Ok(_) if streams == MOST_STREAMS - 1 => return Breach::TooManyStreams.into(),
                Ok(stream) => {
                    streams += 1;
                    let (session, inbox) = (session.clone(), inbox.clone());
                    parts.spawn(read_lane(session, stream, terms.largest_message, inbox, turns.clone()));
                }
                Err(closed) => return closed.into(),
            },
            Some(finished) = parts.join_next() => match finished {
                Ok(None) => (),
                Ok(Some(ending)) => return ending,
                Err(_) => return Ending::Lost,
            },
        }
    }
}

async fn write(session: Session, channels: Arc<[Channel]>, outbox: Outbox) -> Option<Ending> {
    let mut batch = Batch::default();
    let mut lanes = Vec::<(usize, SendStream, Ordinal)>::new();
    loop {
        outbox.send_queue().exchange(&mut batch).await;
        let mut copies = Copies::default();
        for (channel, message) in batch.iter() {
            if channels.get(channel) == Some(&Channel::Unreliable) {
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
            Ok((parcel, None)) => inbox.deliver(parcel).await,
            Ok((parcel, Some(ordinal))) => turns.deliver(&inbox, parcel, ordinal).await,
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
    turns.open(channel).await;
    let (mut deframer, mut ordinal) = (Deframer::new(largest), Ordinal::MIN);
    loop {
        deframer.push(&stream.read_chunk(usize::MAX, true).await.ok()??.bytes);
        while let Some(message) = deframer.pop().transpose() {
            match message {
                Ok(message) => turns.deliver(&inbox, (channel, message), ordinal).await,
                Err(breach) => return Some(breach.into()),
            }
            ordinal = ordinal.saturating_add(1);
        }
    }
}

/// Packets that hold no message cost time too. Each that this end sends earns one acknowledgement.
async fn count_packets(quic: quinn::Connection, per_second: u64) -> Option<Ending> {
    let count = || {
        let stats = quic.stats();
        (stats.udp_rx.datagrams, stats.frame_tx.stream + stats.frame_tx.datagram)
    };
    loop {
        let before = count();
        sleep(PACKET_WINDOW).await;
        let after = count();
        if after.0 - before.0 > after.1 - before.1 + per_second * PACKET_WINDOW.as_secs() {
            return Some(Breach::Flooding.into());
        }
    }
}
