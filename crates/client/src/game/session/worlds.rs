//! What the client knows of its server's realm.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{protocol::ServerMessage, realm::WorldCard},
    teleport::Registry,
};

use super::{
    keyring::Keyring,
    profile::Profile,
    state::{Connect, Session},
};

/// More than an honest realm has.
const MOST_WORLDS: usize = 256;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Worlds>()
        .add_observer(
            |_: On<Connect>, mut worlds: ResMut<Worlds>, mut registry: ResMut<Registry>| {
                worlds.0.clear();
                registry.set_world(None);
            },
        )
        .add_systems(PreUpdate, hear.after(ClientSystems::Receive));
}

/// Empty on a lone server. The `Registry` says which of them the player is in.
#[derive(Resource, Default)]
pub struct Worlds(pub Vec<WorldCard>);

fn hear(
    mut server_messages: MessageReader<ServerMessage>,
    mut worlds: ResMut<Worlds>,
    mut registry: ResMut<Registry>,
    (session, profile): (Res<Session>, Res<Profile>),
) {
    let lists = server_messages.read().filter_map(|message| match message {
        ServerMessage::Worlds(here, all) => Some((here, &all[..all.len().min(MOST_WORLDS)])),
        _ => None,
    });
    let Some((here, all)) = lists.last() else { return };
    if registry.world() != Some(here) {
        registry.set_world(Some(here.clone()));
    }
    let addresses =
        |worlds: &[WorldCard]| worlds.iter().map(|it| it.address.clone()).collect::<Vec<_>>();
    if let Some(key) = session.key.filter(|_| addresses(all) != addresses(&worlds.0))
        && let Err(why) = Keyring::new(&profile.data).remember_worlds(key, &addresses(all))
    {
        warn!("{why} The realm's other worlds will not be tried at the next start.");
    }
    worlds.0 = all.to_vec();
}
