//! What a player asks for.

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::{
    destination::DestinationId,
    encoding,
    gate::{Gate, GateId},
    route::RouteId,
    station::StationId,
};
use crate::id::id_type;

id_type! {
    /// Names a teleport spell. The host game says where it leads and what it costs.
    SpellId
}

/// What a player wants. The plugin's own requests never hold a position or a player: the server knows both.
///
/// Trigger it on a client to ask the server.
#[derive(Event, Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[non_exhaustive]
pub enum TeleportRequest {
    /// Go home.
    Home,
    /// Cast a teleport spell.
    Spell(SpellId),
    /// Travel through a station.
    Station {
        /// The station that the player stands at.
        station: StationId,
        /// A destination of its network.
        destination: DestinationId,
    },
    /// Step through a gate.
    Gate(GateId),
    /// Go to another character. Only an accepted offer gives it a target, so a client's own is refused.
    Visit,
    /// Take a route that has a [`RouteRequest`]. Make one with `into`.
    Typed(EncodedRequest),
    /// Take a route that has no type, such as one read from a file. It is refused unless the host plans it,
    /// and always if the route has a request of its own.
    Custom {
        /// The route to take.
        route: RouteId,
        /// Where to, if the route offers a choice.
        destination: Option<DestinationId>,
    },
}

impl TeleportRequest {
    /// The route that this request asks for.
    pub fn route(&self) -> RouteId {
        match self {
            Self::Home => RouteId::HOME,
            Self::Spell(_) => RouteId::SPELL,
            Self::Station { .. } => RouteId::STATION,
            Self::Gate(_) => RouteId::GATE,
            Self::Visit => RouteId::VISIT,
            Self::Typed(EncodedRequest { route, .. }) | Self::Custom { route, .. } => route.clone(),
        }
    }

    /// The typed request inside, if it is a well-formed one for `R`'s route.
    pub fn decode<R: RouteRequest>(&self) -> Option<R> {
        match self {
            Self::Typed(it) if it.route == R::ROUTE => encoding::decode(&it.bytes),
            _ => None,
        }
    }
}

/// The request of one of your own routes. Declare the route on the server with `add_route`, and plan it in
/// an observer of `Plan<Self>`.
///
/// Its fields come from a client, so check them. An `Entity` in it is not mapped.
pub trait RouteRequest: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// The route that it asks for. Give each type its own.
    const ROUTE: RouteId;
}

/// A [`RouteRequest`] as it travels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct EncodedRequest {
    route: RouteId,
    bytes: Vec<u8>,
}

impl<R: RouteRequest> From<R> for TeleportRequest {
    fn from(request: R) -> Self {
        Self::Typed(EncodedRequest { route: R::ROUTE, bytes: encoding::encode(&request) })
    }
}

impl Gate {
    /// What a client triggers to enter it.
    pub fn request(&self) -> TeleportRequest {
        self.id.request()
    }
}

impl GateId {
    /// What a client triggers to enter the gate of this id.
    pub fn request(&self) -> TeleportRequest {
        TeleportRequest::Gate(self.clone())
    }
}
