//! What the server and client plugins say to each other. A game needs none of it, unless it writes a
//! bot, a recorder or a transport. It may change whenever [`REVISION`] does.
//!
//! Each direction has one ordered message type, because replicon orders a type only against itself.

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    arrival::GroundPlane,
    atlas::Atlas,
    cooldown::Cooldowns,
    gate::{Gate, GateLifetime},
    journey::{Attempt, Journey, Phase, Teleporting},
    order::{EncodedOrder, JumpCount, OrderStamp, PlayerOrder, Sequence},
    price::Price,
    refusal::{Cancellation, Interruption, Refusal},
    request::TeleportRequest,
    route::{MoveTrigger, RouteId, Routes},
    space::{Copies, Location, Space},
};

/// Replicon's hash covers the names of messages but not their fields, so raise this when a field of
/// anything below changes.
pub const REVISION: u32 = 9;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<ProtocolHasher>().add_custom(("farstep teleport", REVISION));
    app.add_client_message::<TeleportClientMessage>(Channel::Ordered)
        .add_server_message::<Report>(Channel::Ordered)
        .make_message_independent::<Report>()
        .add_server_message::<AtlasIssued>(Channel::Ordered)
        .make_message_independent::<AtlasIssued>()
        .replicate::<Teleporting>()
        .replicate::<Space>()
        .replicate::<Gate>()
        .replicate::<GateLifetime>();
}

/// All that a client sends.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum TeleportClientMessage {
    /// Asks for a teleport.
    Request(Sequence, TeleportRequest),
    /// Stops a cast.
    StopCast,
    /// The view is black and the destination warm.
    Ready(Attempt),
    /// The player can see the destination.
    Revealed(Attempt),
    /// Asks how a request would be answered.
    DryRun(TeleportRequest),
    /// An order of the host game's own. It travels here to keep its place among the requests.
    Order(OrderStamp, EncodedOrder),
}

impl TeleportClientMessage {
    /// The message that carries an order.
    pub fn order(stamp: OrderStamp, order: &impl PlayerOrder) -> Self {
        Self::Order(stamp, EncodedOrder::new(order))
    }
}

/// A client's side of the handshake around a move: `Ready` before it, and `Revealed` after.
#[derive(Clone, Debug, Default)]
pub struct Handshake {
    answered: Option<(Attempt, Phase)>,
}

impl Handshake {
    /// The message that is due, once each. Call it while the view is hidden, with how long it has been.
    pub fn poll(
        &mut self,
        journey: &Journey,
        hidden_for: Duration,
        is_warm: bool,
    ) -> Option<TeleportClientMessage> {
        let (attempt, phase, route) = (journey.attempt(), journey.phase(), journey.route());
        let message = match phase {
            Phase::Casting => None,
            Phase::Departing => {
                (route.trigger == MoveTrigger::Ready && journey.wants_cover() && is_warm)
                    .then_some(TeleportClientMessage::Ready(attempt))
            }
            Phase::Arriving => {
                let is_finished = is_warm || journey.has_waited_enough_for_warmth();
                (is_finished && hidden_for >= route.min_black)
                    .then_some(TeleportClientMessage::Revealed(attempt))
            }
        };
        message.filter(|_| self.answered.replace((attempt, phase)) != Some((attempt, phase)))
    }
}

/// Tells one character from another, for a client that is given a new one.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct CharacterId(u64);

impl From<Entity> for CharacterId {
    fn from(character: Entity) -> Self {
        Self(character.to_bits())
    }
}

/// The whole of a character's teleport state, sent to its owner on each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Report {
    /// The character that the client plays.
    pub character: CharacterId,
    /// The server's routes. They are in the first report, and in the next after each change.
    pub routes: Option<Routes>,
    /// The latest request that this report accounts for.
    pub answered: Sequence,
    /// The journey under way.
    pub journey: Option<Journey>,
    /// How many times the character has been moved.
    pub jumps: JumpCount,
    /// The space that it is in.
    pub space: Space,
    /// Its private copies.
    pub copies: Copies,
    /// The journey that made the latest move, as it stood then.
    pub landed: Option<Journey>,
    /// The cooldowns that are running.
    pub cooldowns: Cooldowns,
    /// What happened since the last report. For listeners only.
    pub outcomes: Vec<TeleportOutcome>,
}

/// What has come of a request, or of a journey.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub enum TeleportOutcome {
    /// A journey has begun.
    Started(RouteId),
    /// The character has moved in plain view, which no jump count tells of.
    MovedInView(RouteId, Location),
    /// A request was turned down.
    Refused(RouteId, Refusal),
    /// A journey ended before its move.
    Cancelled(RouteId, Cancellation, Option<Interruption>),
    /// A request would cost this, and would be refused for this.
    DryRun(TeleportRequest, Price, Option<Refusal>),
}

/// The server's destinations, networks and stations, at login and after each change.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct AtlasIssued(pub Arc<Atlas>, pub GroundPlane);
