//! Keeps the island's routes in step with the operator's timings, which a reload can change.

use bevy::prelude::*;
use farstep_shared::{
    game::routes::PointTimings,
    teleport::{Route, RouteId, RouteRequest, Routes, Timings},
};

use crate::teleport::TeleportAppExt;

/// Gives a route that moves at once its timings and its policy.
type Declare = fn(Route, &PointTimings) -> Route;

#[derive(Resource, Default)]
struct Declarations(Vec<(RouteId, Declare)>);

/// Adds a route that has a request of its own.
pub(super) fn add<R: RouteRequest>(app: &mut App, declare: Declare) {
    app.add_route::<R>(|route| route);
    add_built_in(app, R::ROUTE, declare);
}

/// Adds a route that the plugin has a request for.
pub(super) fn add_built_in(app: &mut App, id: RouteId, declare: Declare) {
    let world = app.world_mut();
    world.get_resource_or_init::<Declarations>().0.push((id, declare));
    let timings = world.resource::<Routes>().timings().clone();
    let points = world.resource::<PointTimings>().clone();
    set_timings(world, &timings, points);
}

pub fn set_timings(world: &mut World, timings: &Timings, points: PointTimings) {
    let mut routes = Routes::new(timings);
    routes.insert(Route::gate(timings));
    for (id, declare) in &world.get_resource_or_init::<Declarations>().0 {
        routes.insert(declare(Route::instant(id.clone(), timings), &points));
    }
    world.insert_resource(routes);
    world.insert_resource(points);
}
