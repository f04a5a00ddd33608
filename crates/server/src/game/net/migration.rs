//! QUIC lets a connection go on from another address, as when a phone changes networks.

use std::time::Duration;

use bevy::{log::tracing::field, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::game::net::Connection;

use super::{
    dismissal::AskedName,
    peer::{Migrated, Peer},
};

/// Between looks at the players' connections, since each look takes QUIC's lock.
const INTERVAL: Duration = Duration::from_millis(500);

pub(super) fn plugin(app: &mut App) {
    app.add_systems(PreUpdate, follow.after(ServerSystems::ReceivePackets));
}

fn follow(
    mut commands: Commands,
    time: Res<Time>,
    mut due: Local<Duration>,
    connections: Query<(
        Entity,
        &Connection,
        &Peer,
        Option<&Migrated>,
        Option<&AskedName>,
        Has<AuthorizedClient>,
    )>,
) {
    let is_due = time.elapsed() >= *due;
    if is_due {
        *due = time.elapsed() + INTERVAL;
    }
    for (entity, connection, peer, migrated, name, is_playing) in connections {
        // A login is judged by the address that it comes from, so it cannot wait for the next look.
        if (is_due || !is_playing)
            && let (Peer::Remote(first), Some(session)) = (peer, connection.session())
            && let now = session.connection.remote_address()
            && now.ip() != migrated.map_or(*first, |it| it.0).ip()
        {
            info!(name = name.map(|name| field::display(&name.0)), %peer, to = %now, "migrated");
            commands.entity(entity).try_insert(Migrated(now));
        }
    }
}
