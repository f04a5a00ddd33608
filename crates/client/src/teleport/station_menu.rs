//! Using a station: its prompt, its menu and the confirm dialog.
//!
//! [`StationMenu`] is the whole state. The other files draw the menu, and change it on input.

mod actions;
mod dialog;
mod favourites;
mod gamepad;
mod keys;
mod list;
mod long_list;
mod prompt;
mod state;

use bevy::prelude::*;

use super::{sets::TeleportClientSystems, widget};
pub use favourites::FavouriteDestinations;
pub use prompt::{StationExamined, StationPrompt};
pub use state::{OpenStationMenu, StationMenu, TravelAdvice};
use state::{answer, choose, open, refresh, warm_ahead};

/// The station prompt, menu and confirm dialog, by mouse, keyboard and gamepad.
pub struct StationMenuPlugin;

impl Plugin for StationMenuPlugin {
    fn build(&self, app: &mut App) {
        widget::require(app);
        app.register_type::<(StationPrompt, FavouriteDestinations)>()
            .init_resource::<StationMenu>()
            .init_resource::<TravelAdvice>()
            .init_resource::<FavouriteDestinations>()
            .add_plugins(gamepad::plugin)
            .add_observer(favourites::toggle)
            .add_observer(open)
            .add_observer(choose)
            .add_observer(answer)
            .add_observer(prompt::build)
            .add_systems(
                Update,
                (
                    keys::read.in_set(TeleportClientSystems::Input),
                    (
                        refresh,
                        warm_ahead,
                        list::draw,
                        list::fill,
                        (list::mark_selection, list::explain_controls),
                        dialog::draw,
                        (prompt::show, prompt::label_keys),
                    )
                        .chain()
                        .in_set(TeleportClientSystems::Draw),
                ),
            );
    }
}
