use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::Arrival,
    id::id_type,
    requirement::{Requirement, RequirementKind},
};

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

/// A place that teleports lead to.
#[derive(Asset, TypePath, Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Destination {
    /// What players call it.
    pub name: String,
    /// Its picture in menus.
    pub icon: IconId,
    /// Where travellers appear.
    pub arrival: Arrival,
    /// The network whose stations offer it; `None` if only a spell leads there.
    pub network: Option<NetworkId>,
    /// What every route that leads here demands.
    pub requirements: Vec<Requirement>,
}

impl Requirement {
    /// To have found this destination on foot. Its key is the destination's id.
    ///
    /// The server triggers `Discovered` when a character who does not meet it comes near. Remember that,
    /// and answer it from then on. Until then, the station menu does not name the place.
    pub fn discovery(destination: &DestinationId, name: &str) -> Self {
        Self {
            kind: RequirementKind::DISCOVERY,
            key: destination.as_str().into(),
            amount: 1,
            text: format!("{name} discovered"),
            hint: "Find it on foot.".into(),
        }
    }
}

/// A family of stations that share their destinations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// What players call it.
    pub name: String,
    /// Its picture in menus and on maps.
    pub emblem: IconId,
}
