//! Where the game answers the teleport plugin. Each route is one file, and the others hold for several.

mod blink;
mod conditions;
pub mod deposit;
mod discovery;
pub mod gate;
mod going_back;
mod home;
mod item;
pub mod landing;
mod lead;
pub(super) mod marks;
mod points;
pub mod price;
mod recall;
mod respawn;
pub mod routes;
mod seasons;
mod spaces;
pub mod spell;
mod station;
mod timing;
pub mod visit;
mod world;
mod zones;

use bevy::prelude::*;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((conditions::plugin, discovery::plugin, landing::plugin, price::plugin))
        .add_plugins((seasons::plugin, zones::plugin))
        .add_plugins((home::plugin, spell::plugin, station::plugin, respawn::plugin))
        .add_plugins((
            going_back::plugin,
            recall::plugin,
            visit::plugin,
            item::plugin,
            lead::plugin,
            gate::plugin,
            deposit::plugin,
            marks::plugin,
            spaces::plugin,
            world::plugin,
            blink::plugin,
            timing::plugin,
        ));
}
