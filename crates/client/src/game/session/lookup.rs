//! Reaches a server from a desktop: looks up its addresses, and calls them over WebTransport.

use std::net::SocketAddr;

use bevy::{
    prelude::*,
    tasks::{IoTaskPool, Task, futures::check_ready},
};
use bevy_replicon::prelude::RepliconChannels;
use farstep_shared::game::{
    address::{NotFound, ServerAddress},
    net::{Terms, dial, transport::Active},
};

use super::{
    remote::Remote,
    state::{CurrentConnection, Dropped, Failure, Server, Session},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(look_up).add_systems(Update, dial_found);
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
