//! The route `world`. A realm plans it, and on a lone server it has nowhere to lead.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, routes::ChangeWorld},
    teleport::{Refusal, Registry, ReturnPoint, Route, Space},
};

use super::routes;
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<ChangeWorld>(app, |route, timings| Route {
        return_point: ReturnPoint::Keep,
        ..route.with_cast(timings.world_cast).with_cooldown(timings.world_cooldown)
    });
    app.add_observer(plan);
}

fn plan(
    mut plan: On<Plan<ChangeWorld>>,
    spaces: Query<&Space>,
    (catalogue, registry): (Res<Catalogue>, Res<Registry>),
) -> Result {
    let here = spaces.get(plan.entity)?;
    if registry.world().is_none() {
        plan.refusals.push(Refusal::NoSuch("This server has no other worlds.".into()));
    } else if here.copy.is_some() {
        plan.refusals.push(Refusal::RestrictedZone(catalogue.space_name(&here.id)));
    }
    Ok(())
}
