//! The button beside the cast bar, for a player who has no Esc key.

use bevy::prelude::*;
use farstep_shared::game::language::tr;

use crate::{
    game::view::{
        frame::ViewSystems,
        reword::{Caption, reworded},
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
    let button = small_button(&style, "", |world| world.trigger(StopCast));
    commands.entity(add.entity).insert((
        button,
        reworded(|| (Caption(tr!("hud-stop")), AccessibleLabel(tr!("hud-stop-label")))),
    ));
}

fn show(button: Single<&mut Node, With<StopButton>>, status: Res<TeleportStatus>) {
    theme::show(button.into_inner(), status.cast().is_some());
}
