//! A route to where the last journey began.

use std::time::Duration;

use bevy::prelude::*;
use bevy_farstep::prelude::*;
use serde::{Deserialize, Serialize};

use crate::hero::mana;

#[derive(Serialize, Deserialize)]
pub struct Back;

impl RouteRequest for Back {
    const ROUTE: RouteId = RouteId::from_static("back");
}

#[derive(Component)]
struct WayBack(Location);

pub fn server(app: &mut App) {
    app.add_route::<Back>(|route| route.with_cast(Duration::from_secs(1)));
    app.add_observer(remember).add_observer(plan);
}

fn remember(moved: On<Teleported>, mut commands: Commands, journeys: Query<&Journey>) {
    if let Ok(journey) = journeys.get(moved.entity)
        && journey.return_point() == ReturnPoint::Set
    {
        commands.entity(moved.entity).insert(WayBack(journey.source().clone()));
    }
}

fn plan(mut plan: On<Plan<Back>>, ways: Query<&WayBack>) {
    plan.target = ways.get(plan.entity).ok().map(|way| way.0.clone().into());
    plan.price = mana(10);
}
