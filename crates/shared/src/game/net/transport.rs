//! Carries replicon's messages over aeronet sessions, one lane to a channel.
//!
//! It answers to the same [`HangUp`] and [`LinkClosed`] as the in-process link, so nothing above
//! it knows which one a connection uses.

use std::time::{Duration, Instant};

use aeronet_io::{
    IoSystems, Session, SessionEndpoint,
    connection::{DROP_DISCONNECT_REASON, Disconnect, DisconnectReason, Disconnected},
};
use aeronet_transport::{
    AeronetTransportPlugin, Transport, TransportConfig, TransportSystems,
    lane::{LaneIndex, LaneKind},
    send::flush_on,
};
use aeronet_webtransport::session::WebTransportIo;
use bevy::prelude::*;
use bevy_replicon::prelude::*;
use bytes::Bytes;

use super::quic;
use crate::{
    game::content::MOST_ICON_BYTES,
    teleport::link::{HangUp, LinkClosed},
};

/// Before every channel's lane, and so the same in every version.
const FAREWELL_LANE: LaneIndex = LaneIndex::new(0);
/// Long enough to send a lost farewell again.
const CLOSING_TIME: Duration = Duration::from_secs(1);

/// How often a session with nothing new sends its acknowledgements and repeats.
const IDLE_FLUSH: Duration = Duration::from_millis(100);

/// Room for the catalogue and its icons on their way to a client.
pub const SESSION_MEMORY: usize = MOST_ICON_BYTES + (4 << 20);

/// The most that a connection which has not logged in can make the server hold.
pub const STRANGER_MEMORY: usize = 512 << 10;

/// How long the transport's threads are given to say goodbye before the process ends.
pub const FAREWELL_TIME: Duration = Duration::from_millis(150);

/// Add it before aeronet's WebTransport plugins, which would otherwise start threads of their own.
pub fn plugin(app: &mut App) {
    app.insert_resource(quic::network_thread())
        .add_plugins(AeronetTransportPlugin)
        // Aeronet's own flush sends a packet every frame, empty or not.
        .configure_sets(PostUpdate, TransportSystems::Flush.run_if(|| false))
        .add_systems(
            PreUpdate,
            finish_closing.after(IoSystems::Poll).before(TransportSystems::Poll),
        )
        .add_observer(open)
        .add_observer(hang_up)
        .add_observer(close)
        .add_systems(
            PreUpdate,
            receive
                .after(TransportSystems::Poll)
                .in_set(ClientSystems::ReceivePackets)
                .in_set(ServerSystems::ReceivePackets),
        )
        .add_systems(
            PostUpdate,
            (send, flush)
                .chain()
                .before(IoSystems::Flush)
                .in_set(ClientSystems::SendPackets)
                .in_set(ServerSystems::SendPackets),
        );
}

/// When a session next sends a packet.
#[derive(Component)]
struct FlushAt(Instant);

/// On a session, takes the place of replicon, so that one `App` can be many clients.
#[derive(Component, Default)]
pub struct Mailbox {
    /// Each message with its channel.
    pub received: Vec<(usize, Bytes)>,
    pub to_send: Vec<(usize, Bytes)>,
}

/// A session's transport, with the lanes of a server's end or of a client's.
fn transport(session: &Session, channels: &RepliconChannels, on_server: bool) -> Option<Transport> {
    let lanes = |channels: &[Channel]| -> Vec<_> {
        let lane = |channel: &Channel| match channel {
            Channel::Unreliable => LaneKind::UnreliableUnordered,
            Channel::Unordered => LaneKind::ReliableUnordered,
            Channel::Ordered => LaneKind::ReliableOrdered,
        };
        [LaneKind::ReliableUnordered].into_iter().chain(channels.iter().map(lane)).collect()
    };
    let (up, down) = (lanes(channels.client_channels()), lanes(channels.server_channels()));
    let (incoming, outgoing) = if on_server { (up, down) } else { (down, up) };
    Transport::new(session, incoming, outgoing, Instant::now()).ok()
}

fn open(
    add: On<Add, Session>,
    mut commands: Commands,
    // A server's sessions are children of its endpoint.
    sessions: Query<(&Session, Has<ChildOf>), Without<Closing>>,
    channels: Res<RepliconChannels>,
    mut state: ResMut<NextState<ClientState>>,
) {
    let Ok((session, on_server)) = sessions.get(add.entity) else { return };
    let Some(transport) = transport(session, &channels, on_server) else {
        return commands
            .trigger(Disconnect::new(add.entity, "This network's packets are too small."));
    };
    let mut entity = commands.entity(add.entity);
    entity.try_insert((transport, FlushAt(Instant::now())));
    if on_server {
        entity.try_insert(ConnectedClient { max_size: session.mtu() });
    } else {
        entity.try_insert(TransportConfig { max_memory_usage: SESSION_MEMORY, ..default() });
        state.set(ClientState::Connected);
    }
}

/// A QUIC close can carry a reason, but either end's teardown may race with it and lose it. So a
/// server sends its reason as a message, from an entity that outlives the client's by a moment.
fn hang_up(
    hang_up: On<HangUp>,
    mut commands: Commands,
    sessions: Query<Has<ConnectedClient>, With<SessionEndpoint>>,
) {
    let HangUp { entity, reason } = hang_up.clone();
    match sessions.get(entity) {
        Ok(true) => commands.queue(move |world: &mut World| {
            let Ok(mut client) = world.get_entity_mut(entity) else { return };
            let line = client.take::<(Session, Transport, WebTransportIo)>();
            client.despawn();
            if let Some((session, mut transport, io)) = line {
                let now = Instant::now();
                _ = transport.send.push(FAREWELL_LANE, reason.clone().into(), now);
                world.spawn((
                    session,
                    transport,
                    io,
                    FlushAt(now),
                    Closing { at: now + CLOSING_TIME, reason },
                ));
            }
        }),
        Ok(false) => commands.trigger(Disconnect::new(entity, reason)),
        Err(_) => (),
    }
}

/// A session that has only its farewell left to deliver. Nothing more is read from it.
#[derive(Component)]
struct Closing {
    at: Instant,
    reason: String,
}

fn finish_closing(mut commands: Commands, sessions: Query<(Entity, &mut Session, &Closing)>) {
    for (entity, mut session, closing) in sessions {
        session.recv.clear();
        if closing.at <= Instant::now() {
            // A client that is too busy to read the message meets the close first.
            commands.trigger(Disconnect::new(entity, &closing.reason));
        }
    }
}

fn close(
    closed: On<Disconnected>,
    mut commands: Commands,
    on_server: Query<(), With<ChildOf>>,
    client: Option<Res<ClientMessages>>,
    mut state: ResMut<NextState<ClientState>>,
) {
    if client.is_some() && !on_server.contains(closed.entity) {
        state.set(ClientState::Disconnected);
    }
    let reason = match &closed.reason {
        DisconnectReason::ByUser(_) => return,
        DisconnectReason::ByPeer(reason) => Some(reason.clone())
            .filter(|reason| !reason.is_empty() && reason != DROP_DISCONNECT_REASON),
        DisconnectReason::ByError(error) => {
            debug!("connection {} failed: {error:#}", closed.entity);
            None
        }
    };
    commands.trigger(LinkClosed { entity: closed.entity, reason });
}

fn receive(
    mut commands: Commands,
    sessions: Query<(Entity, &mut Transport, Option<&mut Mailbox>)>,
    mut server: Option<ResMut<ServerMessages>>,
    mut client: Option<ResMut<ClientMessages>>,
) {
    for (entity, mut transport, mut mailbox) in sessions {
        transport.recv.acks.drain().for_each(drop);
        for message in transport.recv.msgs.drain() {
            let Some(channel) = usize::from(message.lane.0).checked_sub(1) else {
                let reason = Some(String::from_utf8_lossy(&message.payload).into_owned());
                commands.trigger(LinkClosed { entity, reason });
                commands.trigger(Disconnect::new(entity, "farewell"));
                break;
            };
            match (&mut mailbox, &mut server, &mut client) {
                (Some(mailbox), ..) => mailbox.received.push((channel, message.payload.into())),
                (_, Some(server), _) => server.insert_received(entity, channel, message.payload),
                (.., Some(client)) => client.insert_received(channel, message.payload),
                (None, None, None) => (),
            }
        }
    }
}

fn send(
    mut sessions: Query<(&mut Transport, &mut FlushAt)>,
    mailboxes: Query<(Entity, &mut Mailbox), With<Transport>>,
    server: Option<ResMut<ServerMessages>>,
    client: Option<ResMut<ClientMessages>>,
) {
    let now = Instant::now();
    let push = |(mut transport, mut due): (Mut<Transport>, Mut<FlushAt>), channel, bytes: Bytes| {
        due.0 = now;
        // Aeronet closes a session whose push has failed.
        _ = transport.send.push(LaneIndex::new(channel as u32 + 1), bytes, now);
    };
    for (entity, mut mailbox) in mailboxes {
        for (channel, bytes) in mailbox.to_send.drain(..) {
            sessions
                .get_mut(entity)
                .into_iter()
                .for_each(|session| push(session, channel, bytes.clone()));
        }
    }
    if let Some(mut server) = server {
        server.retain_sent(|(entity, channel, bytes)| {
            sessions.get_mut(*entity).map(|session| push(session, *channel, bytes.clone())).is_err()
        });
    } else if let Some(mut client) = client
        && !sessions.is_empty()
    {
        for (channel, bytes) in client.drain_sent() {
            if let Ok(session) = sessions.single_mut() {
                push(session, channel, bytes);
            }
        }
    }
}

fn flush(sessions: Query<(&mut Session, &mut Transport, &mut FlushAt)>) {
    let now = Instant::now();
    for (mut session, mut transport, mut due) in sessions {
        if due.0 <= now {
            due.0 = now + IDLE_FLUSH;
            let mtu = session.mtu();
            session.send.extend(flush_on(&mut transport, now, mtu));
        }
    }
}
