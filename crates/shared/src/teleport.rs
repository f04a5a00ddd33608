//! One server-authoritative lifecycle for every kind of teleport.
//!
//! ```text
//! idle ─► casting ─► departing ─► (the move) ─► arriving ─► idle
//!         unpaid     paid, locked               locked until the reveal
//! ```
//!
//! A [`Route`] is the data for one way through that lifecycle, and a [`Journey`] is one
//! character's trip along it. Add [`TeleportPlugin`] to the server and to every client, after
//! replicon's plugins; the server and client crates each add their half on top.

mod arrival;
mod atlas;
mod cooldown;
mod crossing;
mod destination;
mod entourage;
mod events;
mod extras;
mod gate;
#[doc(hidden)]
pub mod hook;
pub(crate) mod id;
mod journey;
pub mod link;
mod offer;
mod plugin;
#[doc(hidden)]
pub mod protocol;
mod rate_window;
mod refusal;
mod registry;
mod request;
mod requirement;
mod route;
mod station;
pub mod testing;
mod warm_point;

pub use arrival::{Arrival, Facing};
pub use atlas::Atlas;
pub use cooldown::{Cooldown, Cooldowns, Countdown};
#[doc(hidden)]
pub use crossing::{CROSSING_TIME, Obstacle, WorldId};
pub use destination::{Destination, DestinationId, IconId, Network, NetworkId};
pub use entourage::{Entourage, TravelsWith};
pub use events::{
    TeleportCancelled, TeleportInterrupted, TeleportRefused, TeleportStarted, Teleported,
};
pub use extras::{AtlasExtras, Fare};
pub use gate::{Gate, GateId, GateLifetime};
pub use journey::{Attempt, Journey, Phase, Teleporting};
pub use offer::{OfferEnding, OfferId, OfferKind, RecentOffers};
pub use plugin::TeleportPlugin;
#[doc(hidden)]
pub use rate_window::RateWindow;
pub use refusal::{Cancellation, Interruption, Refusal};
pub use registry::Registry;
pub use request::{JumpCount, OrderStamp, Sequence, SpellId, TeleportRequest};
pub use requirement::{CheckRequirement, Requirement, RequirementKey, RequirementKind};
pub use route::{MoveTrigger, Route, RouteId, Routes, TICK, Timings};
pub use station::{NetworkReaches, Station, StationId};
pub use warm_point::WarmPoint;
