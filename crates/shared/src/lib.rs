//! What a Farstep server and its clients have in common. Start at [`teleport`]; the guide is in
//! `bevy_farstep`.

#[cfg(feature = "game")]
#[doc(hidden)]
pub mod game;
mod id;
mod schedules;
pub mod teleport;

pub use schedules::run_single_threaded;

/// What most games use: `use farstep_shared::prelude::*;`.
pub mod prelude {
    pub use crate::teleport::{
        Arrival, Atlas, AtlasFile, AtlasRejected, AtlasesInstalled, Cancellation, CheckRequirement,
        Cooldowns, Copies, CopyId, Destination, DestinationId, Facing, Fare, Gate, GateId,
        GateLifetime, GroundPlane, Interruption, Journey, JumpCount, Level, LevelLoading, Location,
        MoveTrigger, Network, NetworkId, OfferEnding, OfferId, OfferKind, OrderId, OrderKind,
        OrderStamp, Phase, PlayerOrder, Price, Refusal, Registry, Requirement, ReturnPoint, Route,
        RouteId, RouteRequest, Routes, SecondCheck, Space, SpaceId, SpellId, Station, StationId,
        TeleportCancelled, TeleportPlugin, TeleportRefused, TeleportRequest, TeleportStarted,
        Teleported, Teleporting, Timings, TravelsWith, WarmPoint, WorldId,
    };
}
