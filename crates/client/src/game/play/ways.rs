//! Every way that a character has to a place, each with its price.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Place, Stacks},
        language::tr,
        routes,
        sheet::Sheet,
        world::Ground,
    },
    teleport::{Destination, DestinationId, Location, Registry, TeleportRequest},
};

use super::approach::Approach;

/// A way that ends this near a place's middle leads to it, in metres.
const NEAR: f32 = 45.0;

pub struct Way {
    pub name: String,
    /// What it costs, in words.
    pub price: String,
    /// What is lacking for it, in words.
    pub lacking: Vec<String>,
    pub start: Start,
    /// In metres.
    walk: f32,
}

#[derive(Clone)]
pub enum Start {
    Request(TeleportRequest),
    Approach(Approach),
}

impl Start {
    pub fn take(&self, world: &mut World) {
        match self.clone() {
            Self::Request(request) => world.trigger(request),
            Self::Approach(approach) => world.trigger(approach),
        }
    }
}

pub struct Wayfinder<'a> {
    pub sheet: &'a Sheet,
    pub here: Vec3,
    pub ground: &'a Ground,
    pub catalogue: &'a Catalogue,
    pub registry: &'a Registry,
}

impl Wayfinder<'_> {
    /// Those that can be taken come first.
    pub fn ways_to(&self, place: &Place) -> Vec<Way> {
        let is_there = |point: &Location| {
            place.space.covers(&point.space) && point.position.xz().distance(place.centre) <= NEAR
        };
        let mut ways = self.to_points(is_there);
        for (id, destination) in &self.registry.atlas().destinations {
            if destination.scatter.is_none() && is_there(&destination.location()) {
                ways.extend(self.to_destination(id, destination));
            }
        }
        if let Some(spot) = self.ground.top(place.centre) {
            let name = tr!("way-on-foot");
            ways.push(self.way(
                name,
                &default(),
                Some(spot),
                Start::Approach(Approach::Spot(spot)),
            ));
        }
        // A station or a gate that is farther off than the place itself is no way to it.
        ways.retain(|way| way.walk <= place.centre.distance(self.here.xz()));
        ways.sort_by_key(|way| !way.lacking.is_empty());
        ways
    }

    fn to_points(&self, is_there: impl Fn(&Location) -> bool) -> Vec<Way> {
        let Self { sheet, catalogue, registry, .. } = *self;
        let mut ways = Vec::new();
        if is_there(&sheet.home(catalogue, registry).0) {
            ways.push(self.way(
                tr!("way-home"),
                &default(),
                None,
                Start::Request(TeleportRequest::Home),
            ));
        }
        let Some(price) = routes::point_price(catalogue) else { return ways };
        let back =
            sheet.return_point.iter().map(|point| (tr!("way-return"), point, routes::go_back()));
        let marks = sheet
            .marks
            .iter()
            .map(|it| (tr!("way-recall", mark = it.name), &it.spot, routes::recall(&it.name)));
        for (name, _, request) in back.chain(marks).filter(|(_, point, _)| is_there(point)) {
            ways.push(self.way(name, &price, None, Start::Request(request)));
        }
        ways
    }

    fn to_destination(&self, id: &DestinationId, destination: &Destination) -> Vec<Way> {
        let Self { sheet, here, ground, catalogue, registry } = *self;
        let mut ways = Vec::new();
        for (spell_id, spell) in catalogue.spells.iter().filter(|(_, it)| it.destination == *id) {
            let request = Start::Request(TeleportRequest::Spell(spell_id.clone()));
            let mut way = self.way(spell.name.clone(), &spell.runes, None, request);
            way.lacking
                .extend((!sheet.meets(&spell.level, catalogue)).then(|| spell.level.text.clone()));
            ways.push(way);
        }
        for (item_id, item) in &catalogue.items {
            if item.teleport.as_ref().is_some_and(|it| it.destination == *id) {
                let (price, request) = ([(item_id.clone(), 1)].into(), routes::use_item(item_id));
                ways.push(self.way(item.name.clone(), &price, None, Start::Request(request)));
            }
        }
        for network in &destination.networks {
            let stations = registry.atlas().stations.iter().filter(|it| {
                it.network == *network
                    && it.space.covers(&ground.space)
                    && sheet.knows_station(it, registry)
            });
            let nearest = stations.min_by_key(|it| it.position.distance(here).to_bits());
            if let Some(station) = nearest.filter(|it| !registry.is_at(it, id)) {
                let fare = registry.price_between(station, destination);
                let fare = fare.parts().map(|it| (it.key.as_str().into(), it.amount)).collect();
                let journey = Start::Approach(Approach::Journey(station.id.clone(), id.clone()));
                ways.push(self.way(station.name.clone(), &fare, Some(station.position), journey));
            }
        }
        for gate in catalogue
            .gates
            .values()
            .filter(|it| it.destination == *id && it.space.covers(&ground.space))
        {
            let approach = Start::Approach(Approach::Gate(gate.clone()));
            ways.push(self.way(
                gate.name.clone(),
                catalogue.toll(&gate.id),
                Some(gate.at.position),
                approach,
            ));
        }
        let unmet = destination.requirements.iter().filter(|it| !sheet.meets(it, catalogue));
        for way in &mut ways {
            way.lacking.extend(unmet.clone().map(|it| it.text.clone()));
        }
        ways
    }

    fn way(&self, name: String, price: &Stacks, walk_to: Option<Vec3>, start: Start) -> Way {
        let cost = if price.is_empty() {
            tr!("way-free")
        } else {
            self.catalogue.describe(price).join(", ")
        };
        let walk = walk_to.map(|it| it.xz().distance(self.here.xz()));
        let lacking = self.catalogue.describe(&self.sheet.shortfall(price));
        let price = match walk {
            Some(metres) => tr!("way-after-a-walk", cost, metres = format!("{metres:.0}")),
            None => cost,
        };
        Way { name, price, lacking, start, walk: walk.unwrap_or(0.0) }
    }
}
