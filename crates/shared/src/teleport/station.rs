use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{destination::NetworkId, space::Space};
use crate::id::id_type;

id_type! {
    /// Names a [`Station`].
    StationId
}

/// A way into a network. The [`Registry`](super::Registry) keeps an entity with this, a
/// `Space` and a `Transform` for each, on the server and on every client; none is replicated.
#[derive(Component, Clone, Debug, PartialEq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[component(immutable)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Station {
    /// Its name in requests.
    pub id: StationId,
    /// What players call it, such as "Spirit Tree".
    pub name: String,
    /// What Examine says.
    #[serde(default)]
    pub description: String,
    /// The network that it opens.
    pub network: NetworkId,
    /// Its foot.
    pub position: Vec3,
    /// The space that it stands in.
    #[serde(default)]
    pub space: Space,
}

impl Station {
    /// A station with no description.
    pub fn new(
        id: impl Into<StationId>,
        name: impl Into<String>,
        network: impl Into<NetworkId>,
        position: Vec3,
    ) -> Self {
        let (id, name, network) = (id.into(), name.into(), network.into());
        Self { id, name, description: String::new(), network, position, space: Space::MAIN }
    }

    /// Puts it in a space other than the main one.
    #[must_use]
    pub fn in_space(self, space: impl Into<Space>) -> Self {
        Self { space: space.into(), ..self }
    }

    /// Sets what Examine says.
    #[must_use]
    pub fn with_description(self, description: impl Into<String>) -> Self {
        Self { description: description.into(), ..self }
    }
}
