//! What a space requires, and the routes that it bars. They hold for every way in, wherever it lands.

use bevy::prelude::*;
use farstep_shared::{
    game::catalogue::Catalogue,
    teleport::{Refusal, RouteId, Space},
};

use crate::teleport::CheckPlan;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(check);
}

fn check(mut plan: On<CheckPlan>, spaces: Query<&Space>, catalogue: Res<Catalogue>) -> Result {
    let here = spaces.get(plan.entity)?;
    if let Some(rules) = catalogue.spaces.get(&plan.space.id).filter(|_| plan.space != *here) {
        plan.requirements.extend(rules.requirements.iter().cloned());
    }
    let barrier = barrier(&catalogue, &plan.route, here, &plan.space);
    plan.refusals.extend(barrier);
    Ok(())
}

/// Why a route may not lead from one space to another.
pub(super) fn barrier(
    catalogue: &Catalogue,
    route: &RouteId,
    from: &Space,
    to: &Space,
) -> Option<Refusal> {
    let rules = |space: &Space| catalogue.spaces.get(&space.id).filter(|_| from.id != to.id);
    let leaving = rules(from).filter(|it| it.bars.leaving.contains(route));
    let entering = rules(to).filter(|it| it.bars.entering.contains(route));
    (leaving.map(|it| Refusal::RestrictedZone(it.name.clone())))
        .or(entering.map(|it| Refusal::NoEntry(it.name.clone())))
}
