//! The island's routes beyond the plugin's own: their data, their requests and their price.

use std::time::Duration;

use super::{
    catalogue::{Catalogue, ItemId, Stacks},
    marks::MarkName,
};
use crate::teleport::{Route, RouteId, Routes, TICK, TeleportRequest, Timings, WorldId};

pub const RETURN: RouteId = RouteId::from_static("return");
pub const RECALL: RouteId = RouteId::from_static("recall");
pub const ITEM: RouteId = RouteId::from_static("item");
pub const WORLD: RouteId = RouteId::from_static("world");

/// A point this near a destination's arrival has that destination's requirements, in metres.
pub const LOCK_RADIUS: f32 = 60.0;
/// How far from its point a character may land, in metres.
pub const LANDING_RADIUS: f32 = 3.0;

const ITEM_FLIGHT: Duration = TICK.saturating_mul(3);
const POINT_RUNE: ItemId = ItemId::from_static("law_rune");

/// The durations of the routes to points that players choose.
#[derive(Clone, Debug, PartialEq)]
pub struct PointTimings {
    pub return_cast: Duration,
    pub return_cooldown: Duration,
    pub recall_cast: Duration,
    pub visit_cast: Duration,
    pub world_cast: Duration,
    pub world_cooldown: Duration,
}

impl Default for PointTimings {
    fn default() -> Self {
        let [return_cast, return_cooldown, recall_cast, visit_cast, world_cast, world_cooldown] =
            [3, 60, 5, 5, 3, 10].map(Duration::from_secs);
        Self { return_cast, return_cooldown, recall_cast, visit_cast, world_cast, world_cooldown }
    }
}

pub fn all(timings: &Timings, points: &PointTimings) -> Routes {
    let cast = |id, cast: Duration| Route {
        cast,
        // Longer than the fade, so that the caster sees it begin.
        vanish: (timings.fade_out + TICK).min(cast),
        ..Route::instant(id, timings)
    };
    let mut routes = Routes::new(timings);
    routes.insert(Route { cooldown: points.return_cooldown, ..cast(RETURN, points.return_cast) });
    routes.insert(cast(RECALL, points.recall_cast));
    routes.insert(cast(RouteId::VISIT, points.visit_cast));
    routes.insert(Route { cooldown: points.world_cooldown, ..cast(WORLD, points.world_cast) });
    routes.insert(Route::gate(timings));
    // Each item has its own cast.
    routes.insert(Route {
        flight: ITEM_FLIGHT,
        vanish: ITEM_FLIGHT * 23 / 30,
        allowed_in_combat: true,
        ..Route::instant(ITEM, timings)
    });
    routes
}

/// What return, recall and visit cost; `None` if the content has no such rune, and so none of them.
pub fn point_price(catalogue: &Catalogue) -> Option<Stacks> {
    let rune = catalogue.former.items.today(POINT_RUNE);
    catalogue.items.contains_key(&rune).then(|| [(rune, 1)].into())
}

pub fn go_back() -> TeleportRequest {
    TeleportRequest::Custom { route: RETURN, destination: None }
}

pub fn recall(mark: &MarkName) -> TeleportRequest {
    TeleportRequest::Custom { route: RECALL, destination: Some(mark.as_str().into()) }
}

pub fn use_item(item: &ItemId) -> TeleportRequest {
    TeleportRequest::Custom { route: ITEM, destination: Some(item.as_str().into()) }
}

pub fn change_world(world: &WorldId) -> TeleportRequest {
    TeleportRequest::Custom { route: WORLD, destination: Some(world.as_str().into()) }
}

/// The mark, the item or the world that a request names, if it is for this route.
pub fn choice<'a>(request: &'a TeleportRequest, wanted: &RouteId) -> Option<&'a str> {
    match request {
        TeleportRequest::Custom { route, destination: Some(choice) } if route == wanted => {
            Some(choice.as_str())
        }
        _ => None,
    }
}
