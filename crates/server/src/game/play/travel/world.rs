//! The route `world`. A realm plans it, and on a lone server it has nowhere to lead.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        language::tr,
        routes::{ChangeWorld, LOCK_RADIUS},
    },
    teleport::{Arrival, Refusal, Registry, ReturnPoint, Route, Space},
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
    places: Query<(&Space, &Transform)>,
    (catalogue, registry): (Res<Catalogue>, Res<Registry>),
) -> Result {
    let (here, at) = places.get(plan.entity)?;
    // A place that lies in that world alone is new ground to one who stands on its spot here.
    let (spot, to) = (Arrival::from(at).in_space(here.clone()), plan.request.0.clone());
    let locks = registry
        .locks_around(&spot, LOCK_RADIUS)
        .filter(|(_, it)| it.world.as_ref() == Some(&to) && registry.world() != Some(&to));
    plan.requirements.extend(
        locks.flat_map(|(_, it)| &it.requirements).filter(|it| !it.is_discovery()).cloned(),
    );
    if registry.world().is_none() {
        plan.refusals.push(Refusal::NoSuch(tr!("server-no-other-worlds")));
    } else if here.copy.is_some() {
        plan.refusals.push(Refusal::RestrictedZone(catalogue.space_name(&here.id)));
    }
    Ok(())
}
