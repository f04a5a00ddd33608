//! The route to a mark.

use bevy::prelude::*;
use farstep_shared::game::routes::{self, RECALL};

use super::points::Points;
use crate::teleport::PlanTeleport;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan);
}

fn plan(mut plan: On<PlanTeleport>, points: Points) -> Result {
    let Some(name) = routes::choice(&plan.request, &RECALL).map(String::from) else {
        return Ok(());
    };
    points.lead_to(&mut plan, |sheet| Some(sheet.marks.get(&name)?.spot))
}
