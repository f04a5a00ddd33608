//! The route `recall`, to a mark.

use bevy::prelude::*;
use farstep_shared::{
    game::{language::tr, routes::Recall, sheet::Sheet, text::one_line},
    teleport::{Journey, TeleportStarted},
};

use super::{points::Points, routes};
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<Recall>(app, |route, timings| route.with_cast(timings.recall_cast));
    app.add_observer(plan).add_observer(warn_of_a_lost_mark);
}

fn plan(mut plan: On<Plan<Recall>>, sheets: Query<&Sheet>, points: Points) -> Result {
    let name = plan.request.0.as_str();
    let sheet = sheets.get(plan.entity)?;
    let spot = sheet.marks.get(name).map(|mark| points.or_home(&mark.spot, sheet));
    let spot = spot.ok_or_else(|| tr!("server-no-mark", name = one_line(name)));
    points.lead_to(&mut plan, spot);
    Ok(())
}

fn warn_of_a_lost_mark(
    started: On<TeleportStarted>,
    travellers: Query<(&Sheet, &Journey)>,
    points: Points,
    commands: Commands,
) {
    let mark = travellers.get(started.entity).ok().and_then(|(sheet, journey)| {
        sheet.marks.get(journey.request()?.decode::<Recall>()?.0.as_str())
    });
    points.warn_if_gone(commands, started.entity, mark.map(|mark| &mark.spot));
}
