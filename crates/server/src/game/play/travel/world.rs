//! The route `world` on a lone server, which has nowhere to lead. A realm plans it itself.

use bevy::prelude::*;
use farstep_shared::{
    game::routes::WORLD,
    teleport::{Refusal, Registry},
};

use crate::teleport::PlanTeleport;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan);
}

fn plan(mut plan: On<PlanTeleport>, registry: Res<Registry>) {
    if plan.request.route() == WORLD && registry.world().is_none() {
        plan.refusals.push(Refusal::NoSuch("This server has no other worlds.".into()));
    }
}
