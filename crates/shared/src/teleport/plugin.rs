use bevy::prelude::*;

use super::{
    atlas_file,
    cooldown::Cooldowns,
    entourage::{Entourage, TravelsWith},
    gate::{Gate, GateLifetime},
    journey::{Journey, Teleporting},
    level::{Level, LevelLoading, Levels},
    offer::RecentOffers,
    protocol, registry,
    route::Routes,
    space::{Copies, Space},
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
            .register_type::<(Space, Copies, Level, LevelLoading)>()
            .init_resource::<Levels>()
            .add_observer(place_gate)
            .add_plugins((protocol::plugin, registry::plugin, atlas_file::plugin));

        let world = app.world_mut();
        world.register_component::<Journey>();
        world.register_component::<Cooldowns>();
        world.register_component::<Station>();
        world.register_component::<WarmPoint>();
    }
}

fn place_gate(insert: On<Insert, Gate>, mut commands: Commands, gates: Query<&Gate>) -> Result {
    commands.entity(insert.entity).try_insert(gates.get(insert.entity)?.space.clone());
    Ok(())
}
