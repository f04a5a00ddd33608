//! The minimap and the world map. North is up on both.

mod blips;
mod cartographer;
mod chart;
mod close_up;
mod lens;
mod members;
mod minimap;
mod symbols;
mod way_list;
mod world_list;
mod world_map;

use bevy::prelude::*;

pub(super) use minimap::Minimap;

pub(super) fn plugin(app: &mut App) {
    app.add_plugins((
        blips::plugin,
        chart::plugin,
        close_up::plugin,
        lens::plugin,
        way_list::plugin,
        minimap::plugin,
        members::plugin,
        world_map::plugin,
        world_list::plugin,
    ));
}
