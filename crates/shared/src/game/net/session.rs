//! A WebTransport session on a QUIC connection: HTTP/3's handshake, and the headers of streams.

use std::{error::Error, sync::Arc};

use quinn::{Connection, RecvStream, SendStream, Side};
use rustls::pki_types::CertificateDer;
use tokio::io::AsyncReadExt;
use web_transport_proto::{ConnectRequest, ConnectResponse, Frame, Settings, StreamUni, VarInt};

use super::{
    ending::{Breach, Ending},
    pin::fingerprint,
    wire::{self, Lane, SessionId},
};
use crate::game::secret::{Binding, Digest};

/// Names what [`wire`] describes. The first release named nothing, which is how it is known.
pub const PROTOCOL: &str = "farstep";

/// The most that is read of the other end's settings, and of its request or response.
const LONGEST_HEADERS: u64 = 8 << 10;

/// Sets a login's keying material apart from any other that TLS exports (RFC 5705).
const EXPORTER_LABEL: &[u8] = b"EXPORTER-farstep-login";

type Failure = Box<dyn Error + Send + Sync>;

#[derive(Clone)]
pub struct Session {
    pub connection: Connection,
    pub id: SessionId,
    /// Whether the other end has agreed to [`PROTOCOL`].
    pub(super) is_understood: bool,
    /// HTTP/3 ends a connection that closes one of its own streams.
    _held: Arc<([SendStream; 2], Vec<RecvStream>)>,
}

impl Session {
    /// A client asks for a session, and a server grants it.
    pub async fn open(connection: &Connection) -> Result<Self, Ending> {
        let explain = |_| connection.close_reason().map_or(Breach::Nonsense.into(), Ending::from);
        Self::shake_hands(connection).await.map_err(explain)
    }

    async fn shake_hands(connection: &Connection) -> Result<Self, Failure> {
        let mut settings = Settings::default();
        settings.enable_webtransport(1);
        let mut control = connection.open_uni().await?;
        settings.write(&mut control).await?;
        let mut held = await_settings(connection).await?;

        let (mut send, mut receive) = match connection.side() {
            Side::Client => connection.open_bi().await?,
            Side::Server => connection.accept_bi().await?,
        };
        let headers = &mut (&mut receive).take(LONGEST_HEADERS);
        let is_understood = if connection.side().is_client() {
            let url: url::Url = format!("https://{}", connection.remote_address()).parse()?;
            ConnectRequest::new(url).with_protocol(PROTOCOL).write(&mut send).await?;
            ConnectResponse::read(headers).await?.protocol.is_some_and(|it| it == PROTOCOL)
        } else {
            let offered = ConnectRequest::read(headers).await?.protocols;
            // Any client is let in this far, because a refusal here could not say why.
            let mut response = ConnectResponse::OK;
            response.protocol = offered.into_iter().find(|it| it == PROTOCOL);
            response.write(&mut send).await?;
            response.protocol.is_some()
        };
        held.push(receive);
        let (connection, id) = (connection.clone(), SessionId(send.id().into()));
        Ok(Self { connection, id, is_understood, _held: Arc::new(([control, send], held)) })
    }

    /// The key that the server has proved that it holds.
    pub fn server_key(&self) -> Option<Digest> {
        let chain = self.connection.peer_identity()?.downcast::<Vec<CertificateDer>>().ok()?;
        fingerprint(chain.first()?)
    }

    /// What a client binds its login to.
    pub fn binding(&self) -> Option<Binding> {
        binding(&self.connection, self.server_key()?)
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

/// What a login on this connection is bound to, given the fingerprint of its server's key.
pub fn binding(connection: &Connection, fingerprint: Digest) -> Option<Binding> {
    let mut exported = [0; 32];
    connection.export_keying_material(&mut exported, EXPORTER_LABEL, b"").ok()?;
    Some(Binding::new(fingerprint, exported))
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
