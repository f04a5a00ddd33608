use std::collections::BTreeMap;

use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{destination::NetworkId, id::id_type};

id_type! {
    /// Names a [`Station`].
    StationId
}

/// A way into a network. The [`Registry`](super::Registry) keeps an entity with this and a
/// `Transform` for each, on the server and on every client; none is replicated.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[component(immutable)]
pub struct Station {
    /// Its name in requests.
    pub id: StationId,
    /// What players call it, such as "Spirit Tree".
    pub name: String,
    /// What Examine says.
    pub description: String,
    /// The network that it opens.
    pub network: NetworkId,
    /// Its foot.
    pub position: Vec3,
}

impl Station {
    /// How near a character must be to use a station, in metres, unless [`NetworkReaches`] says otherwise.
    pub const REACH: f32 = 4.0;

    /// Whether this position is within [`REACH`](Self::REACH) of it.
    pub fn reaches(&self, position: Vec3) -> bool {
        self.position.distance(position) <= Self::REACH
    }
}

/// The networks whose stations reach farther, or less far, than [`Station::REACH`]. Clients receive
/// the server's copy.
#[derive(Resource, Clone, Debug, Default, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Resource, Default)]
pub struct NetworkReaches(BTreeMap<NetworkId, f32>);

impl NetworkReaches {
    /// Sets how near a character must be to this network's stations, in metres.
    pub fn set(&mut self, network: NetworkId, metres: f32) {
        self.0.insert(network, metres);
    }

    /// Whether a character at this position can use the station.
    pub fn allows(&self, station: &Station, position: Vec3) -> bool {
        let reach = self.0.get(&station.network).copied().unwrap_or(Station::REACH);
        station.position.distance(position) <= reach
    }
}
