//! The button beside the cast bar, for a player who has no Esc key.

use bevy::prelude::*;

use crate::{
    game::view::{
        frame::ViewSystems,
        theme::{self, Style, small_button},
    },
    teleport::{StopCast, TeleportStatus},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(build).add_systems(Update, show.in_set(ViewSystems::Draw));
}

#[derive(Component)]
pub(super) struct StopButton;

fn build(add: On<Add, StopButton>, mut commands: Commands, style: Res<Style>) {
    let button = small_button(&style, "Stop", |world| world.trigger(StopCast));
    commands.entity(add.entity).insert((button, AccessibleLabel::new("Stop the cast")));
}

fn show(button: Single<&mut Node, With<StopButton>>, status: Res<TeleportStatus>) {
    theme::show(button.into_inner(), status.cast().is_some());
}
