//! Reaches a server over WebTransport, trusting its key on first use.

use std::net::SocketAddr;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_replicon::prelude::RepliconChannels;
use farstep_shared::game::net::{
    Breach, Ending, Line, NotFound, ServerAddress, Terms, dial,
    transport::{Active, LineEnded},
};

use super::{
    keyring::{KeyScope, Keyring},
    profile::Profile,
    state::{Connection, Failed, Failure, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(look_up).add_observer(explain_ending).add_systems(Update, dial_found);
}

/// The server that a connection leads to.
#[derive(Component)]
pub(super) struct Remote(pub ServerAddress);

impl Remote {
    /// Remembers the key of a server that has proved that it holds it.
    pub fn pin(&self, line: &Line, keyring: &Keyring) -> Result<KeyScope, Failure> {
        let key = line.session().and_then(|session| session.server_key()).ok_or(Failure::Lost)?;
        keyring.pin(&self.0, key)?;
        Ok(KeyScope::Server(key))
    }
}

#[derive(Component)]
struct LookingUp(Task<Result<Vec<SocketAddr>, NotFound>>);

fn look_up(add: On<Add, Remote>, mut commands: Commands, remotes: Query<&Remote>) -> Result {
    let address = remotes.get(add.entity)?.0.clone();
    let task = IoTaskPool::get().spawn(async move { address.resolve() });
    commands.entity(add.entity).insert(LookingUp(task));
    Ok(())
}

fn dial_found(
    mut commands: Commands,
    connections: Query<(Entity, &Remote, &mut LookingUp)>,
    profile: Res<Profile>,
    session: Res<Session>,
    channels: Res<RepliconChannels>,
) {
    for (entity, remote, mut looking_up) in connections {
        let Some(found) = check_ready(&mut looking_up.0) else { continue };
        let trusted = session.attempt.as_ref().and_then(|attempt| attempt.trust);
        let dialled = found.map_err(Failure::from).and_then(|addresses| {
            let pinned = trusted.or(Keyring::new(&profile.data).pinned(&remote.0)?);
            Ok(dial::dial(addresses, pinned, Terms::client(&channels)))
        });
        commands.entity(entity).try_remove::<LookingUp>();
        match dialled {
            Ok(line) => _ = commands.entity(entity).try_insert((line, Active)),
            Err(why) => commands.trigger(Failed::new(why)),
        }
    }
}

fn explain_ending(
    ended: On<LineEnded>,
    mut commands: Commands,
    connections: Query<(&Remote, &Line), With<Connection>>,
) {
    let Ok((Remote(address), line)) = connections.get(ended.entity) else { return };
    let address = address.clone();
    let why = match &ended.ending {
        Ending::Said(words) => Failure::said(words),
        Ending::Breach(Breach::OlderVersion) => Failure::OlderServer(address),
        Ending::Breach(breach) => Failure::Breach(*breach),
        Ending::Busy => Failure::Busy(address),
        Ending::KeyChanged(key) => Failure::KeyChanged(address, *key),
        Ending::Lost if line.session().is_none() => Failure::Unreachable(address),
        Ending::Lost => Failure::Lost,
    };
    commands.entity(ended.entity).try_remove::<Connection>();
    commands.trigger(Failed::new(why));
}
