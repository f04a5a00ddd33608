use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    destination::{Destination, DestinationId, IconId, Network, NetworkId},
    space::{Copies, Space},
    station::{Station, StationId},
};

/// A destination farther than this from a station is somewhere else, in metres.
const SAME_PLACE: f32 = 10.0;

/// Destinations, networks and stations. Load one from a file into an [`AtlasFile`](super::AtlasFile),
/// or build one for [`Registry::install`](super::Registry::install). Clients receive the server's.
#[derive(Asset, TypePath, Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Atlas {
    /// Every destination.
    pub destinations: BTreeMap<DestinationId, Destination>,
    /// Every network.
    pub networks: BTreeMap<NetworkId, Network>,
    /// Every station.
    pub stations: Vec<Station>,
    /// PNG files.
    pub icons: BTreeMap<IconId, Vec<u8>>,
}

/// What is wrong with an atlas file.
#[derive(Clone, Debug, Error, PartialEq)]
#[non_exhaustive]
pub enum AtlasFault {
    /// The file, or one of its icons, is missing or malformed.
    #[error("{0}")]
    Unreadable(String),
    /// A destination's arrival is not finite, or its scatter or its lock radius is no distance.
    #[error(
        "the destination `{0}` needs a finite arrival, and a scatter and a lock radius of 0 or more"
    )]
    DestinationOutOfBounds(DestinationId),
    /// A station's position is not finite.
    #[error("the station `{0}` needs a finite position")]
    StationOutOfBounds(StationId),
    /// A network's reach or fare is negative, or not finite.
    #[error("the network `{0}` needs a reach and a fare of 0 or more")]
    NetworkOutOfBounds(NetworkId),
    /// Two destinations have this id.
    #[error("the destination `{0}` is defined twice")]
    DuplicateDestination(DestinationId),
    /// Two stations have this id.
    #[error("the station `{0}` is defined twice")]
    DuplicateStation(StationId),
    /// Two networks have this id, and differ.
    #[error("the network `{0}` is defined twice, in different ways")]
    ConflictingNetwork(NetworkId),
    /// Two icons have this id, and differ.
    #[error("the icon `{0}` is defined twice, as different pictures")]
    ConflictingIcon(IconId),
    /// A destination or a station is on a network that no atlas has.
    #[error("no atlas defines the network `{0}`")]
    UnknownNetwork(NetworkId),
    /// A destination or a network has a picture that no atlas has.
    #[error("no atlas defines the icon `{0}`")]
    UnknownIcon(IconId),
}

impl Atlas {
    /// Whether a station stands at a destination: the nearest that it offers, if that is within 10 m.
    /// A destination that scatters is never where a station is.
    pub fn stands_at(&self, station: &Station, id: &DestinationId) -> bool {
        let distance = |place: &Destination| {
            (place.networks.contains(&station.network)
                && place.scatter.is_none()
                && place.space.id == station.space.id)
                .then(|| place.arrival.position.distance(station.position))
        };
        self.destinations.get(id).and_then(distance).is_some_and(|own| {
            own <= SAME_PLACE && self.destinations.values().filter_map(distance).all(|it| it >= own)
        })
    }

    /// Whether it has a destination or a station that is in one private copy alone.
    pub fn has_private_places(&self) -> bool {
        let spaces = self.destinations.values().map(|it| &it.space);
        spaces.chain(self.stations.iter().map(|it| &it.space)).any(|it| it.copy.is_some())
    }

    /// The part of it that a player with these copies may know of.
    #[must_use]
    pub fn open_to(&self, copies: &Copies) -> Self {
        let is_open =
            |space: &Space| space.copy.is_none_or(|it| copies.0.get(&space.id) == Some(&it));
        let destinations = self.destinations.iter().filter(|(_, it)| is_open(&it.space));
        Self {
            destinations: destinations.map(|(id, it)| (id.clone(), it.clone())).collect(),
            stations: self.stations.iter().filter(|it| is_open(&it.space)).cloned().collect(),
            networks: self.networks.clone(),
            icons: self.icons.clone(),
        }
    }

    /// Adds what `other` has. Returns the clashes, of which `other` wins each. Two atlases may
    /// define one network or one icon, if they do so alike.
    pub(super) fn merge(&mut self, other: &Self) -> Vec<AtlasFault> {
        let mut faults = Vec::new();
        for (id, network) in &other.networks {
            if self.networks.insert(id.clone(), network.clone()).is_some_and(|it| it != *network) {
                faults.push(AtlasFault::ConflictingNetwork(id.clone()));
            }
        }
        for (id, icon) in &other.icons {
            if self.icons.insert(id.clone(), icon.clone()).is_some_and(|it| it != *icon) {
                faults.push(AtlasFault::ConflictingIcon(id.clone()));
            }
        }
        for (id, destination) in &other.destinations {
            if self.destinations.insert(id.clone(), destination.clone()).is_some() {
                faults.push(AtlasFault::DuplicateDestination(id.clone()));
            }
        }
        let mut taken: BTreeSet<_> = self.stations.iter().map(|it| it.id.clone()).collect();
        for station in &other.stations {
            if !taken.insert(station.id.clone()) {
                self.stations.retain(|it| it.id != station.id);
                faults.push(AtlasFault::DuplicateStation(station.id.clone()));
            }
            self.stations.push(station.clone());
        }
        faults
    }

    /// Adds the networks and the icons of `other` that this lacks.
    pub(super) fn fill_in(&mut self, other: &Self) {
        for (id, network) in &other.networks {
            self.networks.entry(id.clone()).or_insert_with(|| network.clone());
        }
        for (id, icon) in &other.icons {
            self.icons.entry(id.clone()).or_insert_with(|| icon.clone());
        }
    }

    /// Removes everything that has an id of `other`'s.
    pub(super) fn subtract(&mut self, other: &Self) {
        let stations: BTreeSet<_> = other.stations.iter().map(|it| &it.id).collect();
        self.stations.retain(|it| !stations.contains(&it.id));
        self.destinations.retain(|id, _| !other.destinations.contains_key(id));
        self.networks.retain(|id, _| !other.networks.contains_key(id));
        self.icons.retain(|id, _| !other.icons.contains_key(id));
    }

    /// The faults of this atlas as one part of `whole`.
    pub(super) fn faults(&self, whole: &Self) -> Vec<AtlasFault> {
        let is_amount = |number: f32| number.is_finite() && number >= 0.0;
        let (mut faults, mut networks, mut icons) = (Vec::new(), BTreeSet::new(), BTreeSet::new());
        for (id, place) in &self.destinations {
            let mut radii = place.scatter.into_iter().chain(place.lock_radius);
            if !(place.arrival.is_finite() && radii.all(is_amount)) {
                faults.push(AtlasFault::DestinationOutOfBounds(id.clone()));
            }
            networks.extend(&place.networks);
            icons.insert(&place.icon);
        }
        for station in &self.stations {
            if !station.position.is_finite() {
                faults.push(AtlasFault::StationOutOfBounds(station.id.clone()));
            }
            networks.insert(&station.network);
        }
        for (id, network) in &self.networks {
            if !(is_amount(network.reach) && network.fare.iter().all(|it| is_amount(it.per_km))) {
                faults.push(AtlasFault::NetworkOutOfBounds(id.clone()));
            }
            icons.insert(&network.emblem);
        }
        networks.retain(|&id| !whole.networks.contains_key(id));
        icons.retain(|&id| *id != IconId::NONE && !whole.icons.contains_key(id));
        faults.extend(networks.into_iter().cloned().map(AtlasFault::UnknownNetwork));
        faults.extend(icons.into_iter().cloned().map(AtlasFault::UnknownIcon));
        faults
    }
}
