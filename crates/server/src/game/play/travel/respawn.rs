use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, character::Health, protocol::Notice},
    teleport::{RouteId, Space, Teleported},
};

use crate::{
    game::play::{
        combat::Died,
        happenings::{Happened, Happening},
        notices::Notify,
    },
    teleport::{TeleportEntityCommands, Traveller},
};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(start).add_observer(revive);
}

fn start(
    died: On<Died>,
    mut commands: Commands,
    players: Query<(&Space, &Transform), With<Traveller>>,
    catalogue: Res<Catalogue>,
) {
    let (entity, shrine) = (died.0, catalogue.origins.respawn.clone());
    if let Ok((space, at)) = players.get(entity) {
        commands.trigger(Happened::to(entity, Happening::death(space, at.translation)));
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
