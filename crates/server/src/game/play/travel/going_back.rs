//! The route `return`, to where the last trip began.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        language::tr,
        routes::{GoBack, RETURN},
        sheet::Sheet,
    },
    teleport::{Journey, ReturnPoint, Route, TeleportStarted, Teleported},
};

use super::{points::Points, routes};
use crate::teleport::Plan;

pub(super) fn plugin(app: &mut App) {
    routes::add::<GoBack>(app, |route, timings| Route {
        return_point: ReturnPoint::Clear,
        ..route.with_cast(timings.return_cast).with_cooldown(timings.return_cooldown)
    });
    app.add_observer(plan).add_observer(remember).add_observer(warn_of_a_lost_point);
}

fn plan(mut plan: On<Plan<GoBack>>, sheets: Query<&Sheet>, points: Points) -> Result {
    let sheet = sheets.get(plan.entity)?;
    let point = sheet.return_point.as_ref().map(|point| points.or_home(point, sheet));
    points.lead_to(&mut plan, point.ok_or_else(|| tr!("server-no-return")));
    Ok(())
}

fn warn_of_a_lost_point(
    started: On<TeleportStarted>,
    sheets: Query<&Sheet>,
    points: Points,
    commands: Commands,
) {
    let sheet = sheets.get(started.entity).ok().filter(|_| started.route == RETURN);
    points.warn_if_gone(commands, started.entity, sheet.and_then(|it| it.return_point.as_ref()));
}

fn remember(moved: On<Teleported>, mut characters: Query<(&mut Sheet, &Journey)>) -> Result {
    let (mut sheet, journey) = characters.get_mut(moved.entity)?;
    if journey.return_point() != ReturnPoint::Keep {
        sheet.note_move(journey);
    }
    Ok(())
}
