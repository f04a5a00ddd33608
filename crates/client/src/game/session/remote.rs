//! Reaches a server over WebTransport, trusting its key on first use.

use std::net::SocketAddr;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_replicon::prelude::RepliconChannels;
use farstep_shared::game::{
    address::{NotFound, ServerAddress},
    net::{
        Breach, Connection, Ending, Terms, dial,
        transport::{Active, ConnectionEnded},
    },
    secret::Digest,
};

use super::{
    keyring::{Keyring, KeyringError},
    state::{CurrentConnection, Dropped, Failure, Server, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(look_up).add_observer(explain_ending).add_systems(Update, dial_found);
}

/// The server that a connection leads to.
#[derive(Component, Clone)]
pub struct Remote {
    pub address: ServerAddress,
    /// Other worlds of its realm, to try if it does not answer.
    pub others: Vec<ServerAddress>,
    /// The only key to accept; `None` on first use.
    pub(super) key: Option<Digest>,
}

impl Remote {
    /// The server that the player has named. `trust` takes the place of its pinned key.
    pub(super) fn named(
        address: ServerAddress,
        trust: Option<Digest>,
        keyring: &Keyring,
    ) -> Result<Self, KeyringError> {
        let key = trust.or(keyring.pinned(&address)?);
        let known = key.into_iter().flat_map(|key| keyring.worlds(key));
        Ok(Self { others: known.filter(|other| *other != address).collect(), address, key })
    }
}

type Found = (Result<Vec<SocketAddr>, NotFound>, Vec<SocketAddr>);

#[derive(Component)]
struct LookingUp(Task<Found>);

fn look_up(
    add: On<Add, Remote>,
    mut commands: Commands,
    remotes: Query<&Remote>,
    session: Res<Session>,
) -> Result {
    if session.attempt.as_ref().is_some_and(|attempt| matches!(attempt.server, Server::Linked)) {
        return Ok(());
    }
    let Remote { address, others, .. } = remotes.get(add.entity)?;
    let (address, others) = (address.clone(), others.clone());
    let task = IoTaskPool::get().spawn(async move {
        (address.resolve(), others.iter().flat_map(ServerAddress::resolve).flatten().collect())
    });
    commands.entity(add.entity).insert(LookingUp(task));
    Ok(())
}

fn dial_found(
    mut commands: Commands,
    remotes: Query<(Entity, &Remote, &mut LookingUp, Has<CurrentConnection>)>,
    channels: Res<RepliconChannels>,
) {
    for (entity, remote, mut looking_up, is_in_use) in remotes {
        let Some((found, others)) = check_ready(&mut looking_up.0) else { continue };
        let mut entity = commands.entity(entity);
        match found {
            Err(why) if others.is_empty() => {
                entity.try_despawn();
                if is_in_use {
                    commands.trigger(Dropped(Failure::from(why).into()));
                }
            }
            found => {
                let connection = dial::dial_or(
                    found.unwrap_or_default(),
                    others,
                    remote.key,
                    Terms::client(&channels),
                );
                entity
                    .try_remove::<LookingUp>()
                    .try_insert(connection)
                    .try_insert_if(Active, || is_in_use);
            }
        }
    }
}

fn explain_ending(
    ended: On<ConnectionEnded>,
    mut commands: Commands,
    connections: Query<(&Remote, &Connection), With<CurrentConnection>>,
    session: Res<Session>,
) {
    let Ok((remote, connection)) = connections.get(ended.entity) else { return };
    let address = remote.address.clone();
    let is_trusting = session.attempt.as_ref().is_some_and(|it| it.trust.is_some());
    let why = match &ended.ending {
        Ending::Said(words) => Failure::said(words),
        Ending::Breach(Breach::OlderVersion) => Failure::OlderServer(address),
        Ending::Breach(breach) => Failure::Breach(*breach),
        Ending::Busy => Failure::Busy(address),
        Ending::KeyChanged(_) if is_trusting => Failure::NotTrusted(address),
        Ending::KeyChanged(key) => Failure::KeyChanged(address, *key),
        Ending::Lost if connection.session().is_none() => Failure::Unreachable(address),
        Ending::Lost => Failure::Lost,
    };
    commands.entity(ended.entity).try_remove::<CurrentConnection>();
    commands.trigger(Dropped(why.into()));
}
