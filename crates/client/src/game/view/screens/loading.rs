use bevy::prelude::*;

use super::layer::LAYER;
use crate::game::{
    play::intro::Loading,
    session::{Server, Session},
    view::theme::{self, Style},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build);
}

fn build(add: On<Add, Loading>, mut commands: Commands, session: Res<Session>, style: Res<Style>) {
    let doing = match session.attempt.as_ref().map(|attempt| &attempt.server) {
        Some(Server::Remote(address)) => format!("Joining {address}…"),
        _ => "Waking the island…".into(),
    };
    commands.entity(add.entity).insert((
        (theme::whole_screen(), GlobalZIndex(LAYER)),
        children![
            style.bold("Farstep", 44.0, style.highlight),
            style.text(doing, 16.0, style.faint)
        ],
    ));
}
