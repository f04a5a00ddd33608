use bevy::prelude::*;

use super::LAYER;
use crate::game::{
    session::{Curtain, Server, Session},
    view::{
        ViewSystems,
        theme::{self, Style},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, fade.in_set(ViewSystems::Draw));
}

fn build(add: On<Add, Curtain>, mut commands: Commands, session: Res<Session>, style: Res<Style>) {
    let doing = match session.attempt.as_ref().map(|attempt| &attempt.server) {
        Some(Server::Remote(address)) => format!("Joining {address}…"),
        _ => "Waking the island…".into(),
    };
    commands.entity(add.entity).insert((
        (theme::whole_screen(), BackgroundColor(Color::BLACK), GlobalZIndex(LAYER)),
        children![
            style.bold("Farstep", 44.0, style.highlight),
            style.text(doing, 16.0, style.faint)
        ],
    ));
}

fn fade(
    curtain: Single<(&Curtain, &mut BackgroundColor, &Children)>,
    mut words: Query<&mut Visibility>,
) {
    let (curtain, mut black, children) = curtain.into_inner();
    black.set_if_neq(BackgroundColor(Color::BLACK.with_alpha(curtain.opacity)));
    let mut words = words.iter_many_mut(children.iter().filter(|_| curtain.opacity < 1.0));
    while let Some(mut visibility) = words.fetch_next() {
        *visibility = Visibility::Hidden;
    }
}
