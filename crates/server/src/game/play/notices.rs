//! What a player is told: notices, speech and offers.

use bevy::prelude::*;
use farstep_shared::game::protocol::{Notice, ServerMessage};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|notify: On<Notify>, mut characters: Query<&mut Unread>| {
        if let Ok(mut unread) = characters.get_mut(notify.entity) {
            unread.0.push(ServerMessage::Notice(notify.notice.clone()));
        }
    });
}

#[derive(EntityEvent)]
pub struct Notify {
    pub entity: Entity,
    pub notice: Notice,
}

/// What a character's player has yet to be told.
#[derive(Component, Default)]
pub struct Unread(pub Vec<ServerMessage>);
