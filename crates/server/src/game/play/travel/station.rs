//! The plugin plans stations. The island adds their fares, its walls, and one rule.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Stacks, world::Ground},
    teleport::{NetworkReaches, Refusal, Registry, TeleportRequest},
};

use super::price::Purses;
use crate::teleport::{PayForTeleport, PlanTeleport};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(mind_walls).add_observer(pay);
}

fn fare(registry: &Registry, request: &TeleportRequest) -> Option<Stacks> {
    registry.fare(request).map(|fare| [(fare.key.as_str().into(), fare.amount)].into())
}

fn plan(mut plan: On<PlanTeleport>, purses: Purses, registry: Res<Registry>) -> Result {
    if let TeleportRequest::Station { station, destination: id } = &plan.request
        && let Some((station, destination)) =
            registry.station(station).zip(registry.destination(id))
        && registry.is_at(station, id)
    {
        // Nobody is asked for the fare to where they stand.
        plan.refusals.push(Refusal::AlreadyThere(destination.name.clone()));
        return Ok(());
    }
    fare(&registry, &plan.request).map_or(Ok(()), |fare| purses.check(&mut plan, &fare))
}

fn mind_walls(
    mut plan: On<PlanTeleport>,
    travellers: Query<&Transform>,
    (registry, reaches, ground): (Res<Registry>, Res<NetworkReaches>, Res<Ground>),
) -> Result {
    let TeleportRequest::Station { station, .. } = &plan.request else { return Ok(()) };
    let here = travellers.get(plan.entity)?.translation;
    if let Some(station) = registry.station(station).filter(|it| reaches.allows(it, here))
        && ground.is_walled_off(here, station.position)
    {
        plan.refusals.push(Refusal::OutOfRange(station.name.clone()));
    }
    Ok(())
}

fn pay(mut payment: On<PayForTeleport>, mut purses: Purses, registry: Res<Registry>) -> Result {
    fare(&registry, &payment.request).map_or(Ok(()), |fare| purses.take(&mut payment, fare))
}
