//! Replicon's back end over [`Line`]s.
//!
//! On a server, spawn each line with `ConnectedClient`. A client may hold several, and replicon uses
//! the one marked [`Active`].

use bevy::prelude::*;
use bevy_replicon::{
    prelude::*,
    shared::{backend::channels::ServerChannel, message::registry::RemoteMessageRegistry},
};

use super::{ending::Ending, line::Line};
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

/// The line that a client plays on. Any other stays open, and keeps what it receives for its owner.
#[derive(Component)]
pub struct Active;

/// Its entity is despawned next. To answer a breach in words, trigger [`HangUp`] from the observer.
#[derive(EntityEvent, Clone, Debug)]
pub struct LineEnded {
    pub entity: Entity,
    pub ending: Ending,
}

fn hang_up(hang_up: On<HangUp>, mut commands: Commands, mut lines: Query<&mut Line>) {
    if let Ok(mut line) = lines.get_mut(hang_up.entity) {
        line.hang_up(hang_up.reason.clone());
        commands.entity(hang_up.entity).try_despawn();
    }
}

fn end(commands: &mut Commands, entity: Entity, ending: Ending) {
    commands.trigger(LineEnded { entity, ending });
    commands.entity(entity).try_despawn();
}

/// An unknown channel is passed over, so that a later version's login can still be answered in words.
fn receive_from_clients(
    mut commands: Commands,
    lines: Populated<(Entity, &mut Line), With<ConnectedClient>>,
    channels: Res<RepliconChannels>,
    mut messages: If<ResMut<ServerMessages>>,
) {
    for (entity, mut line) in lines {
        let received = line.receive(|channel, message| {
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
    line: Single<(Entity, &mut Line), With<Active>>,
    channels: Res<RepliconChannels>,
    registry: Res<RemoteMessageRegistry>,
    mut messages: If<ResMut<ClientMessages>>,
    state: Res<State<ClientState>>,
    mut next: ResMut<NextState<ClientState>>,
) {
    let (entity, mut line) = line.into_inner();
    // A line that takes over from another waits until replicon has let go of that one.
    if !matches!(*next, NextState::Unchanged) {
        return;
    }
    let used = usize::from(ServerChannel::Mutations) + 1..channels.server_channels().len();
    let atlas = registry.server_message_channel::<AtlasIssued>();
    let received = line.receive(|channel, message| {
        if used.contains(&channel) && Some(channel) != atlas {
            messages.insert_received(channel, message);
        }
    });
    match received {
        Err(ending) => end(&mut commands, entity, ending),
        Ok(()) if line.session().is_some() && *state != ClientState::Connected => {
            next.set(ClientState::Connected)
        }
        Ok(()) => (),
    }
}

fn send_to_clients(
    mut lines: Populated<&mut Line, With<ConnectedClient>>,
    mut messages: If<ResMut<ServerMessages>>,
) {
    // Messages for clients of another back end stay where they are.
    messages.retain_sent(|(client, channel, message)| {
        lines.get_mut(*client).map(|mut line| line.send(*channel, message)).is_err()
    });
    lines.iter_mut().for_each(|mut line| line.flush());
}

fn send_to_server(
    mut line: Single<&mut Line, With<Active>>,
    mut messages: If<ResMut<ClientMessages>>,
) {
    messages.drain_sent().for_each(|(channel, message)| line.send(channel, &message));
    line.flush();
}
