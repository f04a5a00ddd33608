//! The game's UDP port.

use std::{
    io,
    net::{SocketAddr, UdpSocket},
    sync::Arc,
    time::Duration,
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    address::ServerAddress,
    console::{Answer, Printer},
    content::SharedContent,
    net::{Terms, quic, session::Pages},
    protocol::LARGEST_UNRELIABLE,
    secret::Digest,
};
use quinn::{Endpoint, ServerConfig};
use serde_json::json;
use thiserror::Error;
use tokio::{sync::mpsc, time::timeout};

use super::{
    handshake_limiter::HandshakeLimiter,
    identity::Identity,
    limits::Limits,
    looks::Looker,
    peer::{Listening, Peer},
    ports,
    reception::{Caller, Reception, Waiting},
    short_lived::ShortLived,
};

/// How long a closing port waits for its connections' last packets to leave.
const LINGER: Duration = Duration::from_secs(1);

#[derive(Debug, Error)]
pub enum ListenError {
    #[error("cannot listen on {0}: the port is already in use")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Failed(SocketAddr, io::Error),
}

impl ListenError {
    pub(super) fn new(address: SocketAddr, why: io::Error) -> Self {
        match why.kind() {
            io::ErrorKind::AddrInUse => Self::PortInUse(address),
            _ => Self::Failed(address, why),
        }
    }
}

/// A socket that is bound, so that nothing can fail once the server is running.
pub struct Listener {
    endpoint: Endpoint,
    config: ServerConfig,
    pub address: SocketAddr,
    pub fingerprint: Digest,
    /// The address for players to dial, if the operator has named one.
    pub advertised: Option<ServerAddress>,
    pub(super) short_lived: Option<Arc<ShortLived>>,
}

impl Listener {
    pub fn bind(address: SocketAddr, identity: Identity) -> Result<Self, ListenError> {
        let Identity { tls, fingerprint, short_lived } = identity;
        let opened = quic::server_config(tls).and_then(|config| {
            let endpoint = quic::endpoint(open(address)?, Some(config.clone()))?;
            let address = endpoint.local_addr()?;
            Ok(Self { address, endpoint, config, fingerprint, advertised: None, short_lived })
        });
        opened.map_err(|why| ListenError::new(address, why))
    }

    pub fn announce(&self, printer: &Printer) {
        let Self { address, fingerprint, .. } = self;
        let join = format!("farstep --connect {} --trust {fingerprint}", self.address_to_dial());
        info!(%address, %fingerprint, join, "listening");
        let fields =
            json!({ "address": address, "fingerprint": fingerprint.to_string(), "join": join });
        let words = format!("Listening on {address}. Players join with: {join}");
        printer.event("listening", Answer::new(words, fields));
    }

    /// A server that listens on every address cannot know by which its players reach it.
    fn address_to_dial(&self) -> String {
        match &self.advertised {
            Some(address) => address.to_string(),
            None if self.address.ip().is_unspecified() => format!("HOST:{}", self.address.port()),
            None => self.address.to_string(),
        }
    }

    pub fn attach(self, app: &mut App) {
        self.attach_with(None, app);
    }

    /// Returns the reception, whose places and terms the callers at the page's port share.
    pub(super) fn attach_with(self, pages: Option<Pages>, app: &mut App) -> Reception {
        let world = app.world();
        let limits = world.resource::<Limits>();
        let mut terms = Terms::server(
            world.resource(),
            limits.message_bytes as usize,
            2 * u64::from(limits.messages_per_second),
            world.resource::<SharedContent>().clone(),
        );
        let (sender, callers) = mpsc::unbounded_channel();
        terms.pages = pages;
        let reception =
            Reception { limiter: HandshakeLimiter::new(limits), terms, callers: sender };
        quic::runtime().spawn(answer(self.endpoint.clone(), self.config, reception.clone()));
        app.insert_resource(Port { endpoint: self.endpoint, callers })
            .insert_resource(Listening { address: self.address, fingerprint: self.fingerprint })
            .add_observer(give_up_place)
            .add_systems(PreUpdate, spawn_callers.before(ServerSystems::ReceivePackets));
        reception
    }
}

fn open(address: SocketAddr) -> io::Result<UdpSocket> {
    let socket = ports::udp(address)?;
    let granted = quic::enlarge_buffers(&socket)?;
    if granted.receive.min(granted.send) < quic::SOCKET_BUFFER {
        warn!(
            asked = quic::SOCKET_BUFFER,
            receive = granted.receive,
            send = granted.send,
            "the system granted smaller socket buffers, so a crowd may lose packets; on Linux, raise \
             net.core.rmem_max and net.core.wmem_max"
        );
    }
    Ok(socket)
}

/// Dropping it closes the port.
#[derive(Resource)]
struct Port {
    endpoint: Endpoint,
    /// The limiter bounds this channel.
    callers: mpsc::UnboundedReceiver<Caller>,
}

impl Drop for Port {
    fn drop(&mut self) {
        self.endpoint.close(0_u32.into(), b"");
        _ = quic::runtime().block_on(async { timeout(LINGER, self.endpoint.wait_idle()).await });
    }
}

async fn answer(endpoint: Endpoint, config: ServerConfig, reception: Reception) {
    while let Some(incoming) = endpoint.accept().await {
        // A caller first proves its address, which costs us no memory. Otherwise a forged address
        // could use up the places of the real one.
        if !incoming.remote_address_validated() {
            _ = incoming.retry();
            continue;
        }
        let peer = Peer::Remote(incoming.remote_address());
        let Some(place) = reception.admit(peer) else {
            incoming.refuse();
            continue;
        };
        let connection_task = reception.announce(peer, &place);
        let config = place.hold_in(config.clone());
        tokio::spawn(
            connection_task.run(async { Ok(incoming.accept_with(config.into())?.await?) }),
        );
    }
}

fn spawn_callers(mut commands: Commands, mut port: ResMut<Port>) {
    while let Ok(caller) = port.callers.try_recv() {
        commands.spawn((caller, ConnectedClient { max_size: LARGEST_UNRELIABLE }));
    }
}

fn give_up_place(add: On<Add, (AuthorizedClient, Looker)>, waiting: Query<&Waiting>) {
    if let Some(place) = waiting.get(add.entity).ok().and_then(|waiting| waiting.0.upgrade()) {
        place.give_up();
    }
}
