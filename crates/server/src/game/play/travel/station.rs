//! The plugin plans stations, with their fares. The island adds its walls, and one rule.

use bevy::prelude::*;
use farstep_shared::{
    game::world::Grounds,
    teleport::{Refusal, Registry, Space, TeleportRequest},
};

use crate::teleport::PlanTeleport;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan);
}

fn plan(
    mut plan: On<PlanTeleport>,
    travellers: Query<(&Space, &Transform)>,
    (registry, grounds): (Res<Registry>, Res<Grounds>),
) -> Result {
    let TeleportRequest::Station { station, destination: id } = &plan.request else {
        return Ok(());
    };
    let Some(station) = registry.station(station) else { return Ok(()) };
    if let Some(destination) = registry.destination(id).filter(|_| registry.is_at(station, id)) {
        // Nobody is asked for the fare to where they stand.
        plan.price = default();
        plan.refusals.push(Refusal::AlreadyThere(destination.name.clone()));
    }
    let (space, &Transform { translation: here, .. }) = travellers.get(plan.entity)?;
    if registry.reaches(station, space, here)
        && grounds.of(space).is_walled_off(here, station.position)
    {
        plan.refusals.push(Refusal::OutOfRange(station.name.clone()));
    }
    Ok(())
}
