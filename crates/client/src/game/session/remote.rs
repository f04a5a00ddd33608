//! The server that a connection leads to, whose key is trusted on first use.

use bevy::prelude::*;
use farstep_shared::game::{
    address::ServerAddress,
    net::{Breach, Connection, Ending, transport::ConnectionEnded},
    secret::Digest,
};

use super::{
    keyring::{Keyring, KeyringError},
    state::{CurrentConnection, Dropped, Failure, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(explain_ending);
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
        Ending::Lost if connection.info().is_none() => Failure::Unreachable(address),
        Ending::Lost => Failure::Lost,
    };
    commands.entity(ended.entity).try_remove::<CurrentConnection>();
    commands.trigger(Dropped(why.into()));
}
