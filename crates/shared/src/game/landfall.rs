//! Where a point that one world has named lies in another, whose content may differ.

use super::{
    catalogue::Catalogue,
    routes::LANDING_RADIUS,
    world::{Ground, Grounds},
};
use crate::teleport::{Atlas, DestinationId, Location};

/// The destination that arrives at this very point.
pub fn destination_at<'a>(atlas: &'a Atlas, point: &Location) -> Option<&'a DestinationId> {
    let mut places = atlas.destinations.iter();
    let found = places
        .find(|(_, it)| it.arrival.position == point.position && it.space.covers(&point.space));
    found.map(|(id, _)| id)
}

/// The point, on this ground. With no room near it, it is wherever this content has the point's destination.
pub fn find<'a>(
    point: Location,
    destination: impl FnOnce() -> Option<&'a DestinationId>,
    (atlas, catalogue, grounds): (&Atlas, &Catalogue, &Grounds),
) -> Location {
    let point = catalogue.today(point);
    let has_room =
        |ground: &&Ground| ground.nearest_footing(point.position, LANDING_RADIUS).is_ok();
    let ground = grounds.get(&point.space).filter(has_room);
    if let Some(surface) = ground.and_then(|ground| ground.surface(point.position)) {
        return Location { position: point.position.with_y(surface.height), ..point };
    }
    let id = destination().map(|id| catalogue.former.destinations.today(id.clone()));
    match id.and_then(|id| atlas.destinations.get(&id)) {
        Some(place) if place.space.covers(&point.space) => place.arrival.in_space(point.space),
        // A copy of another space would have to be opened first.
        Some(place) if !catalogue.is_private(&place.space) => place.location(),
        _ => point,
    }
}
