//! The island RPG's client. [`logic`] is all of it that needs no window; `view` draws it.

pub mod cli;
pub mod console;
mod log;
pub mod neighbours;
pub mod player;
mod pose;
pub mod preferences;
mod sculpt;
pub mod session;
mod sight;
pub mod streaming;
pub mod view;

use bevy::{app::PluginGroupBuilder, prelude::*, state::app::StatesPlugin};
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    catalogue::Catalogue,
    console::Printer,
    content::{Content, Source},
};

use crate::teleport::{TeleportClientSystems, TransitionPlugin};
pub use log::MessageLog;

/// What the player brings to every session.
#[derive(Resource, Clone)]
pub struct Profile {
    /// Keys, known servers, preferences and the embedded server's save.
    pub data: std::path::PathBuf,
    /// Its terrain and props are what this client draws. The rest is for an embedded server.
    pub content: Content,
    pub source: Source,
    pub settings: farstep_server::game::settings::Settings,
}

/// Bevy, as far as a client with no window needs it.
pub fn headless_engine() -> PluginGroupBuilder {
    PluginGroupBuilder::start::<MinimalPlugins>()
        .add(TaskPoolPlugin::default())
        .add(bevy::time::TimePlugin)
        .add(StatesPlugin)
        .add(AssetPlugin::default())
}

/// Adds everything but the engine and the view.
pub fn logic(app: &mut App, profile: Profile, printer: Printer) {
    app.add_plugins((
        farstep_shared::game::replicon().disable::<ServerPlugin>().disable::<ServerMessagePlugin>(),
        farstep_shared::game::plugin,
        TransitionPlugin,
    ))
    .insert_resource(farstep_shared::game::world::Ground::bare(
        profile.content.ground.island.clone(),
    ))
    .init_resource::<Catalogue>()
    .insert_resource(profile)
    .insert_resource(printer)
    .configure_sets(
        Update,
        (
            GameSystems::Hear.before(TeleportClientSystems::Receive),
            GameSystems::Predict
                .after(TeleportClientSystems::Advance)
                .before(TeleportClientSystems::Input),
            GameSystems::Place
                .after(TeleportClientSystems::Present)
                .before(TeleportClientSystems::Draw),
        ),
    )
    .add_plugins((session::plugin, player::plugin, neighbours::plugin, streaming::plugin))
    .add_plugins((sight::plugin, log::plugin, console::plugin));
}

/// The game's part of a frame, threaded through [`TeleportClientSystems`].
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum GameSystems {
    /// The server's private messages.
    Hear,
    /// The player's own character moves, and jumps if the cut has been made.
    Predict,
    /// Everyone else does.
    Place,
}
