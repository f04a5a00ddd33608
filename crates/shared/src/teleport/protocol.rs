//! What the server and client plugins say to each other.
//!
//! Each direction has one ordered message type, because replicon orders a type only against itself.

use std::sync::Arc;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    atlas::Atlas,
    cooldown::Cooldowns,
    extras::AtlasExtras,
    gate::{Gate, GateLifetime},
    journey::{Attempt, Journey, Teleporting},
    refusal::{Cancellation, Interruption, Refusal},
    request::{JumpCount, OrderStamp, Sequence, TeleportRequest},
    route::{RouteId, Routes},
    station::NetworkReaches,
};

/// Replicon's hash covers the names of messages but not their fields, so raise this when a field of
/// anything below changes.
pub const REVISION: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<ProtocolHasher>().add_custom(("farstep teleport", REVISION));
    app.add_client_message::<Signal>(Channel::Ordered)
        .add_server_message::<Report>(Channel::Ordered)
        .make_message_independent::<Report>()
        .add_server_message::<AtlasIssued>(Channel::Ordered)
        .make_message_independent::<AtlasIssued>()
        .replicate::<Teleporting>()
        .replicate::<Gate>()
        .replicate::<GateLifetime>();
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum Signal {
    Request(Sequence, TeleportRequest),
    StopCast,
    /// The view is black and the destination warm.
    Ready(Attempt),
    /// The player can see the destination.
    Revealed(Attempt),
    /// Asks how a request would be answered.
    DryRun(TeleportRequest),
    /// An encoded order of the game's own. It travels here so as to keep its place among the requests.
    Order(OrderStamp, Vec<u8>),
}

/// The server has come to a [`Signal::Order`]. Commands queued here run before the next signal.
#[derive(EntityEvent, Debug)]
pub struct OrderHeard {
    /// The character.
    pub entity: Entity,
    pub stamp: OrderStamp,
    pub encoded: Vec<u8>,
}

/// Tells one character from another, for a client that is given a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct CharacterId(u64);

impl From<Entity> for CharacterId {
    fn from(character: Entity) -> Self {
        Self(character.to_bits())
    }
}

/// What one server hands to another, with a character whose move is to be made there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passport {
    pub character: CharacterId,
    pub jumps: JumpCount,
    pub journey: Journey,
}

/// The whole of a character's teleport state, sent to its owner on each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    pub character: CharacterId,
    /// Present in the first report, and whenever either changes.
    pub rules: Option<(Routes, NetworkReaches)>,
    /// The latest request that this report accounts for.
    pub answered: Sequence,
    pub journey: Option<Journey>,
    pub jumps: JumpCount,
    /// The journey that made the latest move, as it stood then.
    pub landed: Option<Journey>,
    pub cooldowns: Cooldowns,
    /// What happened since the last report. For listeners only.
    pub news: Vec<News>,
}

#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum News {
    Started(RouteId),
    Refused(RouteId, Refusal),
    Interrupted(RouteId, Interruption),
    Cancelled(RouteId, Cancellation),
    DryRun(TeleportRequest, Option<Refusal>),
}

/// The server's destinations, networks and stations, at login and after each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct AtlasIssued(pub Arc<Atlas>, pub Arc<AtlasExtras>);
