use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{arrival::Arrival, id::id_type, requirement::Requirement};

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

/// A family of stations that share their destinations.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Network {
    /// What players call it.
    pub name: String,
    /// Its picture in menus and on maps.
    pub emblem: IconId,
}
