//! Tells clients the server's time whenever it makes a difference to which places are open.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::Catalogue, protocol::ServerMessage, seasons::Moment};

use crate::{
    game::play::{notices::Unread, step::GameSystems},
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    app.add_systems(FixedUpdate, tell_time.in_set(GameSystems::Think));
}

fn tell_time(
    catalogue: Res<Catalogue>,
    players: Query<(Ref<Owner>, &mut Unread)>,
    mut before: Local<Moment>,
) {
    let calendar = &catalogue.calendar;
    if calendar.seasons.is_empty() {
        return;
    }
    let is_news =
        !calendar.is_as_at(std::mem::replace(&mut before, calendar.now)) || catalogue.is_changed();
    for (owner, mut unread) in players {
        if is_news || owner.is_changed() {
            unread.0.push(ServerMessage::Time(calendar.now));
        }
    }
}
