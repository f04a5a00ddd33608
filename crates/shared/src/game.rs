//! The island RPG's rules and data, as far as the server and the client both need them.

pub mod address;
pub mod advice;
pub mod appearance;
pub mod blink;
pub mod blows;
pub mod casting;
pub mod catalogue;
pub mod character;
pub mod chat;
pub mod colour;
pub mod console;
pub mod content;
pub mod copies;
#[cfg(not(target_family = "wasm"))]
pub mod data_folder;
pub mod duration;
pub mod fighting;
pub mod former;
pub mod gift;
pub mod inheritance;
pub mod landfall;
pub mod language;
pub mod linking;
pub mod marks;
pub mod moderation;
pub mod name;
pub mod net;
pub mod party;
pub mod protocol;
pub mod quests;
pub mod reach;
pub mod realm;
pub mod recent;
pub mod routes;
pub mod scatter;
pub mod seasons;
pub mod secret;
pub mod sheet;
pub mod skills;
pub mod spaces;
mod step;
pub mod stop;
pub mod storage;
pub mod text;
pub mod world;

use bevy::{app::PluginGroupBuilder, prelude::*, state::app::StatesPlugin};
use bevy_replicon::prelude::*;
pub use step::{STEP, STEPS_PER_SNAPSHOT};

use crate::teleport::{TeleportPlugin, link::LinkPlugin};

/// Bevy, as far as a program with no window needs it.
pub fn headless_engine() -> PluginGroupBuilder {
    PluginGroupBuilder::start::<MinimalPlugins>()
        // `TaskPoolPlugin` would also look in every step for tasks of the main thread's own, and there are none.
        .add(|_: &mut App| TaskPoolOptions::default().create_default_pools())
        .add(bevy::time::TimePlugin)
        .add(StatesPlugin)
        .add(AssetPlugin::default())
}

/// Replicon as both sides configure it. Each disables the other's half.
pub fn replicon() -> PluginGroupBuilder {
    RepliconPlugins.set(RepliconSharedPlugin { auth_method: AuthMethod::Custom })
}

pub fn plugin(app: &mut App) {
    app.add_plugins((
        protocol::plugin,
        TeleportPlugin,
        LinkPlugin,
        net::transport::plugin,
        sheet::plugin,
    ));
}
