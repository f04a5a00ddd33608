//! The route `return`, to where the last trip began.

use bevy::prelude::*;
use farstep_shared::{
    game::{routes, sheet::Sheet},
    teleport::{Journey, Teleported},
};

use super::points::Points;
use crate::teleport::PlanTeleport;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(plan).add_observer(remember);
}

fn plan(mut plan: On<PlanTeleport>, points: Points) -> Result {
    if plan.request != routes::go_back() {
        return Ok(());
    }
    points.lead_to(&mut plan, |sheet| sheet.return_point)
}

fn remember(moved: On<Teleported>, mut characters: Query<(&mut Sheet, &Journey)>) -> Result {
    let (mut sheet, journey) = characters.get_mut(moved.entity)?;
    sheet.note_move(journey);
    Ok(())
}
