//! The player's party, as the server last showed it.

use bevy::prelude::*;
use farstep_shared::{
    game::{party::PartyView, protocol::ServerMessage},
    teleport::SpaceId,
};

use super::frame::GameSystems;
use crate::game::session::Screen;

pub(super) fn plugin(app: &mut App) {
    // It outlasts a crossing, since the next world shows the same party.
    let forget = |mut party: ResMut<Party>| party.0 = None;
    app.init_resource::<Party>()
        .init_resource::<Resettable>()
        .add_systems(OnEnter(Screen::Title), forget)
        .add_systems(OnEnter(Screen::Disconnected), forget)
        .add_systems(Update, hear.in_set(GameSystems::Hear));
}

#[derive(Resource, Default)]
pub struct Party(pub Option<PartyView>);

/// The spaces whose copies have progress that the player may reset.
#[derive(Resource, Default)]
pub struct Resettable(pub Vec<SpaceId>);

fn hear(
    mut server_messages: MessageReader<ServerMessage>,
    mut party: ResMut<Party>,
    mut resettable: ResMut<Resettable>,
) {
    for message in server_messages.read() {
        match message {
            ServerMessage::Party(view) => party.0.clone_from(view),
            ServerMessage::Resettable(spaces) => resettable.0.clone_from(spaces),
            _ => (),
        }
    }
}
