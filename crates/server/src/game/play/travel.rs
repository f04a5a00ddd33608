//! Where the game answers the teleport plugin. Each route is one file, and `conditions` and `landing`
//! hold for them all.

mod conditions;
mod home;
pub mod landing;
mod respawn;
pub mod spell;
mod station;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((conditions::plugin, landing::plugin)).add_plugins((
        home::plugin,
        spell::plugin,
        station::plugin,
        respawn::plugin,
    ));
}
