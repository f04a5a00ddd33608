//! The island RPG's rules and data, as far as the server and the client both need them.

pub mod catalogue;
pub mod character;
pub mod console;
pub mod content;
pub mod duration;
pub mod name;
pub mod net;
pub mod orders;
pub mod secret;
pub mod sheet;
pub mod skills;
pub mod world;

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::prelude::*;

use crate::teleport::{TeleportPlugin, link::LinkPlugin};

/// One pass of the server's simulation.
pub const STEP: Duration = Duration::from_millis(50);

/// The server sends a snapshot once in this many steps.
pub const STEPS_PER_SNAPSHOT: u32 = 2;

/// Replicon as both sides configure it. Each disables the other's half.
pub fn replicon() -> bevy::app::PluginGroupBuilder {
    RepliconPlugins.set(RepliconSharedPlugin { auth_method: AuthMethod::Custom })
}

pub fn plugin(app: &mut App) {
    app.add_plugins((net::plugin, TeleportPlugin, LinkPlugin, sheet::plugin));
}
