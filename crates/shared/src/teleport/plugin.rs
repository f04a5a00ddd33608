use bevy::prelude::*;

use super::{
    cooldown::Cooldowns,
    entourage::{Entourage, TravelsWith},
    gate::{Gate, GateLifetime},
    journey::{Journey, Teleporting},
    offer::RecentOffers,
    protocol, registry,
    route::Routes,
    station::{NetworkReaches, Station},
    warm_point::WarmPoint,
};

/// Registers the teleport protocol, the [`Destination`](super::Destination) asset and the [`Registry`](super::Registry).
/// Needs `AssetPlugin` and replicon's plugins.
pub struct TeleportPlugin;

impl Plugin for TeleportPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Routes>()
            .init_resource::<NetworkReaches>()
            .register_type::<(Routes, NetworkReaches, TravelsWith, Entourage, Gate, GateLifetime)>()
            .register_type::<(Journey, Teleporting, Cooldowns, RecentOffers, Station, WarmPoint)>()
            .add_plugins((protocol::plugin, registry::plugin));

        let world = app.world_mut();
        world.register_component::<Journey>();
        world.register_component::<Cooldowns>();
        world.register_component::<Station>();
        world.register_component::<WarmPoint>();
    }
}
