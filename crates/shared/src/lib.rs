//! What a Farstep server and its clients have in common. Start at [`teleport`]; the guide is in
//! `farstep_client`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
mod schedules;
pub mod teleport;

pub use schedules::run_single_threaded;

/// What most games use: `use farstep_shared::prelude::*;`.
pub mod prelude {
    pub use crate::teleport::{
        Arrival, Atlas, AtlasExtras, Cancellation, CheckRequirement, Cooldowns, Destination,
        DestinationId, Facing, Fare, Gate, GateId, GateLifetime, Interruption, Journey, JumpCount,
        MoveTrigger, Network, NetworkId, NetworkReaches, OfferEnding, OfferId, OfferKind,
        OrderStamp, Phase, Refusal, Registry, Requirement, Route, RouteId, Routes, SpellId,
        Station, StationId, TeleportCancelled, TeleportInterrupted, TeleportPlugin,
        TeleportRefused, TeleportRequest, TeleportStarted, Teleported, Teleporting, Timings,
        TravelsWith, WarmPoint,
    };
}
