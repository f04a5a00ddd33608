//! What the server and client plugins say to each other.
//!
//! Each direction has one ordered message type, because replicon orders a type only against itself.

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    Atlas, Attempt, Cancellation, Cooldowns, Journey, JumpCount, Refusal, RouteId, Routes,
    Sequence, TeleportRequest, Teleporting,
};

pub(super) fn plugin(app: &mut App) {
    app.add_client_message::<Signal>(Channel::Ordered)
        .add_server_message::<Report>(Channel::Ordered)
        .make_message_independent::<Report>()
        .add_server_message::<AtlasIssued>(Channel::Ordered)
        .make_message_independent::<AtlasIssued>()
        .replicate::<Teleporting>();
}

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum Signal {
    Request(Sequence, TeleportRequest),
    StopCast,
    /// The view is black and the destination warm.
    Ready(Attempt),
    /// The player can see the destination.
    Revealed(Attempt),
}

/// The whole of a character's teleport state, sent to its owner on each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// Present in the first report, and whenever they change.
    pub routes: Option<Routes>,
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
    Cancelled(RouteId, Cancellation),
}

/// The server's destinations, networks and stations, at login and after each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct AtlasIssued(pub std::sync::Arc<Atlas>);
