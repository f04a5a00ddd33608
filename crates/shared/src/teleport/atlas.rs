use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    destination::{Destination, DestinationId, IconId, Network, NetworkId},
    station::Station,
};

/// Everything there is to know about where teleports lead. The server installs one in its
/// [`Registry`](super::Registry), and its clients receive it.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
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

/// A destination farther than this from a station is somewhere else, in metres.
pub(super) const SAME_PLACE: f32 = 10.0;

impl Station {
    /// Whether it stands at this destination: the nearest of its network, if that is within 10 m.
    pub fn stands_at(&self, destination: &Destination, atlas: &Atlas) -> bool {
        let distance = |place: &Destination| place.arrival.position.distance(self.position);
        let is_served = |place: &&Destination| place.network.as_ref() == Some(&self.network);
        let mut served = atlas.destinations.values().filter(is_served);
        distance(destination) <= SAME_PLACE
            && served.all(|other| distance(other) >= distance(destination))
    }
}
