#![doc = include_str!("guide.md")]

use bevy::{app::PluginGroupBuilder, prelude::*};
/// The version of replicon that the plugin is built on.
pub use bevy_replicon;
#[cfg(feature = "client")]
pub use farstep_client::teleport as client;
#[cfg(feature = "server")]
pub use farstep_server::teleport as server;
pub use farstep_shared::teleport as shared;
#[cfg(feature = "testing")]
pub use farstep_shared::teleport::testing;

/// What most games use: `use bevy_farstep::prelude::*;`.
pub mod prelude {
    #[cfg(feature = "client")]
    pub use farstep_client::prelude::*;
    #[cfg(feature = "server")]
    pub use farstep_server::prelude::*;
    #[cfg(not(any(feature = "client", feature = "server")))]
    pub use farstep_shared::prelude::*;

    pub use crate::TeleportPlugins;
}

/// The shared plugin, and the server's and the client's as far as their features are on. With both, it makes
/// a listen server. Add it after Bevy's plugins and replicon's.
pub struct TeleportPlugins;

impl PluginGroup for TeleportPlugins {
    fn build(self) -> PluginGroupBuilder {
        let group = PluginGroupBuilder::start::<Self>().add(shared::TeleportPlugin);
        #[cfg(feature = "server")]
        let group = group.add(server::TeleportServerPlugin);
        #[cfg(feature = "client")]
        let group = group.add_group(client::TeleportClientPlugins);
        group
    }
}
