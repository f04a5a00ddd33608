//! What the content puts in a space.

use std::fmt::Display;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Camp, content::Survey},
    teleport::{Arrival, Facing, Space},
};

use super::canvas::{Canvas, Frame, Symbol};

pub(super) struct Feature {
    pub symbol: Symbol,
    pub at: Vec2,
    pub facing: Option<Facing>,
    pub label: String,
}

fn spot(symbol: Symbol, at: Vec2, label: impl Display) -> Feature {
    Feature { symbol, at, facing: None, label: label.to_string() }
}

fn stance(symbol: Symbol, stance: Arrival, label: impl Display) -> Feature {
    Feature { facing: Some(stance.facing), ..spot(symbol, stance.position.xz(), label) }
}

/// The features that come first have the best places for their labels.
pub(super) fn list(Survey { atlas, catalogue, .. }: &Survey, space: &Space) -> Vec<Feature> {
    let origins = &catalogue.origins;
    let origins =
        [("start", &origins.start), ("home", &origins.home), ("respawn", &origins.respawn)];
    let camps = catalogue.monsters.iter().flat_map(|(id, monster)| {
        let camps = monster.camps.iter();
        camps.map(move |it| {
            (&it.space, spot(Symbol::Camp, it.centre.xz(), format!("{} {id}", it.count)))
        })
    });
    let givers = catalogue.quests.iter().map(|(id, quest)| (id, &quest.giver_stands));
    (catalogue.places.values().map(|it| (&it.space, spot(Symbol::Place, it.centre, &it.name))))
        .chain(
            catalogue.zones.iter().map(|(id, it)| (&it.space, spot(Symbol::Zone, it.area.min, id))),
        )
        .chain(origins.map(|(name, it)| (&it.space, stance(Symbol::Origin, it.stance(), name))))
        .chain(
            atlas
                .stations
                .iter()
                .map(|it| (&it.space, spot(Symbol::Station, it.position.xz(), &it.id))),
        )
        .chain(catalogue.gates.iter().map(|(id, it)| (&it.space, stance(Symbol::Gate, it.at, id))))
        .chain(
            catalogue
                .hearths
                .iter()
                .map(|(id, it)| (&it.arrival.space, spot(Symbol::Hearth, it.position.xz(), id))),
        )
        .chain(givers.map(|(id, it)| (&it.space, stance(Symbol::Giver, it.stance(), id))))
        .chain(
            atlas
                .destinations
                .iter()
                .map(|(id, it)| (&it.space, stance(Symbol::Arrival, it.arrival, id))),
        )
        .chain(camps)
        .filter_map(|(own, feature)| (own == space).then_some(feature))
        .collect()
}

/// Zones, safe ground, the range of aggressive camps, scatter, and where gates lead.
pub(super) fn draw_areas(
    Survey { atlas, catalogue, .. }: &Survey,
    space: &Space,
    frame: Frame,
    canvas: &mut Canvas,
) {
    let ring = |centre: Vec2, metres: f32, symbol: Symbol, fill| {
        canvas.ring(frame.pixel(centre), metres * frame.pixels_per_metre(), symbol.colour(), fill)
    };
    for zone in catalogue.zones.values().filter(|it| it.space == *space) {
        let area = IRect::from_corners(frame.pixel(zone.area.min), frame.pixel(zone.area.max));
        canvas.patch(area, Symbol::Zone.colour(), 0.18);
    }
    for place in catalogue.places_in(space).filter(|place| place.safe_radius > 0.0) {
        ring(place.centre, place.safe_radius, Symbol::Station, 0.0);
    }
    let hunters = catalogue.monsters.values().filter(|it| it.aggressive);
    for camp in hunters.flat_map(|it| &it.camps).filter(|it| it.space == *space) {
        ring(camp.centre.xz(), Camp::HUNTING_RANGE, Symbol::Camp, 0.25);
    }
    for destination in atlas.destinations.values().filter(|it| it.space == *space) {
        if let Some(radius) = destination.scatter {
            ring(destination.arrival.position.xz(), radius, Symbol::Arrival, 0.0);
        }
    }
    for gate in catalogue.gates.values().filter(|it| it.space == *space) {
        if let Some(far_side) =
            atlas.destinations.get(&gate.destination).filter(|it| it.space == *space)
        {
            let ends = [gate.at, far_side.arrival].map(|it| frame.pixel(it.position.xz()));
            canvas.line(&ends, Symbol::Gate.colour(), 0.4);
        }
    }
}
