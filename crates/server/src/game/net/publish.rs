//! Private state, sent to its owner when it changes.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    character::Afflictions, content::SharedContent, protocol::ServerMessage, sheet::Sheet,
};

use crate::{
    game::play::{notices::Unread, step::GameSystems},
    teleport::{HostSendsAtlas, Owner},
};

pub(super) fn plugin(app: &mut App) {
    app.insert_resource(HostSendsAtlas).add_systems(
        FixedUpdate,
        (name_content.run_if(resource_changed::<SharedContent>), send_private_state)
            .chain()
            .in_set(GameSystems::Publish),
    );
}

pub fn to(client: ClientId, message: ServerMessage) -> ToClients<ServerMessage> {
    ToClients { targets: SendTargets::Single(client), message }
}

fn name_content(
    shared_content: Res<SharedContent>,
    owners: Query<&Owner>,
    mut server_messages: MessageWriter<ToClients<ServerMessage>>,
) {
    for owner in owners {
        server_messages
            .write(to(owner.0, ServerMessage::Content(shared_content.content().edition.digest)));
    }
}

fn send_private_state(
    players: Query<(Ref<Owner>, Ref<Sheet>, Ref<Afflictions>, &mut Unread)>,
    mut server_messages: MessageWriter<ToClients<ServerMessage>>,
) {
    for (owner, sheet, afflictions, mut unread) in players {
        if owner.is_changed() || sheet.is_changed() {
            server_messages.write(to(owner.0, ServerMessage::Sheet(Sheet::clone(&sheet))));
        }
        if owner.is_changed() || afflictions.is_changed() {
            server_messages.write(to(owner.0, ServerMessage::Afflictions(*afflictions)));
        }
        // Its room goes too, since news is large and rare.
        for news in std::mem::take(&mut unread.0) {
            server_messages.write(to(owner.0, news));
        }
    }
}
