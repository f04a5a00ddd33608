//! Private state, sent to its owner when it changes.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue,
    net::{Afflictions, Dispatch, Notice},
    sheet::Sheet,
};

use super::GameSystems;
use crate::teleport::Owner;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(deliver_notice).add_systems(
        FixedUpdate,
        (send_catalogue, send_private_state).chain().in_set(GameSystems::Publish),
    );
}

#[derive(EntityEvent)]
pub(super) struct Notify {
    pub entity: Entity,
    pub notice: Notice,
}

pub(super) fn notify(world: &mut World, character: Entity, notice: Notice) {
    tell(world, character, Dispatch::Notice(notice));
}

pub(super) fn tell(world: &mut World, character: Entity, dispatch: Dispatch) {
    if let Some(&owner) = world.get::<Owner>(character) {
        world.write_message(to(owner, dispatch));
    }
}

fn to(owner: Owner, message: Dispatch) -> ToClients<Dispatch> {
    ToClients { targets: SendTargets::Single(owner.0), message }
}

fn deliver_notice(
    notify: On<Notify>,
    owners: Query<&Owner>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
) {
    if let Ok(&owner) = owners.get(notify.entity) {
        dispatches.write(to(owner, Dispatch::Notice(notify.notice.clone())));
    }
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
        dispatches.write_batch(newcomers.iter().map(|&owner| to(owner, message())));
    }
}

fn send_private_state(
    players: Query<(Ref<Owner>, Ref<Sheet>, Ref<Afflictions>)>,
    mut dispatches: MessageWriter<ToClients<Dispatch>>,
) {
    for (owner, sheet, afflictions) in players {
        if owner.is_changed() || sheet.is_changed() {
            dispatches.write(to(*owner, Dispatch::Sheet(Sheet::clone(&sheet))));
        }
        if owner.is_changed() || afflictions.is_changed() {
            dispatches.write(to(*owner, Dispatch::Afflictions(*afflictions)));
        }
    }
}
