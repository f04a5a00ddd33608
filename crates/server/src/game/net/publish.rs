//! Private state, sent to its owner when it changes.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue, character::Afflictions, protocol::Dispatch, sheet::Sheet,
};

use crate::{
    game::play::{notices::Unread, step::GameSystems},
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(
        FixedUpdate,
        (send_catalogue, send_private_state).chain().in_set(GameSystems::Publish),
    );
}

pub(super) fn to(client: ClientId, message: Dispatch) -> ToClients<Dispatch> {
    ToClients { targets: SendTargets::Single(client), message }
}

fn send_catalogue(
    catalogue: Res<Catalogue>,
    newcomers: Query<&Owner, Changed<Owner>>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
) {
    let message = || Dispatch::Catalogue(Arc::new(catalogue.clone()));
    if catalogue.is_changed() {
        dispatches.write(ToClients { targets: SendTargets::CLIENTS_ONLY, message: message() });
    } else {
        dispatches.write_batch(newcomers.iter().map(|&owner| to(owner.0, message())));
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
        for notice in unread.0.drain(..) {
            dispatches.write(to(owner.0, Dispatch::Notice(notice)));
        }
    }
}
