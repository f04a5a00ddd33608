//! What covers the game: the title, the loading screen's words, the Esc menu and the news of a lost connection.

#[cfg(all(debug_assertions, not(target_family = "wasm")))]
mod debug_console;
mod disconnected;
mod download;
mod layer;
mod loading;
mod menu;
#[cfg(not(target_family = "wasm"))]
mod title;

use bevy::prelude::*;

use super::open::Overlay;
use crate::game::session::Screen;

pub(super) fn plugin(app: &mut App) {
    app.init_state::<Overlay>()
        .add_plugins((loading::plugin, download::plugin, disconnected::plugin, menu::plugin))
        .add_systems(OnExit(Screen::Playing), |mut overlay: ResMut<NextState<Overlay>>| {
            overlay.set(Overlay::None)
        });
    // In a browser, the page is the title screen.
    #[cfg(not(target_family = "wasm"))]
    app.add_plugins(title::plugin);
    #[cfg(all(debug_assertions, not(target_family = "wasm")))]
    app.add_plugins(debug_console::plugin);
}
