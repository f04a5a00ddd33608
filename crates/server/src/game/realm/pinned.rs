//! Which world a route to a bare point leads to. A destination that names a world has the ground around
//! it there too.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        routes::{LOCK_RADIUS, RECALL, RETURN},
        sheet::Sheet,
    },
    teleport::{Location, Registry, RouteId, WorldId},
};

/// `None` for one that stays in whichever world it starts in.
pub(super) fn world_of<'a>(
    (route, point): (RouteId, &Location),
    sheet: &'a Sheet,
    registry: &'a Registry,
    is_listed: impl Fn(&WorldId) -> bool,
) -> Option<&'a WorldId> {
    if route == RETURN {
        // The spot is still worth going back to when its world has retired.
        return sheet.return_world.as_ref().filter(|world| is_listed(world));
    } else if ![RouteId::HOME, RECALL].contains(&route) {
        return None;
    }
    let near = registry.destinations_near(&point.space, point.position, LOCK_RADIUS);
    let pins = near.filter(|(_, place)| place.scatter.is_none()).filter_map(|(_, place)| {
        Some((place.arrival.position.xz().distance(point.position.xz()), place.world.as_ref()?))
    });
    pins.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, world)| world)
}
