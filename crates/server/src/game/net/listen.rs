//! The one UDP port.

use std::{
    io,
    net::{SocketAddr, UdpSocket},
};

use aeronet_io::{IoSystems, Session};
use aeronet_transport::{TransportConfig, TransportSystems};
use aeronet_webtransport::server::{
    SessionRequest, SessionResponse, WebTransportServer, WebTransportServerPlugin,
};
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    console::{Answer, Printer},
    net::{quic, transport},
    secret::Digest,
};
use serde_json::json;
use socket2::SockRef;
use thiserror::Error;
use wtransport::ServerConfig;

use super::{
    dismissal::{Dismiss, Dismissal},
    identity::Identity,
    limits::{Allowance, Limits},
    peer::Peer,
};

/// With Linux's default, a thousand clients lose a quarter of their packets.
const SOCKET_BUFFER: usize = 4 << 20;

#[derive(Debug, Error)]
pub enum ListenError {
    #[error("cannot listen on {0}: the port is already in use")]
    PortInUse(SocketAddr),
    #[error("cannot listen on {0}: {1}")]
    Failed(SocketAddr, io::Error),
}

/// A socket that is bound, so that nothing can fail once the server is running.
pub struct Listener {
    config: ServerConfig,
    address: SocketAddr,
    fingerprint: Digest,
}

impl Listener {
    pub fn bind(address: SocketAddr, identity: Identity) -> Result<Self, ListenError> {
        let cannot = |why: io::Error| match why.kind() {
            io::ErrorKind::AddrInUse => ListenError::PortInUse(address),
            _ => ListenError::Failed(address, why),
        };
        let socket = UdpSocket::bind(address).map_err(cannot)?;
        let address = socket.local_addr().map_err(cannot)?;
        if let Err(cause) = SockRef::from(&socket).set_recv_buffer_size(SOCKET_BUFFER) {
            warn!(%cause, "cannot enlarge the socket's buffer");
        }
        let config = ServerConfig::builder()
            .with_bind_socket(socket)
            .with_custom_tls_and_transport(identity.tls, quic::config())
            .build();
        Ok(Self { config, address, fingerprint: identity.fingerprint })
    }

    pub fn announce(&self, printer: &Printer) {
        let Self { address, fingerprint, .. } = self;
        info!(%address, %fingerprint, "listening");
        let fields = json!({ "address": address, "fingerprint": fingerprint.to_string() });
        printer.event("listening", Answer::new(format!("Listening on {address}."), fields));
    }

    pub fn attach(self, app: &mut App) {
        app.add_plugins((transport::plugin, WebTransportServerPlugin))
            .add_observer(accept)
            .add_observer(trust_with_memory)
            .add_systems(
                PreUpdate,
                limit_packets.after(IoSystems::Poll).before(TransportSystems::Poll),
            );
        WebTransportServer::open(self.config).apply(app.world_mut().spawn_empty());
    }
}

#[derive(Component, Default)]
struct Packets(Allowance);

/// Everyone is let in this far, because a refusal here could not say why.
fn accept(mut request: On<SessionRequest>, mut commands: Commands) {
    request.respond(SessionResponse::Accepted);
    let config = TransportConfig { max_memory_usage: transport::STRANGER_MEMORY, ..default() };
    commands.entity(request.entity).insert((
        Peer::Remote(request.remote_addr),
        Packets::default(),
        config,
    ));
}

fn trust_with_memory(add: On<Add, AuthorizedClient>, mut configs: Query<&mut TransportConfig>) {
    if let Ok(mut config) = configs.get_mut(add.entity) {
        config.max_memory_usage = transport::SESSION_MEMORY;
    }
}

/// Packets that hold no message cost time too, so they are counted before they are parsed.
fn limit_packets(
    mut commands: Commands,
    time: Res<Time>,
    limits: Res<Limits>,
    sessions: Query<(Entity, &mut Session, &mut Packets)>,
) {
    let rate = limits.messages_per_second.saturating_mul(2);
    for (entity, mut session, mut packets) in sessions {
        packets.0.recover(time.delta(), rate);
        if !packets.0.spend(session.recv.len(), rate) {
            session.recv.clear();
            commands.trigger(Dismiss { entity, why: Dismissal::Flooding });
        }
    }
}
