use bevy::prelude::*;

use super::{
    atlas_file,
    cooldown::Cooldowns,
    entourage::{Entourage, TravelsWith},
    gate::{Gate, GateLifetime},
    journey::{Journey, Teleporting},
    offer::RecentOffers,
    protocol, registry,
    route::Routes,
    station::Station,
    warm_point::WarmPoint,
};

/// Registers the teleport protocol, the assets and the [`Registry`](super::Registry).
/// Needs `AssetPlugin` and replicon's plugins.
pub struct TeleportPlugin;

impl Plugin for TeleportPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Routes>()
            .register_type::<(Routes, TravelsWith, Entourage, Gate, GateLifetime)>()
            .register_type::<(Journey, Teleporting, Cooldowns, RecentOffers, Station, WarmPoint)>()
            .add_plugins((protocol::plugin, registry::plugin, atlas_file::plugin));

        let world = app.world_mut();
        world.register_component::<Journey>();
        world.register_component::<Cooldowns>();
        world.register_component::<Station>();
        world.register_component::<WarmPoint>();
    }
}
