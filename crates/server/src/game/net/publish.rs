//! Private state, sent to its owner when it changes.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    character::Afflictions, content::SharedContent, protocol::Dispatch, sheet::Sheet,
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

pub fn to(client: ClientId, message: Dispatch) -> ToClients<Dispatch> {
    ToClients { targets: SendTargets::Single(client), message }
}

fn name_content(
    shared_content: Res<SharedContent>,
    owners: Query<&Owner>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
) {
    for owner in owners {
        dispatches.write(to(owner.0, Dispatch::Content(shared_content.content().edition.digest)));
    }
}

fn send_private_state(
    players: Query<(Ref<Owner>, Ref<Sheet>, Ref<Afflictions>, &mut Unread)>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
) {
    for (owner, sheet, afflictions, mut unread) in players {
        if owner.is_changed() || sheet.is_changed() {
            dispatches.write(to(owner.0, Dispatch::Sheet(Sheet::clone(&sheet))));
        }
        if owner.is_changed() || afflictions.is_changed() {
            dispatches.write(to(owner.0, Dispatch::Afflictions(*afflictions)));
        }
        dispatches.write_batch(unread.0.drain(..).map(|news| to(owner.0, news)));
    }
}
