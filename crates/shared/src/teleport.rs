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
mod cooldown;
mod destination;
mod events;
pub(crate) mod id;
mod journey;
pub mod link;
#[doc(hidden)]
pub mod protocol;
mod refusal;
mod registry;
mod request;
mod requirement;
mod route;
mod station;
pub mod testing;
mod warm_point;

use bevy::prelude::*;

pub use arrival::{Arrival, Facing};
pub use cooldown::{Cooldown, Cooldowns, Countdown};
pub use destination::{Atlas, Destination, DestinationId, IconId, Network, NetworkId};
pub use events::{TeleportCancelled, TeleportRefused, TeleportStarted, Teleported};
pub use journey::{Attempt, Journey, Phase, Teleporting};
pub use refusal::{Cancellation, Refusal};
pub use registry::Registry;
pub use request::{JumpCount, OrderStamp, Sequence, SpellId, TeleportRequest};
pub use requirement::{CheckRequirement, Requirement, RequirementKey, RequirementKind};
pub use route::{MoveTrigger, Route, RouteId, Routes, TICK, Timings};
pub use station::{Station, StationId};
pub use warm_point::WarmPoint;

/// Registers the teleport protocol, the [`Destination`] asset and the [`Registry`].
/// Needs `AssetPlugin` and replicon's plugins.
pub struct TeleportPlugin;

impl Plugin for TeleportPlugin {
    fn build(&self, app: &mut App) {
        app.init_resource::<Routes>().add_plugins((protocol::plugin, registry::plugin));

        let world = app.world_mut();
        world.register_component::<Journey>();
        world.register_component::<Cooldowns>();
        world.register_component::<Station>();
        world.register_component::<WarmPoint>();
    }
}
