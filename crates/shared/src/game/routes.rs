//! The requests of the island's own routes, and what client and server must agree on about them.

use std::time::Duration;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    catalogue::{Catalogue, ItemId, Stacks},
    marks::MarkName,
};
use crate::teleport::{RouteId, RouteRequest, SpellId, TeleportRequest, WorldId};

/// To where the last trip began.
#[derive(Serialize, Deserialize)]
pub struct GoBack;

impl RouteRequest for GoBack {
    const ROUTE: RouteId = RouteId::from_static("return");
}

/// To the mark of this name.
#[derive(Serialize, Deserialize)]
pub struct Recall(pub MarkName);

impl RouteRequest for Recall {
    const ROUTE: RouteId = RouteId::from_static("recall");
}

/// By using up a teleport item.
#[derive(Serialize, Deserialize)]
pub struct UseItem(pub ItemId);

impl RouteRequest for UseItem {
    const ROUTE: RouteId = RouteId::from_static("item");
}

/// To the same spot in another world.
#[derive(Serialize, Deserialize)]
pub struct ChangeWorld(pub WorldId);

impl RouteRequest for ChangeWorld {
    const ROUTE: RouteId = RouteId::from_static("world");
}

/// By a spell that is cast for the party.
#[derive(Serialize, Deserialize)]
pub struct Lead(pub SpellId);

impl RouteRequest for Lead {
    const ROUTE: RouteId = RouteId::from_static("lead");
}

pub const RETURN: RouteId = GoBack::ROUTE;
pub const RECALL: RouteId = Recall::ROUTE;
pub const ITEM: RouteId = UseItem::ROUTE;
pub const WORLD: RouteId = ChangeWorld::ROUTE;
pub const LEAD: RouteId = Lead::ROUTE;

/// A point this near a destination's arrival has that destination's requirements, in metres, unless it states a
/// `lock_radius`.
pub const LOCK_RADIUS: f32 = 60.0;
/// How far from its point a character may land, in metres.
pub const LANDING_RADIUS: f32 = 3.0;

const POINT_RUNE: ItemId = ItemId::from_static("law_rune");

/// The durations of the routes to points that players choose.
#[derive(Resource, Clone, Debug, PartialEq)]
pub struct PointTimings {
    pub return_cast: Duration,
    pub return_cooldown: Duration,
    pub recall_cast: Duration,
    pub visit_cast: Duration,
    pub lead_cast: Duration,
    pub world_cast: Duration,
    pub world_cooldown: Duration,
}

impl Default for PointTimings {
    fn default() -> Self {
        let [return_cast, return_cooldown, recall_cast, visit_cast, world_cast, world_cooldown] =
            [3, 60, 5, 5, 3, 10].map(Duration::from_secs);
        let lead_cast = Duration::from_secs(5);
        Self {
            return_cast,
            return_cooldown,
            recall_cast,
            visit_cast,
            lead_cast,
            world_cast,
            world_cooldown,
        }
    }
}

/// What return, recall, visit and a place on a led trip cost; `None` if the content has no such rune, and so none of them.
pub fn point_price(catalogue: &Catalogue) -> Option<Stacks> {
    let rune = catalogue.former.items.today(POINT_RUNE);
    catalogue.items.contains_key(&rune).then(|| [(rune, 1)].into())
}

pub fn go_back() -> TeleportRequest {
    GoBack.into()
}

pub fn recall(mark: &MarkName) -> TeleportRequest {
    Recall(mark.clone()).into()
}

pub fn use_item(item: &ItemId) -> TeleportRequest {
    UseItem(item.clone()).into()
}

pub fn change_world(world: &WorldId) -> TeleportRequest {
    ChangeWorld(world.clone()).into()
}

pub fn lead(spell: &SpellId) -> TeleportRequest {
    Lead(spell.clone()).into()
}
