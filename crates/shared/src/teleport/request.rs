use bevy::prelude::*;
use serde::{Deserialize, Serialize};

use super::{destination::DestinationId, id::id_type, route::RouteId, station::StationId};

id_type! {
    /// Names a teleport spell. The host game says where it leads and what it costs.
    SpellId
}

/// What a player wants. It never holds a position or a player: the server knows both.
///
/// Trigger it on a client to ask the server.
#[derive(Event, Clone, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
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
    /// Take a route of the host game's own, which is refused unless the host plans it.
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
            Self::Custom { route, .. } => route.clone(),
        }
    }
}

/// A client's running count of its orders and requests. They travel on different channels, so
/// only this says which came first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Reflect,
)]
pub struct Sequence(u32);

impl Sequence {
    /// The number after this one.
    #[must_use]
    #[doc(hidden)]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// How many times a character has been moved. Send it with the position: when it changes, the
/// view must snap rather than slide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct JumpCount(u16);

impl JumpCount {
    /// The count after one more move.
    #[must_use]
    #[doc(hidden)]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// Goes with each of the host game's orders, so that nothing from before a teleport acts after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderStamp {
    /// The order's place among the client's orders and requests.
    pub sequence: Sequence,
    /// The moves that the player had seen when giving it.
    pub jumps: JumpCount,
}
