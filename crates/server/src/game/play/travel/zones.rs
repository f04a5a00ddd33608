//! The routes that a zone's `bars` stop at its edge. A zone without them is a condition, which stops every route.

use bevy::prelude::*;
use farstep_shared::{
    game::catalogue::Catalogue,
    teleport::{Destination, Location, Refusal, Registry, RouteId, Space},
};

use crate::teleport::{CheckPlan, Target};

pub(super) fn plugin(app: &mut App) {
    app.add_observer(check);
}

fn check(
    mut plan: On<CheckPlan>,
    travellers: Query<(&Space, &Transform)>,
    (catalogue, registry): (Res<Catalogue>, Res<Registry>),
) -> Result {
    let (space, at) = travellers.get(plan.entity)?;
    let (route, from) = (&plan.route, (space, at.translation));
    let barrier = match &plan.target {
        Target::Destination(id) => {
            registry.destination(id).and_then(|to| barrier_to(&catalogue, route, from, to))
        }
        target => target.point().and_then(|to| barrier(&catalogue, route, from, &to, false)),
    };
    plan.refusals.extend(barrier);
    Ok(())
}

/// Why a route may not lead from a point to a destination.
pub(super) fn barrier_to(
    catalogue: &Catalogue,
    route: &RouteId,
    from: (&Space, Vec3),
    to: &Destination,
) -> Option<Refusal> {
    barrier(catalogue, route, from, &to.location(), to.scatter.is_some())
}

/// A trip within a zone neither leaves it nor enters it. One that scatters lands outside every zone if it can.
fn barrier(
    catalogue: &Catalogue,
    route: &RouteId,
    (space, from): (&Space, Vec3),
    to: &Location,
    scatters: bool,
) -> Option<Refusal> {
    let refusals = catalogue.zones.values().filter_map(|zone| {
        let bars = zone.bars.as_ref()?;
        let ends_inside = zone.contains(&to.space, to.position);
        if zone.contains(space, from) {
            (bars.leaving.contains(route) && (scatters || !ends_inside))
                .then(|| Refusal::RestrictedZone(zone.name.clone()))
        } else {
            (bars.entering.contains(route) && ends_inside)
                .then(|| Refusal::NoEntry(zone.name.clone()))
        }
    });
    refusals.min()
}
