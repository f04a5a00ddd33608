use bevy::prelude::*;
use farstep_shared::game::language::tr;

use super::layer::LAYER;
use crate::game::{
    play::intro::Loading,
    session::{Delayed, Server, Session},
    view::{
        frame::ViewSystems,
        theme::{self, Style},
    },
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Excuse>()
        .add_observer(build)
        .add_observer(|why: On<Delayed>, mut excuse: ResMut<Excuse>| excuse.0 = Some(why.clone()))
        .add_systems(Update, explain.in_set(ViewSystems::Draw));
}

/// The latest, until the screen shows it.
#[derive(Resource, Default)]
struct Excuse(Option<Delayed>);

#[derive(Component)]
struct Caption;

fn explain(mut excuse: ResMut<Excuse>, mut caption: Single<&mut Text, With<Caption>>) {
    if let Some(why) = excuse.0.take() {
        caption.0 = why.to_string();
    }
}

fn build(add: On<Add, Loading>, mut commands: Commands, session: Res<Session>, style: Res<Style>) {
    let doing = match session.attempt.as_ref().map(|attempt| &attempt.server) {
        Some(Server::Remote(address)) => tr!("loading-joining", address = address.to_string()),
        _ => tr!("loading-waking"),
    };
    commands.entity(add.entity).insert((
        (theme::whole_screen(), GlobalZIndex(LAYER)),
        children![
            style.bold("Farstep", 44.0, style.highlight),
            (
                Caption,
                style.text(doing, 16.0, style.faint),
                TextLayout::justify(Justify::Center),
                Node { max_width: percent(92), ..default() }
            )
        ],
    ));
}
