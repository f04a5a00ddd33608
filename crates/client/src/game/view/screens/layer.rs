//! What every screen shares.

use bevy::prelude::*;

use crate::teleport::CoverPlugin;

/// Above the teleport's cover, so that a player can leave even in the dark.
pub(super) const LAYER: i32 = CoverPlugin::LAYER + 10;

pub(super) fn quit(world: &mut World) {
    world.init_resource::<crate::game::console::Quitting>();
}
