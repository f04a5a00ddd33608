//! Carries a connection on a WebSocket, for a browser that WebTransport does not get through for.
//!
//! The server's first message is its [`Challenge`]. After that, each binary message is a bundle, and a text is a
//! farewell.

use std::{net::SocketAddr, time::Duration};

use futures_util::{
    SinkExt, StreamExt,
    stream::{SplitSink, SplitStream},
};
use tokio::{
    io::{AsyncRead, AsyncWrite},
    net::TcpStream,
    select,
    time::{Instant, timeout},
};
use tokio_tungstenite::{
    WebSocketStream, client_async_with_config,
    tungstenite::{
        Error, Message,
        protocol::{Role, WebSocketConfig},
    },
};

use super::{
    connection::{CLOSING_TIME, Connection, ConnectionInfo, Inbox, Outbox, Transport},
    connection_task::{ConnectionTask, Terms},
    ending::{Breach, Ending},
    metered::Metered,
    quic,
    quic_task::PACKET_WINDOW,
    send_queue::Batch,
    wire::{self, BUNDLE_OVERHEAD, Challenge},
};
use crate::game::{protocol::SILENCE_LIMIT, secret::Digest};

/// Where a page's port takes WebSockets.
pub const SOCKET_PATH: &str = "/socket";

/// With nothing else to send, an end sends an empty bundle this often.
const KEEP_ALIVE: Duration = Duration::from_millis(2500);
/// Once this much has piled up, unreliable messages are dropped, as QUIC would drop their datagrams.
const ROOM_FOR_UNRELIABLE: usize = 16 << 10;
/// Every connection has one, and it is cleared before each read.
const READ_BUFFER: usize = 2 << 10;

pub trait Socket: AsyncRead + AsyncWrite + Unpin {}

impl<S: AsyncRead + AsyncWrite + Unpin> Socket for S {}

/// Calls a page's port that has no TLS, as a browser would.
pub fn dial(address: SocketAddr, terms: Terms) -> Connection {
    let config = config(&terms);
    let opening = async move {
        let socket = TcpStream::connect(address).await.map_err(|_| Ending::Lost)?;
        _ = socket.set_nodelay(true);
        let url = format!("ws://{address}{SOCKET_PATH}");
        let (mut socket, _) =
            client_async_with_config(url, socket, Some(config)).await.map_err(explain)?;
        let challenge = Challenge::decode(&content_of(socket.next().await)?)?;
        Ok((socket, challenge))
    };
    let (task, connection) = ConnectionTask::new(terms);
    quic::runtime().spawn(async {
        match timeout(SILENCE_LIMIT, opening).await.unwrap_or(Err(Ending::Lost)) {
            Ok((socket, challenge)) => task.carry(socket, challenge).await,
            Err(ending) => task.inbox.end(ending),
        }
    });
    connection
}

/// Tells a caller why it gets no connection.
pub async fn turn_away(upgraded: impl Socket, terms: &Terms, words: String) {
    let socket =
        WebSocketStream::from_raw_socket(upgraded, Role::Server, Some(config(terms))).await;
    let (sink, stream) = socket.split();
    close(sink, stream, Some(&words)).await;
}

impl ConnectionTask {
    /// Carries a connection on a socket whose HTTP request has been upgraded.
    pub async fn serve_websocket(self, upgraded: impl Socket, server_key: Digest) {
        let config = Some(config(&self.terms));
        // The library takes in a message's fragments, empty ones too, without a word to its reader.
        let messages = self.terms.packets_per_second.unwrap_or(u64::MAX);
        let metered =
            Metered::new(upgraded, messages.saturating_mul(self.terms.largest_message as u64));
        let mut socket = WebSocketStream::from_raw_socket(metered, Role::Server, config).await;
        let greeting = async {
            let challenge = Challenge::generate(server_key)?;
            socket.send(challenge.encode().into()).await.ok().map(|()| challenge)
        };
        match timeout(SILENCE_LIMIT, greeting).await {
            Ok(Some(challenge)) => self.carry(socket, challenge).await,
            _ => self.inbox.end(Ending::Lost),
        }
    }

    async fn carry(self, socket: WebSocketStream<impl Socket>, challenge: Challenge) {
        let Self { terms, inbox, outbox, mut farewell } = self;
        inbox.open(ConnectionInfo::challenged(Transport::WebSocket, challenge, None));
        let (mut sink, mut stream) = socket.split();
        let carrying = async {
            select! {
                Err(ending) = read(&mut stream, &terms, &inbox) => ending,
                Err(ending) = write(&mut sink, &terms, &outbox) => ending,
            }
        };
        let farewell = select! {
            ending = carrying => {
                let is_breach = matches!(ending, Ending::Breach(_));
                inbox.end(ending);
                if is_breach { farewell.await.ok() } else { None }
            }
            farewell = &mut farewell => farewell.ok(),
        };
        close(sink, stream, farewell.as_ref().map(|it| it.words.as_str())).await;
    }
}

type Sink<S> = SplitSink<WebSocketStream<S>, Message>;
type Stream<S> = SplitStream<WebSocketStream<S>>;

fn config(terms: &Terms) -> WebSocketConfig {
    let largest = Some(terms.largest_message + BUNDLE_OVERHEAD);
    // The write buffer's bound is for the answers to pings, which pile up if they are not read.
    (WebSocketConfig::default().read_buffer_size(READ_BUFFER))
        .write_buffer_size(0)
        .max_write_buffer_size(512 << 10)
        .max_message_size(largest)
        .max_frame_size(largest)
}

/// It reads on until the other end closes. A socket that is closed with bytes unread is reset, and the words may be
/// lost with it.
async fn close<S: Socket>(mut sink: Sink<S>, stream: Stream<S>, words: Option<&str>) {
    let closing = async {
        if let Some(words) = words {
            sink.send(words.into()).await.ok()?;
        }
        sink.close().await.ok()?;
        let socket = stream.reunite(sink).ok()?;
        let (mut reader, mut writer) = tokio::io::split(socket.into_inner());
        tokio::io::AsyncWriteExt::shutdown(&mut writer).await.ok()?;
        tokio::io::copy(&mut reader, &mut tokio::io::sink()).await.ok()
    };
    _ = timeout(CLOSING_TIME, closing).await;
}

enum Never {}

async fn read(
    stream: &mut Stream<impl Socket>,
    terms: &Terms,
    inbox: &Inbox,
) -> Result<Never, Ending> {
    let (mut window, mut count) = (Instant::now(), 0);
    loop {
        let next = match terms.packets_per_second {
            // A server's simulation has its own deadlines for a silent client.
            Some(per_second) => {
                if window.elapsed() > PACKET_WINDOW {
                    (window, count) = (Instant::now(), 0);
                }
                count += 1;
                if count > per_second * PACKET_WINDOW.as_secs() {
                    return Err(Breach::Flooding.into());
                }
                stream.next().await
            }
            None => timeout(SILENCE_LIMIT, stream.next()).await.unwrap_or_default(),
        };
        inbox.deliver_bundle(&content_of(next)?, terms.largest_message).await?;
    }
}

fn content_of(message: Option<Result<Message, Error>>) -> Result<bytes::Bytes, Ending> {
    match message.ok_or(Ending::Lost)?.map_err(explain)? {
        Message::Binary(bytes) => Ok(bytes),
        Message::Text(words) => Err(Ending::Said(words.as_str().into())),
        Message::Close(_) => Err(Ending::Lost),
        Message::Ping(_) | Message::Pong(_) | Message::Frame(_) => Ok(bytes::Bytes::new()),
    }
}

fn explain(error: Error) -> Ending {
    use tokio_tungstenite::tungstenite::error::ProtocolError::ResetWithoutClosingHandshake;
    match error {
        Error::Capacity(_) => Breach::Oversized.into(),
        Error::WriteBufferFull(_) => Breach::NotReading.into(),
        Error::Protocol(ResetWithoutClosingHandshake) => Ending::Lost,
        Error::Protocol(_) | Error::Utf8(_) => Breach::Nonsense.into(),
        Error::Io(cause) => cause.downcast().map_or(Ending::Lost, Ending::Breach),
        _ => Ending::Lost,
    }
}

async fn write(
    sink: &mut Sink<impl Socket>,
    terms: &Terms,
    outbox: &Outbox,
) -> Result<Never, Ending> {
    // A server takes no bundle that is larger than its largest message, so only a server fills them.
    let fills_bundles = terms.packets_per_second.is_some();
    let mut batch = Batch::default();
    loop {
        _ = timeout(KEEP_ALIVE, outbox.send_queue().exchange(&mut batch)).await;
        let mut bundle = Vec::with_capacity(batch.size());
        for (channel, message) in batch.iter() {
            if !fills_bundles && !bundle.is_empty() {
                sink.feed(std::mem::take(&mut bundle).into()).await.map_err(explain)?;
            }
            if bundle.len() < ROOM_FOR_UNRELIABLE || !terms.is_unreliable(channel) {
                wire::add_to_bundle(&mut bundle, channel, message);
            }
        }
        sink.send(bundle.into()).await.map_err(explain)?;
        batch.iter().for_each(|(_, message)| outbox.send_queue().count_sent(message));
    }
}
