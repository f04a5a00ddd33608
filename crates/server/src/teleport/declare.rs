//! Where a host game declares its own routes and orders.

use bevy::prelude::*;
use farstep_shared::teleport::{PlayerOrder, Route, RouteRequest, Routes};

use super::{
    orders::{self, OrderHandlers},
    plan::{self, Planners},
};

/// Declares routes and orders on the server. Clients need no declaration.
pub trait TeleportAppExt {
    /// Adds the route that `R` asks for. `declare` gets a route that moves at once, with the fades of the
    /// [`Routes`] in force, and returns it with its timings and its policy. Plan it in an observer of
    /// [`Plan<R>`](super::Plan).
    ///
    /// If you insert `Routes` of your own, do that first.
    fn add_route<R: RouteRequest>(&mut self, declare: impl FnOnce(Route) -> Route) -> &mut Self;

    /// Lets clients send `O`. Carry it out in an observer of [`Ordered<O>`](super::Ordered).
    fn add_order<O: PlayerOrder>(&mut self) -> &mut Self;
}

impl TeleportAppExt for App {
    #[track_caller]
    fn add_route<R: RouteRequest>(&mut self, declare: impl FnOnce(Route) -> Route) -> &mut Self {
        let mut planners = self.world_mut().get_resource_or_init::<Planners>();
        let is_new = planners.0.insert(R::ROUTE, plan::plan_as::<R>).is_none();
        assert!(is_new, "the route `{}` is declared twice", R::ROUTE);

        let mut routes = self.world_mut().get_resource_or_init::<Routes>();
        let route = declare(Route::instant(R::ROUTE, routes.timings()));
        routes.insert(Route { id: R::ROUTE, ..route });
        self
    }

    #[track_caller]
    fn add_order<O: PlayerOrder>(&mut self) -> &mut Self {
        let mut handlers = self.world_mut().get_resource_or_init::<OrderHandlers>();
        let is_new = handlers.0.insert(O::ID, orders::hear_as::<O>).is_none();
        assert!(is_new, "the order `{}` is declared twice", O::ID);
        self
    }
}
