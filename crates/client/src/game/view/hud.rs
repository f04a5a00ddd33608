//! The layout of everything that is on screen during play.

mod dialogue;
mod inventory;
mod log;
mod panels;
mod plates;
mod prompt;
mod skills;
mod spellbook;
mod tooltip;
mod vitals;

use bevy::prelude::*;

use super::{
    map::Minimap,
    theme::{column, row},
};
use crate::{
    game::session::Screen,
    teleport::{CastBar, HomeButton, StationPrompt},
};
pub(super) use dialogue::Dialogue;
pub(super) use panels::Panel;
pub(super) use plates::Plate;
pub(super) use tooltip::Tooltip;

const MARGIN: f32 = 14.0;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        dialogue::plugin,
        log::plugin,
        panels::plugin,
        plates::plugin,
        prompt::plugin,
    ))
    .add_plugins((tooltip::plugin, vitals::plugin))
    .add_systems(Startup, spawn)
    .add_systems(Update, show.run_if(state_changed::<Screen>));
}

#[derive(Component)]
struct Hud;

fn spawn(mut commands: Commands) {
    let edge = px(MARGIN);
    let pinned =
        |node: Node| (Node { position_type: PositionType::Absolute, ..node }, Pickable::IGNORE);
    let home_tip =
        Tooltip("Home teleport (H)\nFree, but slow: walking or combat ends the cast.".into());
    commands.spawn((
        Hud,
        pinned(Node { width: percent(100), height: percent(100), ..default() }),
        children![
            (pinned(Node { left: edge, top: edge, ..default() }), children![vitals::Vitals]),
            (pinned(Node { right: edge, top: edge, ..default() }), children![Minimap]),
            (pinned(Node { left: edge, bottom: edge, ..default() }), children![log::LogView]),
            (
                pinned(Node {
                    right: edge,
                    bottom: edge,
                    align_items: AlignItems::End,
                    ..column(8.0)
                }),
                children![panels::Drawer, (row(6.0), panels::Tabs)],
            ),
            (
                pinned(Node {
                    width: percent(100),
                    bottom: edge,
                    align_items: AlignItems::Center,
                    ..column(10.0)
                }),
                children![
                    dialogue::DialogueView,
                    (row(8.0), Pickable::IGNORE, children![StationPrompt, prompt::Prompt]),
                    CastBar,
                    (HomeButton, home_tip)
                ],
            ),
        ],
    ));
}

fn show(screen: Res<State<Screen>>, mut hud: Single<&mut Visibility, With<Hud>>) {
    **hud = if matches!(**screen, Screen::Entering | Screen::Playing) {
        Visibility::Inherited
    } else {
        Visibility::Hidden
    };
}
