//! Reaches a server over WebTransport, trusting its key on first use.

use std::{
    fmt, io,
    net::{SocketAddr, ToSocketAddrs},
    str::FromStr,
    sync::Arc,
    time::Duration,
};

use aeronet_webtransport::client::{WebTransportClient, WebTransportClientPlugin};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_replicon::prelude::ClientState;
use farstep_shared::{
    game::net::{DEFAULT_PORT, pin::Pin, transport},
    teleport::link::LinkClosed,
};

use super::{
    Failed, Session,
    keyring::{Keyring, Realm},
};
use crate::game::Profile;

/// The longest from a server showing its key to the session being open.
const LONGEST_HANDSHAKE: Duration = Duration::from_secs(5);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        Update,
        (dial, break_off_stalled.run_if(not(in_state(ClientState::Connected)))),
    );
}

/// The transport, for a client that may join a server. It starts threads, but opens no socket.
pub fn transport_plugin(app: &mut App) {
    app.add_plugins((WebTransportClientPlugin, transport::plugin));
}

/// A host name or an IP address, and a port.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ServerAddress {
    host: String,
    port: u16,
}

impl FromStr for ServerAddress {
    type Err = String;

    fn from_str(text: &str) -> Result<Self, String> {
        let text = text.trim();
        if let Ok(socket) = text
            .parse::<SocketAddr>()
            .or_else(|_| text.parse().map(|ip| SocketAddr::new(ip, DEFAULT_PORT)))
        {
            return Ok(Self { host: socket.ip().to_string(), port: socket.port() });
        }
        let (host, port) = text
            .split_once(':')
            .map_or((text, Ok(DEFAULT_PORT)), |(host, port)| (host, port.parse()));
        let is_name =
            !host.is_empty() && host.chars().all(|c| c.is_ascii_alphanumeric() || "-.".contains(c));
        let port = port
            .ok()
            .filter(|_| is_name)
            .ok_or("An address is HOST or HOST:PORT, such as 127.0.0.1:5750.")?;
        Ok(Self { host: host.to_lowercase(), port })
    }
}

impl fmt::Display for ServerAddress {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { host, port } = self;
        if host.contains(':') { write!(f, "[{host}]:{port}") } else { write!(f, "{host}:{port}") }
    }
}

/// A connection whose host name is being looked up.
#[derive(Component)]
pub(super) struct Dialling {
    address: ServerAddress,
    found: Task<io::Result<SocketAddr>>,
    redials_left: u8,
}

impl Dialling {
    pub fn new(address: ServerAddress) -> Self {
        let ServerAddress { host, port } = address.clone();
        let look_up = async move {
            // Servers listen on IPv4 unless told otherwise.
            let found = (host, port).to_socket_addrs()?.min_by_key(SocketAddr::is_ipv6);
            found.ok_or_else(|| io::Error::other("it has no address"))
        };
        Self { address, found: IoTaskPool::get().spawn(look_up), redials_left: 3 }
    }
}

fn dial(
    mut commands: Commands,
    connections: Query<(Entity, &mut Dialling)>,
    profile: Res<Profile>,
    session: Res<Session>,
) {
    for (entity, mut dialling) in connections {
        let Some(found) = check_ready(&mut dialling.found) else { continue };
        let address = dialling.address.clone();
        let trusted = session.attempt.as_ref().and_then(|attempt| attempt.trust);
        let ready = found
            .map_err(|why| format!("Cannot find the server {address}: {why}."))
            .and_then(|socket| {
                let pin = Pin::new(trusted.or(Keyring::new(&profile.data).pinned(&address)?));
                Ok((socket, pin.client_config(socket)?, pin))
            });
        commands.entity(entity).remove::<Dialling>();
        match ready {
            Ok((socket, config, pin)) => {
                let connect = WebTransportClient::connect(config, format!("https://{socket}"));
                commands
                    .entity(entity)
                    .insert(Handshake {
                        address,
                        pin,
                        redials_left: dialling.redials_left,
                        answered_at: None,
                    })
                    .queue(connect);
            }
            Err(why) => commands.trigger(Failed(why)),
        }
    }
}

#[derive(Component)]
pub(super) struct Handshake {
    address: ServerAddress,
    pin: Arc<Pin>,
    redials_left: u8,
    answered_at: Option<Duration>,
}

/// QUIC keeps a connection alive even when the WebTransport request on it is never answered.
fn break_off_stalled(
    mut commands: Commands,
    time: Res<Time<Real>>,
    handshakes: Query<(Entity, &mut Handshake)>,
) {
    for (entity, mut handshake) in handshakes {
        if handshake.pin.presented().is_some()
            && time.elapsed() - *handshake.answered_at.get_or_insert(time.elapsed())
                > LONGEST_HANDSHAKE
        {
            commands.trigger(LinkClosed { entity, reason: None });
            commands.entity(entity).try_despawn();
        }
    }
}

impl Handshake {
    /// Remembers the key of a server that has proved that it holds it.
    pub fn pin(&self, keyring: &Keyring) -> Result<Realm, String> {
        let fingerprint = self.pin.presented().ok_or("The server showed no key.")?;
        keyring.pin(&self.address, fingerprint).map(|()| Realm::Server(fingerprint))
    }

    /// Another try, if the right server answered and then broke off. On a busy machine, wtransport
    /// ends an occasional sound handshake with `H3_FRAME_UNEXPECTED`.
    pub fn redial(&self) -> Option<Dialling> {
        let answered = self.pin.presented().is_some_and(|presented| self.pin.allows(presented));
        let redials_left = self.redials_left.checked_sub(1).filter(|_| answered)?;
        Some(Dialling { redials_left, ..Dialling::new(self.address.clone()) })
    }

    /// Why it did not finish.
    pub fn failure(&self) -> String {
        let address = &self.address;
        match self.pin.presented() {
            Some(presented) if !self.pin.allows(presented) => format!(
                "The key of the server at {address} has changed, so someone may be posing as it. \
                 If its operator confirms this fingerprint, start again with --trust {presented}"
            ),
            _ => format!(
                "Cannot reach the server at {address}. Check the address, and that its UDP port is open."
            ),
        }
    }
}
