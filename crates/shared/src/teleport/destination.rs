use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::Arrival,
    crossing::WorldId,
    price::Fare,
    requirement::{Requirement, RequirementKind},
    space::{Location, Space},
};
use crate::id::id_type;

id_type! {
    /// Names a [`Destination`]. In Farstep it is the stem of its file.
    DestinationId
}

id_type! {
    /// Names a [`Network`].
    NetworkId
}

id_type! {
    /// Names a picture in [`Atlas::icons`](super::Atlas::icons).
    IconId
}

impl IconId {
    /// No picture.
    pub const NONE: Self = Self::from_static("");
}

impl Default for IconId {
    fn default() -> Self {
        Self::NONE
    }
}

/// A place that teleports lead to. The [`Registry`](super::Registry) keeps an asset for each, and follows
/// edits to it.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Destination {
    /// What players call it.
    pub name: String,
    /// Its picture in menus.
    #[serde(default)]
    pub icon: IconId,
    /// Where travellers appear.
    pub arrival: Arrival,
    /// The space that the arrival is in.
    #[serde(default)]
    pub space: Space,
    /// The networks whose stations offer it.
    #[serde(default)]
    pub networks: Vec<NetworkId>,
    /// What every route that leads here demands.
    #[serde(default)]
    pub requirements: Vec<Requirement>,
    /// Each journey ends somewhere within this many metres of the arrival. The server's `ScatterArrival`
    /// hook chooses where.
    #[serde(default)]
    pub scatter: Option<f32>,
    /// The one world that it lies in. With none, each world has its own.
    #[serde(default)]
    pub world: Option<WorldId>,
    /// How far from the arrival its requirements hold for a bare point, in metres, in place of the radius that
    /// [`Registry::requirements_near`](super::Registry::requirements_near) is given.
    #[serde(default)]
    pub lock_radius: Option<f32>,
}

impl Destination {
    /// A destination that is open to all, and on no network.
    pub fn new(name: impl Into<String>, arrival: Arrival) -> Self {
        Self {
            name: name.into(),
            icon: IconId::NONE,
            arrival,
            space: Space::MAIN,
            networks: Vec::new(),
            requirements: Vec::new(),
            scatter: None,
            world: None,
            lock_radius: None,
        }
    }

    /// Puts it in a space other than the main one.
    #[must_use]
    pub fn in_space(self, space: impl Into<Space>) -> Self {
        Self { space: space.into(), ..self }
    }

    /// The arrival, with its space.
    pub fn location(&self) -> Location {
        self.arrival.in_space(self.space.clone())
    }

    /// Has one more network offer it.
    #[must_use]
    pub fn on_network(mut self, network: impl Into<NetworkId>) -> Self {
        self.networks.push(network.into());
        self
    }

    /// Adds a requirement.
    #[must_use]
    pub fn requiring(mut self, requirement: Requirement) -> Self {
        self.requirements.push(requirement);
        self
    }
}

impl Requirement {
    /// To have found this destination on foot. Its key is the destination's id.
    ///
    /// The server triggers `Discovered` when a character who does not meet it comes near. Remember that,
    /// and answer it from then on. Until then, the station menu does not name the place.
    pub fn discovery(destination: &DestinationId, name: &str) -> Self {
        Self::new(RequirementKind::DISCOVERY, destination.as_str(), format!("{name} discovered"))
            .with_hint("Find it on foot.")
    }
}

/// A family of stations that share their destinations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[non_exhaustive]
pub struct Network {
    /// What players call it.
    pub name: String,
    /// Its picture in menus and on maps.
    #[serde(default)]
    pub emblem: IconId,
    /// What its stations charge. The plugin puts it in each plan's price.
    #[serde(default)]
    pub fare: Option<Fare>,
    /// How near a character must be to use its stations, in metres.
    #[serde(default = "usual_reach")]
    pub reach: f32,
}

fn usual_reach() -> f32 {
    Network::REACH
}

impl Network {
    /// The reach of a network that states none, in metres.
    pub const REACH: f32 = 4.0;

    /// A network that is free.
    pub fn new(name: impl Into<String>) -> Self {
        Self { name: name.into(), emblem: IconId::NONE, fare: None, reach: Self::REACH }
    }

    /// Has its stations charge a fare.
    #[must_use]
    pub fn with_fare(self, fare: Fare) -> Self {
        Self { fare: Some(fare), ..self }
    }
}
