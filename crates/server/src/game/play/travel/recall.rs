//! The route `recall`, to a mark.

use bevy::prelude::*;
use farstep_shared::game::{routes::Recall, sheet::Sheet, text::one_line};

use super::{points::Points, routes};
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<Recall>(app, |route, timings| route.with_cast(timings.recall_cast));
    app.add_observer(plan);
}

fn plan(mut plan: On<Plan<Recall>>, sheets: Query<&Sheet>, points: Points) -> Result {
    let name = plan.request.0.as_str();
    let spot = sheets.get(plan.entity)?.marks.get(name).map(|mark| mark.spot);
    let spot = spot.ok_or_else(|| format!("You have no mark called {}.", one_line(name)));
    points.lead_to(&mut plan, spot);
    Ok(())
}
