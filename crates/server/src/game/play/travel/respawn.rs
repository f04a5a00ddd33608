use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, character::Health, protocol::Notice},
    teleport::{RouteId, Teleported},
};

use crate::{
    game::play::{combat::Died, notices::Notify},
    teleport::{TeleportEntityCommands, Traveller},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start).add_observer(revive);
}

fn start(
    died: On<Died>,
    mut commands: Commands,
    players: Query<(), With<Traveller>>,
    catalogue: Res<Catalogue>,
) {
    let (entity, shrine) = (died.0, catalogue.origins.respawn.clone());
    if players.contains(entity) {
        commands.trigger(Notify { entity, notice: Notice::Died });
        commands.entity(entity).force_teleport(RouteId::RESPAWN, shrine);
    }
}

fn revive(moved: On<Teleported>, mut characters: Query<&mut Health>) -> Result {
    if moved.route == RouteId::RESPAWN {
        let mut health = characters.get_mut(moved.entity)?;
        health.current = health.full;
    }
    Ok(())
}
