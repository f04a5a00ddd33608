//! What the content puts on the island.

use std::fmt::Display;

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Camp, content::Survey},
    teleport::{Arrival, Facing},
};

use super::canvas::{Canvas, Symbol, pixel};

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
pub(super) fn list(Survey { atlas, catalogue, .. }: &Survey) -> Vec<Feature> {
    let origins = &catalogue.origins;
    let origins = [("start", origins.start), ("home", origins.home), ("respawn", origins.respawn)];
    let camps = catalogue.monsters.iter().flat_map(|(id, monster)| {
        let camp =
            move |camp: &Camp| spot(Symbol::Camp, camp.centre.xz(), format!("{} {id}", camp.count));
        monster.camps.iter().map(camp)
    });
    (catalogue.places.values().map(|it| spot(Symbol::Place, it.centre, &it.name)))
        .chain(catalogue.zones.iter().map(|(id, it)| spot(Symbol::Zone, it.area.min, id)))
        .chain(origins.map(|(name, it)| stance(Symbol::Origin, it, name)))
        .chain(atlas.stations.iter().map(|it| spot(Symbol::Station, it.position.xz(), &it.id)))
        .chain(catalogue.gates.iter().map(|(id, it)| stance(Symbol::Gate, it.at, id)))
        .chain(catalogue.hearths.iter().map(|(id, it)| spot(Symbol::Hearth, it.position.xz(), id)))
        .chain(catalogue.quests.iter().map(|(id, it)| stance(Symbol::Giver, it.giver_stands, id)))
        .chain(atlas.destinations.iter().map(|(id, it)| stance(Symbol::Arrival, it.arrival, id)))
        .chain(camps)
        .collect()
}

/// Zones, safe ground, the range of aggressive camps, scatter, and where gates lead.
pub(super) fn draw_areas(Survey { atlas, catalogue, .. }: &Survey, canvas: &mut Canvas) {
    for zone in catalogue.zones.values() {
        canvas.patch(
            IRect::from_corners(pixel(zone.area.min), pixel(zone.area.max)),
            Symbol::Zone.colour(),
            0.18,
        );
    }
    for place in catalogue.places.values().filter(|place| place.safe_radius > 0.0) {
        canvas.ring(pixel(place.centre), place.safe_radius, Symbol::Station.colour(), 0.0);
    }
    for camp in catalogue.monsters.values().filter(|it| it.aggressive).flat_map(|it| &it.camps) {
        canvas.ring(pixel(camp.centre.xz()), Camp::HUNTING_RANGE, Symbol::Camp.colour(), 0.25);
    }
    for destination in atlas.destinations.values() {
        if let Some(radius) = destination.scatter {
            canvas.ring(
                pixel(destination.arrival.position.xz()),
                radius,
                Symbol::Arrival.colour(),
                0.0,
            );
        }
    }
    for gate in catalogue.gates.values() {
        if let Some(far_side) = atlas.destinations.get(&gate.destination) {
            let ends = [gate.at, far_side.arrival].map(|it| pixel(it.position.xz()));
            canvas.line(&ends, Symbol::Gate.colour(), 0.4);
        }
    }
}
