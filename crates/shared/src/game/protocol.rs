//! The game's half of the protocol. No message in it grants anything.

pub mod encoded;
mod notice;
pub mod orders;
pub mod snapshot;

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::{
    prelude::*,
    shared::message::{
        ctx::ServerSendCtx,
        server_message::{default_deserialize, default_serialize},
    },
};
use serde::{Deserialize, Deserializer, Serialize};

use super::{
    character::Afflictions,
    chat::{Speech, Voice},
    name::PlayerName,
    realm::WorldCard,
    secret::{Digest, Secret},
    sheet::Sheet,
};
use crate::teleport::{self, Attempt, OfferEnding, OfferId, OfferKind, WorldId};
use snapshot::{Changes, Walkers};

pub use notice::{Notice, Tone};

/// Replicon's hash covers the names of messages but not their fields, so raise this when a field
/// changes, or the way that the landscape is made.
const PROTOCOL_REVISION: u32 = 8;

/// Two servers with the same of these can be played by the same client.
pub const REVISIONS: [u32; 2] = [teleport::protocol::REVISION, PROTOCOL_REVISION];

/// A connection that says nothing for this long is lost.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(10);

pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The largest message on an unreliable channel, which must fit QUIC's smallest packet.
pub const LARGEST_UNRELIABLE: usize = 1100;

/// The first channel after replicon's own, in every version, so that any server can read any
/// client's version and say what is wrong.
pub const LOGIN_CHANNEL: usize = 1;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<ProtocolHasher>().add_custom(PROTOCOL_REVISION);
    app.add_client_message::<Login>(Channel::Ordered)
        .add_client_message::<Heartbeat>(Channel::Unreliable)
        .add_client_message::<TurnBack>(Channel::Ordered)
        .add_server_message::<Dispatch>(Channel::Ordered)
        .make_message_independent::<Dispatch>()
        .add_server_message_with::<Changes>(
            Channel::Ordered,
            serialize_roomily,
            default_deserialize,
        )
        .make_message_independent::<Changes>()
        .add_server_message::<Walkers>(Channel::Unreliable)
        .make_message_independent::<Walkers>();
}

/// Replicon's buffer starts empty, and would be grown several times for each snapshot.
fn serialize_roomily(
    context: &mut ServerSendCtx,
    changes: &Changes,
    bytes: &mut Vec<u8>,
) -> Result {
    bytes.reserve(32 + 4 * changes.left.len() + changes.entered.size() + changes.changed.size());
    default_serialize(context, changes, bytes)
}

/// Later versions may only append fields.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub protocol: ProtocolHash,
    pub version: String,
    /// The edition that the client has in hand.
    pub content: Digest,
    pub name: String,
    pub key: Secret,
    /// The one-time code from `reset-key`.
    pub claim: Option<Secret>,
    /// From the world that the character is crossing from.
    #[serde(deserialize_with = "appended")]
    pub ticket: Option<Secret>,
}

/// An older client's login ends before this field, and must still be read to be answered.
fn appended<'de, D: Deserializer<'de>>(field: D) -> Result<Option<Secret>, D::Error> {
    Ok(Option::deserialize(field).unwrap_or_default())
}

/// The other world has not taken the ticket for this journey, so there is no use in waiting.
#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct TurnBack(pub Attempt);

#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heartbeat;

/// Private word from the server, sent when its subject changes.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum Dispatch {
    /// The login is accepted, for the character that is spelt so.
    Welcome(PlayerName),
    /// The login is put off. Get this edition of the content, and log in again.
    FetchFirst(Digest),
    /// The edition in force, after a login and after each reload.
    Content(Digest),
    Sheet(Sheet),
    Afflictions(Afflictions),
    Notice(Notice),
    Chat(Voice, Speech),
    /// To both players, with how long it stays open.
    OfferMade(Offer, Duration),
    OfferEnded(Offer, OfferEnding),
    /// The name of this world, and every world of its realm.
    Worlds(WorldId, Vec<WorldCard>),
    /// The login is not for this world. Log in at that one.
    GoTo(WorldCard),
    /// The login waits, because this world has the character and has fallen silent.
    Waiting(WorldId),
    /// The journey's move is to be made in that world. Log in there with this.
    Ticket(Attempt, WorldCard, Secret),
    /// The key does not open this character, which has had all these names. Log in with another's.
    Formerly(Vec<PlayerName>),
}

/// An offer to travel, as its two players know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub id: OfferId,
    pub from: PlayerName,
    pub to: PlayerName,
    pub kind: OfferKind,
}
