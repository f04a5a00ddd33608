//! Facts about destinations and networks that their own structs have no field for.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    atlas::{Atlas, SAME_PLACE},
    crossing::WorldId,
    destination::{Destination, DestinationId, NetworkId},
    requirement::Requirement,
    station::Station,
};

/// Fares, scatter, and destinations on several networks. Give it to
/// [`Registry::install_extras`](super::Registry::install_extras); clients receive it with the [`Atlas`].
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct AtlasExtras {
    networks: BTreeMap<DestinationId, BTreeSet<NetworkId>>,
    scatter: BTreeMap<DestinationId, f32>,
    fares: BTreeMap<NetworkId, Fare>,
    worlds: BTreeMap<DestinationId, WorldId>,
}

impl AtlasExtras {
    /// Has a network offer a destination, besides the destination's own network.
    pub fn add_network(&mut self, destination: DestinationId, network: NetworkId) {
        self.networks.entry(destination).or_default().insert(network);
    }

    /// Has each journey to a destination end somewhere within this many metres of its arrival. The
    /// server's `ScatterArrival` hook chooses where.
    pub fn set_scatter(&mut self, destination: DestinationId, metres: f32) {
        self.scatter.insert(destination, metres);
    }

    /// Has a network's stations charge a fare.
    pub fn set_fare(&mut self, network: NetworkId, fare: Fare) {
        self.fares.insert(network, fare);
    }

    /// Puts a destination in one world of a realm.
    #[doc(hidden)]
    pub fn set_world(&mut self, destination: DestinationId, world: WorldId) {
        self.worlds.insert(destination, world);
    }

    #[doc(hidden)]
    pub fn world(&self, destination: &DestinationId) -> Option<&WorldId> {
        self.worlds.get(destination)
    }

    /// How far from its arrival a destination scatters its travellers, if it does.
    pub fn scatter(&self, destination: &DestinationId) -> Option<f32> {
        self.scatter.get(destination).copied()
    }

    /// What a network charges, if anything.
    pub fn fare(&self, network: &NetworkId) -> Option<&Fare> {
        self.fares.get(network)
    }

    /// Every network that offers a destination, each once.
    pub fn networks_of<'a>(
        &'a self,
        id: &DestinationId,
        destination: &'a Destination,
    ) -> impl Iterator<Item = &'a NetworkId> + use<'a> {
        let (own, further) = (destination.network.as_ref(), self.networks.get(id));
        own.into_iter().chain(further.into_iter().flatten().filter(move |&it| Some(it) != own))
    }

    /// Whether a station stands at a destination: the nearest that it offers, if that is within 10 m.
    /// One that scatters is never where the station is.
    pub fn stands_at(&self, station: &Station, id: &DestinationId, atlas: &Atlas) -> bool {
        let distance = |(id, place): (&DestinationId, &Destination)| {
            let is_served = self.networks_of(id, place).any(|network| *network == station.network);
            (is_served && self.scatter(id).is_none())
                .then(|| place.arrival.position.distance(station.position))
        };
        atlas.destinations.get_key_value(id).and_then(distance).is_some_and(|own| {
            own <= SAME_PLACE && atlas.destinations.iter().filter_map(distance).all(|it| it >= own)
        })
    }
}

/// What a network charges for a trip. The station menu shows it. Check it in `PlanTeleport`, and take it
/// in `PayForTeleport`, as [`Registry::fare`](super::Registry::fare) gives it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub struct Fare {
    /// One of what it is paid in. The menu asks this, with the whole amount, to show who can afford it.
    pub currency: Requirement,
    /// The price of any trip.
    pub base: u32,
    /// And for each kilometre on the map.
    pub per_km: f32,
}

impl Fare {
    /// A fare of `base` and `per_km` of this currency.
    pub fn new(currency: Requirement, base: u32, per_km: f32) -> Self {
        Self { currency, base, per_km }
    }

    /// The price from one point to another, rounded up; `None` if it comes to nothing.
    pub fn between(&self, from: Vec3, to: Vec3) -> Option<Requirement> {
        let for_distance = (self.per_km * from.xz().distance(to.xz()) / 1000.0).ceil() as u32;
        let amount = self.base.saturating_add(for_distance);
        let text = format!("{amount} × {}", self.currency.text);
        (amount > 0).then(|| Requirement { amount, text, ..self.currency.clone() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fare_is_rounded_up_and_ignores_height() {
        let fare = |base, metres| {
            let coin = Requirement::discovery(&"coin".into(), "");
            let price =
                Fare::new(coin, base, 3.0).between(Vec3::ZERO, Vec3::new(metres, 90.0, 0.0));
            price.map(|price| price.amount)
        };
        let prices = [fare(2, 0.0), fare(2, 1.0), fare(2, 1000.0), fare(2, 1001.0), fare(0, 0.0)];
        assert_eq!(prices, [Some(2), Some(3), Some(5), Some(6), None]);
    }
}
