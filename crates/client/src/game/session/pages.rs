//! Reaches a server from a browser, which knows each world by its page.
//!
//! A page trusts its own server through HTTPS, and so has no use for a pinned key.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    address::{PageAddress, ServerAddress},
    net::{Terms, browser, transport::Active},
    protocol::ServerMessage,
};

use super::{remote::Remote, state::CurrentConnection};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Pages>()
        .add_systems(PreUpdate, hear.after(ClientSystems::Receive))
        .add_systems(Update, dial);
}

/// By the worlds' addresses.
#[derive(Resource, Default)]
struct Pages(HashMap<ServerAddress, Option<PageAddress>>);

fn hear(mut server_messages: MessageReader<ServerMessage>, mut pages: ResMut<Pages>) {
    for message in server_messages.read() {
        let cards = match message {
            ServerMessage::Worlds(_, cards) => cards.as_slice(),
            ServerMessage::GoTo(card) | ServerMessage::Ticket(_, card, ..) => {
                std::slice::from_ref(card)
            }
            _ => &[],
        };
        pages.0.extend(cards.iter().map(|card| (card.address.clone(), card.web.clone())));
    }
}

fn dial(
    mut commands: Commands,
    remotes: Query<(Entity, &Remote, Has<CurrentConnection>), Added<Remote>>,
    (pages, channels): (Res<Pages>, Res<RepliconChannels>),
) {
    for (entity, remote, is_in_use) in remotes {
        let page_of = |address| match pages.0.get(address) {
            Some(page) => page.clone(),
            None => (ServerAddress::of_this_page().as_ref() == Some(address))
                .then(PageAddress::this_page),
        };
        let addresses = [&remote.address].into_iter().chain(&remote.others).filter_map(page_of);
        let connection = browser::dial(addresses.collect(), Terms::client(&channels));
        commands.entity(entity).try_insert(connection).try_insert_if(Active, || is_in_use);
    }
}
