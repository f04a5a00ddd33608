//! The route `return`, to where the last trip began.

use bevy::prelude::*;
use farstep_shared::{
    game::{routes::GoBack, sheet::Sheet},
    teleport::{Journey, ReturnPoint, Route, Teleported},
};

use super::{points::Points, routes};
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<GoBack>(app, |route, timings| Route {
        return_point: ReturnPoint::Clear,
        ..route.with_cast(timings.return_cast).with_cooldown(timings.return_cooldown)
    });
    app.add_observer(plan).add_observer(remember);
}

fn plan(mut plan: On<Plan<GoBack>>, sheets: Query<&Sheet>, points: Points) -> Result {
    let point = sheets.get(plan.entity)?.return_point;
    points.lead_to(&mut plan, point.ok_or("You have made no trip to return from.".into()));
    Ok(())
}

fn remember(moved: On<Teleported>, mut characters: Query<(&mut Sheet, &Journey)>) -> Result {
    let (mut sheet, journey) = characters.get_mut(moved.entity)?;
    sheet.note_move(journey);
    Ok(())
}
