//! Keeps the catalogue's calendar at the server's time, whichever content is in force.

use bevy::prelude::*;
use farstep_shared::game::{catalogue::Catalogue, protocol::ServerMessage, seasons::Moment};

use super::frame::GameSystems;

pub(super) fn plugin(app: &mut App) {
    app.add_systems(Update, keep_time.in_set(GameSystems::Hear));
}

fn keep_time(
    mut server_messages: MessageReader<ServerMessage>,
    mut catalogue: ResMut<Catalogue>,
    mut told: Local<Moment>,
) {
    for message in server_messages.read() {
        if let ServerMessage::Time(now) = message {
            *told = *now;
        }
    }
    if !catalogue.calendar.is_as_at(*told) {
        catalogue.calendar.now = *told;
    }
}
