//! Reaches a server over WebTransport, trusting its key on first use.

use std::{net::SocketAddr, sync::Arc, time::Duration};

use aeronet_webtransport::client::{WebTransportClient, WebTransportClientPlugin};
use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_replicon::prelude::ClientState;
use farstep_shared::{
    game::net::{NotFound, ServerAddress, pin::Pin, transport},
    teleport::link::LinkClosed,
};

use super::{
    keyring::{KeyScope, Keyring},
    profile::Profile,
    state::{Connection, Failed, Failure, Session},
};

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
    app.add_plugins((transport::plugin, WebTransportClientPlugin));
}

/// A connection whose host name is being looked up.
#[derive(Component)]
pub(super) struct Dialling {
    address: ServerAddress,
    found: Task<Result<Vec<SocketAddr>, NotFound>>,
}

impl Dialling {
    pub fn new(address: ServerAddress) -> Self {
        let sought = address.clone();
        Self { address, found: IoTaskPool::get().spawn(async move { sought.resolve() }) }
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
        let ready = found.map_err(Failure::from).and_then(|sockets| {
            let socket = sockets[0];
            let pin = Pin::new(trusted.or(Keyring::new(&profile.data).pinned(&address)?));
            Ok((
                socket,
                pin.client_config(socket).map_err(|_| Failure::Unreachable(address.clone()))?,
                pin,
            ))
        });
        commands.entity(entity).remove::<Dialling>();
        match ready {
            Ok((socket, config, pin)) => {
                let connect = WebTransportClient::connect(config, format!("https://{socket}"));
                commands.entity(entity).queue(connect);
                commands.insert_resource(Handshake { address, pin, answered_at: None });
            }
            Err(why) => commands.trigger(Failed::new(why)),
        }
    }
}

/// Of the latest attempt, if that was on a remote server. It outlives the connection, to explain its end.
#[derive(Resource)]
pub(super) struct Handshake {
    address: ServerAddress,
    pin: Arc<Pin>,

    answered_at: Option<Duration>,
}

/// QUIC keeps a connection alive even when the WebTransport request on it is never answered.
fn break_off_stalled(
    mut commands: Commands,
    time: Res<Time<Real>>,
    connection: Single<Entity, With<Connection>>,
    mut handshake: If<ResMut<Handshake>>,
) {
    if handshake.pin.presented().is_some()
        && time.elapsed() - *handshake.answered_at.get_or_insert(time.elapsed()) > LONGEST_HANDSHAKE
    {
        commands.trigger(LinkClosed { entity: *connection, reason: None });
        commands.entity(*connection).try_despawn();
    }
}

impl Handshake {
    /// Remembers the key of a server that has proved that it holds it.
    pub fn pin(&self, keyring: &Keyring) -> Result<KeyScope, Failure> {
        let fingerprint = self.pin.presented().ok_or_else(|| self.failure())?;
        keyring.pin(&self.address, fingerprint)?;
        Ok(KeyScope::Server(fingerprint))
    }

    /// Why it did not finish.
    pub fn failure(&self) -> Failure {
        let address = self.address.clone();
        match self.pin.presented() {
            Some(presented) if !self.pin.allows(presented) => {
                Failure::KeyChanged(address, presented)
            }
            _ => Failure::Unreachable(address),
        }
    }
}
