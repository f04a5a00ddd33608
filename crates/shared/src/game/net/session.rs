//! A WebTransport session on a QUIC connection: HTTP/3's handshake, and the headers of streams.

use std::{error::Error, sync::Arc};

use quinn::{Connection, RecvStream, SendStream, Side};
use rustls::pki_types::CertificateDer;
use tokio::{
    io::{AsyncReadExt, copy, sink},
    sync::Mutex,
};
use url::Url;
use web_transport_proto::{
    Capsule, ConnectRequest, ConnectResponse, Frame, Settings, StreamUni, VarInt,
    http::{StatusCode, header::ORIGIN},
};

use super::{
    ending::{Breach, Ending},
    pin::fingerprint,
    wire::{self, Challenge, Lane, SessionId},
};
use crate::game::secret::{Binding, Digest};

/// Names what [`wire`] describes. The first release named nothing, which is how it is known.
pub const PROTOCOL: &str = "farstep";

/// What a page asks for in place of [`PROTOCOL`], which Firefox cannot name.
pub const PAGE_PATH: &str = "/page";

/// WebTransport's limit on the reason for closing a session, in bytes.
const LONGEST_REASON: usize = 1024;

/// The most that is read of the other end's settings, and of its request or response.
const LONGEST_HEADERS: u64 = 8 << 10;

/// Sets a login's keying material apart from any other that TLS exports (RFC 5705).
const EXPORTER_LABEL: &[u8] = b"EXPORTER-farstep-login";

type Failure = Box<dyn Error + Send + Sync>;

/// The browsers that a server takes.
#[derive(Clone)]
pub struct Pages {
    pub server_key: Digest,
    /// Whether a page of this origin may ask for this URL.
    pub allows: Arc<dyn Fn(&str, &Url) -> bool + Send + Sync>,
}

#[derive(Clone)]
pub struct Session {
    pub connection: Connection,
    pub id: SessionId,
    /// Whether the other end has agreed to [`PROTOCOL`].
    pub(super) is_understood: bool,
    /// What was sent to a client that is a page.
    pub(super) challenge: Option<Challenge>,
    streams: Arc<Streams>,
}

/// HTTP/3 ends a connection that closes one of its own streams.
struct Streams {
    /// The two halves of the stream that asked for the session.
    send: Mutex<SendStream>,
    receive: Mutex<RecvStream>,
    _control: SendStream,
    _others: Vec<RecvStream>,
}

impl Session {
    /// A client asks for a session, and a server grants it.
    pub async fn open(connection: &Connection) -> Result<Self, Ending> {
        Self::open_to(connection, None).await
    }

    pub(super) async fn open_to(
        connection: &Connection,
        pages: Option<&Pages>,
    ) -> Result<Self, Ending> {
        let explain = |why: Failure| {
            let breach = why.downcast_ref().copied().unwrap_or(Breach::Nonsense);
            connection.close_reason().map_or(breach.into(), Ending::from)
        };
        Self::shake_hands(connection, pages).await.map_err(explain)
    }

    async fn shake_hands(connection: &Connection, pages: Option<&Pages>) -> Result<Self, Failure> {
        let mut settings = Settings::default();
        settings.enable_webtransport(1);
        let mut control = connection.open_uni().await?;
        settings.write(&mut control).await?;
        let others = await_settings(connection).await?;

        let (mut send, mut receive) = match connection.side() {
            Side::Client => connection.open_bi().await?,
            Side::Server => connection.accept_bi().await?,
        };
        let headers = &mut (&mut receive).take(LONGEST_HEADERS);
        let mut challenge = None;
        let is_understood = if connection.side().is_client() {
            let url: Url = format!("https://{}", connection.remote_address()).parse()?;
            ConnectRequest::new(url).with_protocol(PROTOCOL).write(&mut send).await?;
            ConnectResponse::read(headers).await?.protocol.is_some_and(|it| it == PROTOCOL)
        } else {
            let request = ConnectRequest::read(headers).await?;
            let origin = request.headers.get(ORIGIN).map(|it| it.to_str().unwrap_or_default());
            if origin.is_some() || request.url.path() == PAGE_PATH {
                let allows =
                    |pages: &&Pages| origin.is_some_and(|it| (pages.allows)(it, &request.url));
                let Some(pages) = pages.filter(allows) else {
                    ConnectResponse::new(StatusCode::FORBIDDEN).write(&mut send).await?;
                    return Err(Breach::ForeignPage.into());
                };
                challenge = Some(Challenge::generate(pages.server_key).ok_or("no randomness")?);
            }
            // Any other client is let in this far, because a refusal here could not say why.
            let mut response = ConnectResponse::OK;
            response.protocol = request.protocols.into_iter().find(|it| it == PROTOCOL);
            response.write(&mut send).await?;
            response.protocol.is_some() || challenge.is_some()
        };
        let (connection, id) = (connection.clone(), SessionId(send.id().into()));
        let (send, receive) = (send.into(), receive.into());
        let streams = Arc::new(Streams { send, receive, _control: control, _others: others });
        let session = Self { connection, id, is_understood, challenge, streams };
        if let Some(challenge) = challenge {
            let (mut send, _) = session.open_two_way().await.ok_or("the page has gone")?;
            send.write_all(&challenge.encode()).await?;
        }
        Ok(session)
    }

    pub(super) fn is_page(&self) -> bool {
        self.challenge.is_some()
    }

    /// The key that the server has proved that it holds.
    pub fn server_key(&self) -> Option<Digest> {
        let chain = self.connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
        fingerprint(chain.first()?)
    }

    /// What a client binds its login to.
    pub fn binding(&self) -> Option<Binding> {
        Some(Binding::new(self.server_key()?, self.keying_material()?))
    }

    pub(super) fn keying_material(&self) -> Option<[u8; 32]> {
        let mut exported = [0; 32];
        self.connection.export_keying_material(&mut exported, EXPORTER_LABEL, b"").ok()?;
        Some(exported)
    }

    /// A page gets the words as its session's reason for closing. The browser keeps those however busy the page is,
    /// whereas a close discards what the page has not yet read from a lane.
    pub(super) async fn say_farewell(&self, words: &str) -> Option<()> {
        if !self.is_page() {
            return self.open_lane(Lane::Farewell).await?.write_all(words.as_bytes()).await.ok();
        }
        let (reason, mut capsule) =
            (&words[..words.floor_char_boundary(LONGEST_REASON)], Vec::new());
        Capsule::CloseWebTransportSession { code: 0, reason: reason.into() }.encode(&mut capsule);
        let frame = wire::encode(&[Frame::DATA.0.into_inner(), capsule.len() as u64], &capsule);
        let mut send = self.streams.send.lock().await;
        send.write_chunk(frame).await.ok()?;
        send.finish().ok()
    }

    /// A browser ends a session by ending its request, and may keep the QUIC connection.
    pub(super) async fn closed_by_page(self) -> Option<Ending> {
        let mut receive = self.streams.receive.lock().await;
        _ = copy(&mut (&mut *receive).take(LONGEST_HEADERS), &mut sink()).await;
        Some(Ending::Lost)
    }

    /// `None` if the connection has ended.
    pub async fn open_lane(&self, lane: Lane) -> Option<SendStream> {
        let mut stream = self.connection.open_uni().await.ok()?;
        let header = [StreamUni::WEBTRANSPORT.0.into_inner(), self.id.0, lane.number()];
        stream.write_chunk(wire::encode(&header, &[])).await.ok()?;
        Some(stream)
    }

    /// `None` for a stream that is not one of this session's.
    pub(super) async fn read_lane(&self, stream: &mut RecvStream) -> Option<Lane> {
        self.expect_header(stream, StreamUni::WEBTRANSPORT.0).await?;
        Some(Lane::numbered(VarInt::read(stream).await.ok()?.into_inner()))
    }

    pub(super) async fn open_two_way(&self) -> Option<(SendStream, RecvStream)> {
        let (mut send, receive) = self.connection.open_bi().await.ok()?;
        let header = [Frame::WEBTRANSPORT.0.into_inner(), self.id.0];
        send.write_chunk(wire::encode(&header, &[])).await.ok()?;
        Some((send, receive))
    }

    pub(super) async fn expect_header(&self, stream: &mut RecvStream, kind: VarInt) -> Option<()> {
        let is_ours = VarInt::read(stream).await.ok()? == kind
            && VarInt::read(stream).await.ok()?.into_inner() == self.id.0;
        is_ours.then_some(())
    }
}

/// Returns the control stream, and any that came before it. QUIC's limit on streams bounds them.
async fn await_settings(connection: &Connection) -> Result<Vec<RecvStream>, Failure> {
    let mut held = Vec::new();
    loop {
        let mut stream = connection.accept_uni().await?;
        let kind = VarInt::read(&mut stream).await?;
        if kind == StreamUni::CONTROL.0 {
            let kind = wire::encode(&[kind.into_inner()], &[]);
            Settings::read(&mut (&kind[..]).chain(&mut stream).take(LONGEST_HEADERS)).await?;
            held.push(stream);
            return Ok(held);
        }
        held.push(stream);
    }
}
