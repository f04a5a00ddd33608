//! Replicon's back end over [`Connection`]s.
//!
//! On a server, spawn each connection with `ConnectedClient`. A client may hold several, and replicon uses
//! the one marked [`Active`].

use bevy::prelude::*;
use bevy_replicon::{
    prelude::*,
    shared::{backend::channels::ServerChannel, message::registry::RemoteMessageRegistry},
};

use super::{connection::Connection, ending::Ending};
use crate::teleport::{link::HangUp, protocol::AtlasIssued};

/// It starts no thread and opens no socket.
pub fn plugin(app: &mut App) {
    app.add_observer(hang_up)
        .add_observer(|_: On<Remove, Active>, mut state: ResMut<NextState<ClientState>>| {
            state.set(ClientState::Disconnected)
        })
        .add_systems(
            PreUpdate,
            (
                receive_from_clients.in_set(ServerSystems::ReceivePackets),
                receive_from_server.in_set(ClientSystems::ReceivePackets),
            ),
        )
        .add_systems(
            PostUpdate,
            (
                send_to_clients.in_set(ServerSystems::SendPackets),
                send_to_server.in_set(ClientSystems::SendPackets),
            ),
        );
}

/// The connection that a client plays on. Any other stays open, and keeps what it receives for its owner.
#[derive(Component)]
pub struct Active;

/// Its entity is despawned next. To answer a breach in words, trigger [`HangUp`] from the observer.
#[derive(EntityEvent, Clone, Debug)]
pub struct ConnectionEnded {
    pub entity: Entity,
    pub ending: Ending,
}

fn hang_up(hang_up: On<HangUp>, mut commands: Commands, mut connections: Query<&mut Connection>) {
    if let Ok(mut connection) = connections.get_mut(hang_up.entity) {
        connection.hang_up(hang_up.reason.clone());
        commands.entity(hang_up.entity).try_despawn();
    }
}

fn end(commands: &mut Commands, entity: Entity, ending: Ending) {
    commands.trigger(ConnectionEnded { entity, ending });
    commands.entity(entity).try_despawn();
}

/// An unknown channel is passed over, so that a later version's login can still be answered in words.
fn receive_from_clients(
    mut commands: Commands,
    connections: Populated<(Entity, &mut Connection), With<ConnectedClient>>,
    channels: Res<RepliconChannels>,
    mut messages: If<ResMut<ServerMessages>>,
) {
    for (entity, mut connection) in connections {
        let received = connection.receive(|channel, message| {
            if channel < channels.client_channels().len() {
                messages.insert_received(entity, channel, message);
            }
        });
        received.unwrap_or_else(|ending| end(&mut commands, entity, ending));
    }
}

/// The game uses neither replication nor the plugin's atlas, and nothing bounds the memory that a
/// hostile server could make either take. So their channels are passed over.
fn receive_from_server(
    mut commands: Commands,
    connection: Single<(Entity, &mut Connection), With<Active>>,
    channels: Res<RepliconChannels>,
    registry: Res<RemoteMessageRegistry>,
    mut messages: If<ResMut<ClientMessages>>,
    state: Res<State<ClientState>>,
    mut next: ResMut<NextState<ClientState>>,
) {
    let (entity, mut connection) = connection.into_inner();
    // A connection that takes over from another waits until replicon has let go of that one.
    if !matches!(*next, NextState::Unchanged) {
        return;
    }
    let used = usize::from(ServerChannel::Mutations) + 1..channels.server_channels().len();
    let atlas = registry.server_message_channel::<AtlasIssued>();
    let received = connection.receive(|channel, message| {
        if used.contains(&channel) && Some(channel) != atlas {
            messages.insert_received(channel, message);
        }
    });
    match received {
        Err(ending) => end(&mut commands, entity, ending),
        Ok(()) if connection.info().is_some() && *state != ClientState::Connected => {
            next.set(ClientState::Connected)
        }
        Ok(()) => (),
    }
}

fn send_to_clients(
    mut connections: Populated<&mut Connection, With<ConnectedClient>>,
    mut messages: If<ResMut<ServerMessages>>,
) {
    // Messages for clients of another back end stay where they are.
    messages.retain_sent(|(client, channel, message)| {
        connections
            .get_mut(*client)
            .map(|mut connection| connection.send(*channel, message))
            .is_err()
    });
    connections.iter_mut().for_each(|mut connection| connection.flush());
}

fn send_to_server(
    mut connection: Single<&mut Connection, With<Active>>,
    mut messages: If<ResMut<ClientMessages>>,
) {
    messages.drain_sent().for_each(|(channel, message)| connection.send(channel, &message));
    connection.flush();
}
