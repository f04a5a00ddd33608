//! The plugin plans stations. The island adds one rule.

use bevy::prelude::*;
use farstep_shared::teleport::{Refusal, Registry, TeleportRequest};

use crate::teleport::PlanTeleport;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(refuse_own_destination);
}

fn refuse_own_destination(mut plan: On<PlanTeleport>, registry: Res<Registry>) {
    if let TeleportRequest::Station { station, destination } = &plan.request
        && let Some(station) = registry.station(station)
        && let Some(destination) = registry.destination(destination)
        && station.stands_at(destination, registry.atlas())
    {
        plan.refusals.push(Refusal::AlreadyThere(destination.name.clone()));
    }
}
