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
mod atlas_file;
mod cooldown;
mod crossing;
mod destination;
mod encoding;
mod entourage;
mod events;
mod gate;
pub mod hook;
mod journey;
mod level;
pub mod link;
mod offer;
mod order;
mod plugin;
mod price;
pub mod protocol;
mod rate_window;
mod refusal;
mod registry;
mod request;
mod requirement;
mod route;
mod space;
mod station;
pub mod testing;
mod warm_point;

pub use arrival::{Arrival, Facing, GroundPlane};
pub use atlas::{Atlas, AtlasFault};
pub use atlas_file::{AtlasFile, AtlasRejected, AtlasesInstalled};
pub use cooldown::{Cooldown, Cooldowns, Countdown};
pub use crossing::{CROSSING_TIME, Crossing, Obstacle, WorldId};
pub use destination::{Destination, DestinationId, IconId, Network, NetworkId};
pub use entourage::{Entourage, TravelsWith};
pub use events::{TeleportCancelled, TeleportRefused, TeleportStarted, Teleported};
pub use gate::{Gate, GateId, GateLifetime};
pub use journey::{Attempt, Journey, Phase, Teleporting};
pub use level::{Level, LevelLoading, LevelUser, Levels};
pub use offer::{Absence, OfferEnding, OfferId, OfferKind, RecentOffers};
pub use order::{EncodedOrder, JumpCount, OrderId, OrderKind, OrderStamp, PlayerOrder, Sequence};
pub use plugin::TeleportPlugin;
pub use price::{Fare, Price};
pub use rate_window::RateWindow;
pub use refusal::{Cancellation, Interruption, Refusal};
pub use registry::Registry;
pub use request::{EncodedRequest, RouteRequest, SpellId, TeleportRequest};
pub use requirement::{CheckRequirement, Requirement, RequirementKey, RequirementKind};
pub use route::{
    CooldownGroup, MoveTrigger, ReturnPoint, Route, RouteId, Routes, SecondCheck, TICK, Timings,
};
pub use space::{Copies, CopyId, Location, Space, SpaceId};
pub use station::{Station, StationId};
pub use warm_point::WarmPoint;
