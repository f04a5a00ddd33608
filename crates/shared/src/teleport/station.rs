use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{NetworkId, id::id_type};

id_type! {
    /// Names a [`Station`].
    StationId
}

/// A way into a network. The [`Registry`](super::Registry) keeps an entity with this and a
/// `Transform` for each, on the server and on every client; none is replicated.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize)]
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
    /// How near a character must be to use a station, in metres.
    pub const REACH: f32 = 4.0;

    /// Whether a character at this position can use it.
    pub fn reaches(&self, position: Vec3) -> bool {
        self.position.distance(position) <= Self::REACH
    }
}
