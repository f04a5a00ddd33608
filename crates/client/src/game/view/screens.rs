//! What covers the game: the title, the curtain, the Esc menu and the news of a lost connection.

mod curtain;
#[cfg(debug_assertions)]
mod debug_console;
mod disconnected;
mod menu;
mod title;

use bevy::prelude::*;

use crate::{game::session::Screen, teleport::CoverPlugin};

/// Above the teleport's cover, so that a player can leave even in the dark.
const LAYER: i32 = CoverPlugin::LAYER + 10;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Overlay>()
        .add_plugins((curtain::plugin, disconnected::plugin, menu::plugin, title::plugin))
        .add_systems(OnExit(Screen::Playing), |mut overlay: ResMut<NextState<Overlay>>| {
            overlay.set(Overlay::None)
        });
    #[cfg(debug_assertions)]
    app.add_plugins(debug_console::plugin);
}

/// What has the keyboard during play, if the character does not.
#[derive(States, Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub(super) enum Overlay {
    #[default]
    None,
    Menu,
    #[cfg(debug_assertions)]
    DebugConsole,
}

fn quit(world: &mut World) {
    world.init_resource::<crate::game::console::Quitting>();
}
