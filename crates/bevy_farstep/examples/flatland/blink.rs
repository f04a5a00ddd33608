//! A whole route: its request, its timings, where it leads and what it costs.

use std::time::Duration;

use bevy::prelude::*;
use bevy_farstep::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hero::mana;

pub const FARTHEST: u8 = 12;

/// A hop straight ahead.
#[derive(Serialize, Deserialize)]
pub struct Blink {
    pub metres: u8,
}

impl RouteRequest for Blink {
    const ROUTE: RouteId = RouteId::from_static("blink");
}

pub fn server(app: &mut App) {
    app.add_observer(plan).add_route::<Blink>(|route| {
        route.with_cast(Duration::from_millis(750)).with_cooldown(Duration::from_secs(3))
    });
}

fn plan(mut plan: On<Plan<Blink>>, heroes: Query<(&Space, &Transform)>) -> Result {
    let ((space, at), metres) = (heroes.get(plan.entity)?, plan.request.metres.min(FARTHEST));
    let position = at.translation + at.forward() * f32::from(metres);
    plan.target = Some(Arrival { position, ..at.into() }.in_space(space.clone()).into());
    plan.price = mana(metres.into());
    Ok(())
}
