//! A replicon backend that stays inside the process, for playing alone and for tests.

use std::sync::{
    Mutex,
    mpsc::{self, Receiver, Sender, TryRecvError},
};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bytes::Bytes;

/// Carries replicon's messages over each [`Link`].
///
/// On a server, spawn a link with [`Link::client`]. On a client, spawn it alone.
pub struct LinkPlugin;

impl Plugin for LinkPlugin {
    fn build(&self, app: &mut App) {
        app.add_observer(connect_client)
            .add_observer(disconnect_client)
            .add_observer(hang_up)
            .add_systems(
                PreUpdate,
                receive.in_set(ClientSystems::ReceivePackets).in_set(ServerSystems::ReceivePackets),
            )
            .add_systems(
                PostUpdate,
                send.in_set(ClientSystems::SendPackets).in_set(ServerSystems::SendPackets),
            );
    }
}

/// One end of an in-process connection.
#[derive(Component)]
pub struct Link {
    outgoing: Sender<Packet>,
    incoming: Mutex<Receiver<Packet>>,
    peeked: Option<Packet>,
}

/// Marks a client's second [`Link`], which replicon does not use until this is removed.
#[derive(Component)]
pub struct Standby;

#[derive(Clone)]
pub(super) enum Packet {
    Message { channel: usize, bytes: Bytes },
    Close { reason: String },
}

impl Link {
    /// Two ends that are joined to each other.
    pub fn pair() -> (Self, Self) {
        let (left_sender, left_receiver) = mpsc::channel();
        let (right_sender, right_receiver) = mpsc::channel();
        (
            Self { outgoing: left_sender, incoming: Mutex::new(right_receiver), peeked: None },
            Self { outgoing: right_sender, incoming: Mutex::new(left_receiver), peeked: None },
        )
    }

    /// This end as a server's entity for the client at the other.
    pub fn client(self) -> impl Bundle {
        (self, ConnectedClient { max_size: 1200 })
    }

    /// Sends a message on one of replicon's channels directly, as a link on [`Standby`] must.
    pub fn post(&self, channel: usize, bytes: Bytes) {
        self.send(Packet::Message { channel, bytes });
    }

    /// The next message, with its channel. It stays queued. If the link has closed instead, the error is what the
    /// other end said.
    pub fn peek(&mut self) -> Result<Option<(usize, Bytes)>, Option<String>> {
        match self.receive() {
            Err(TryRecvError::Disconnected) => return Err(None),
            received => self.peeked = received.ok(),
        }
        match self.peeked.clone() {
            Some(Packet::Close { reason }) => Err(Some(reason)),
            Some(Packet::Message { channel, bytes }) => Ok(Some((channel, bytes))),
            None => Ok(None),
        }
    }

    /// Drops the message that [`peek`](Self::peek) has shown.
    pub fn skip(&mut self) {
        self.peeked.take_if(|packet| matches!(packet, Packet::Message { .. }));
    }

    pub(super) fn send(&self, packet: Packet) {
        // If the other end is gone, `receive` says so.
        _ = self.outgoing.send(packet);
    }

    pub(super) fn receive(&mut self) -> Result<Packet, TryRecvError> {
        let incoming = self.incoming.get_mut().map_err(|_| TryRecvError::Disconnected)?;
        self.peeked.take().map_or_else(|| incoming.try_recv(), Ok)
    }
}

/// Closes a connection and tells the other end why.
#[derive(EntityEvent, Clone, Debug)]
pub struct HangUp {
    /// The connection.
    pub entity: Entity,
    /// Words for the other end.
    pub reason: String,
}

/// The other end closed a connection, or was lost. Its entity may be gone already.
#[derive(EntityEvent, Clone, Debug)]
pub struct LinkClosed {
    /// The connection.
    pub entity: Entity,
    /// What the other end said; `None` if it was lost.
    pub reason: Option<String>,
}

fn connect_client(
    add: On<Add, Link>,
    others: Query<(), Or<(With<ConnectedClient>, With<Standby>)>>,
    mut state: ResMut<NextState<ClientState>>,
) {
    if !others.contains(add.entity) {
        state.set(ClientState::Connected);
    }
}

fn disconnect_client(
    remove: On<Remove, Link>,
    others: Query<(), Or<(With<ConnectedClient>, With<Standby>)>>,
    mut state: ResMut<NextState<ClientState>>,
) {
    if !others.contains(remove.entity) {
        state.set(ClientState::Disconnected);
    }
}

fn hang_up(hang_up: On<HangUp>, mut commands: Commands, links: Query<&Link>) {
    if let Ok(link) = links.get(hang_up.entity) {
        link.send(Packet::Close { reason: hang_up.reason.clone() });
        commands.entity(hang_up.entity).despawn();
    }
}

fn receive(
    mut commands: Commands,
    links: Query<(Entity, &mut Link, Has<ConnectedClient>), Without<Standby>>,
    channels: Res<RepliconChannels>,
    mut server: Option<ResMut<ServerMessages>>,
    mut client: Option<ResMut<ClientMessages>>,
) {
    for (entity, mut link, on_server) in links {
        let reason = loop {
            match (link.receive(), &mut server, &mut client) {
                (Ok(Packet::Message { channel, bytes }), Some(server), _) if on_server => {
                    if channel < channels.client_channels().len() {
                        server.insert_received(entity, channel, bytes);
                    }
                }
                (Ok(Packet::Message { channel, bytes }), _, Some(client)) => {
                    client.insert_received(channel, bytes);
                }
                (Ok(Packet::Message { .. }), ..) => (),
                (Ok(Packet::Close { reason }), ..) => break Some(Some(reason)),
                (Err(TryRecvError::Disconnected), ..) => break Some(None),
                (Err(TryRecvError::Empty), ..) => break None,
            }
        };
        if let Some(reason) = reason {
            commands.trigger(LinkClosed { entity, reason });
            commands.entity(entity).try_despawn();
        }
    }
}

fn send(
    to_clients: Query<&Link, With<ConnectedClient>>,
    to_server: Option<Single<&Link, (Without<ConnectedClient>, Without<Standby>)>>,
    server: Option<ResMut<ServerMessages>>,
    client: Option<ResMut<ClientMessages>>,
) {
    if let Some(mut server) = server {
        // Messages for clients of another backend stay where they are.
        server.retain_sent(|(entity, channel, bytes)| {
            let Ok(link) = to_clients.get(*entity) else { return true };
            link.post(*channel, bytes.clone());
            false
        });
    }
    if let (Some(link), Some(mut client)) = (to_server, client) {
        for (channel, bytes) in client.drain_sent() {
            link.post(channel, bytes);
        }
    }
}
