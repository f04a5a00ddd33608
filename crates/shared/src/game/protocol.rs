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
pub use notice::{Notice, Tone};
use serde::{Deserialize, Deserializer, Serialize};
use snapshot::{Changes, Walkers};
use thiserror::Error;

use super::{
    character::Afflictions,
    chat::{Speech, Voice},
    console::ConsoleLine,
    gift::Gift,
    language,
    marks::MarkLimit,
    moderation::{OwnRole, QuestionId},
    name::PlayerName,
    party::PartyView,
    realm::{Outlook, WorldCard},
    seasons::Moment,
    secret::{Binding, Digest, KeyProof, Secret},
    sheet::Sheet,
};
use crate::teleport::{self, Attempt, OfferEnding, OfferId, OfferKind, Sequence, SpaceId, WorldId};

/// Replicon's hash covers the names of messages but not their fields, so raise this when a field
/// changes, or the way that the landscape is made.
const PROTOCOL_REVISION: u32 = 13;

/// Two servers with the same of these can be played by the same client.
pub const REVISIONS: [u32; 2] = [teleport::protocol::REVISION, PROTOCOL_REVISION];

/// A connection that says nothing for this long is lost.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(10);

pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The largest message on an unreliable channel, which must fit Firefox's datagrams of 1,024 bytes.
pub const LARGEST_UNRELIABLE: usize = 1000;

/// The first channel after replicon's own, in every version, so that any server can read any
/// client's version and say what is wrong.
pub const LOGIN_CHANNEL: usize = 1;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<ProtocolHasher>().add_custom(PROTOCOL_REVISION);
    app.add_client_message::<Login>(Channel::Ordered)
        .add_client_message::<Heartbeat>(Channel::Unreliable)
        .add_client_message::<TurnBack>(Channel::Ordered)
        .add_client_message::<Look>(Channel::Ordered)
        .add_server_message::<ServerMessage>(Channel::Ordered)
        .make_message_independent::<ServerMessage>()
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
    pub key: KeyProof,
    /// The operator's one-time code.
    pub claim: Option<KeyProof>,
    /// From the world that the character is crossing from.
    #[serde(deserialize_with = "appended")]
    pub ticket: Option<Secret>,
    /// The client's [`REVISIONS`].
    #[serde(deserialize_with = "appended")]
    pub revisions: [u32; 2],
    /// The digest to keep, if this login makes the character or claims it.
    #[serde(deserialize_with = "appended")]
    pub new_key: Digest,
    /// Whether the client would try another key if this one is wrong.
    #[serde(deserialize_with = "appended")]
    pub has_other_keys: bool,
    /// The tag of the language in which the player would be told why a connection ends.
    #[serde(deserialize_with = "appended")]
    pub language: String,
}

/// An older client's login ends before this field, and must still be read to be answered.
fn appended<'de, D: Deserializer<'de>, T: Deserialize<'de> + Default>(
    field: D,
) -> Result<T, D::Error> {
    Ok(T::deserialize(field).unwrap_or_default())
}

/// What a client makes a [`Login`] from, anew for each connection.
#[derive(Clone, Debug)]
pub struct Credentials {
    pub protocol: ProtocolHash,
    pub content: Digest,
    pub name: String,
    pub claim: Option<Secret>,
    pub has_other_keys: bool,
    /// The key to prove. It may be another server's, since a proof does not show it.
    pub key: Secret,
    new_key: Digest,
}

impl Credentials {
    /// `own_key` must have been made for this server alone. Its digest is sent, and whoever has a key's
    /// digest can work the key out from a proof.
    pub fn new(protocol: ProtocolHash, content: Digest, name: String, own_key: Secret) -> Self {
        let (new_key, key) = (own_key.digest(), own_key);
        Self { protocol, content, name, claim: None, has_other_keys: false, key, new_key }
    }

    pub fn login(&self, binding: Binding) -> Login {
        Login {
            protocol: self.protocol,
            version: env!("CARGO_PKG_VERSION").into(),
            content: self.content,
            name: self.name.clone(),
            key: KeyProof::new(&self.key, binding),
            claim: self.claim.as_ref().map(|code| KeyProof::new(code, binding)),
            ticket: None,
            revisions: REVISIONS,
            new_key: self.new_key,
            has_other_keys: self.has_other_keys,
            language: language::wanted_tag(),
        }
    }
}

/// The words with which a server turns a caller away for now. A client that hears them calls again.
#[derive(Clone, Copy, Debug, Error)]
#[error("Too many connections are waiting to log in. Try again shortly.")]
pub struct Crowded;

impl Crowded {
    pub fn is_said_by(words: &str) -> bool {
        words == Self.to_string()
    }
}

/// The other world has not taken the ticket for this journey, so there is no use in waiting. It comes
/// with what that world said as it hung up, if anything.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct TurnBack(pub Attempt, pub Option<String>);

/// Asks a world to show what the player's own world has vouched for, with the pass of an [`Outlook`]. It needs no login.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Look(pub Secret);

#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heartbeat;

/// Private word from the server, sent when its subject changes.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
#[cfg_attr(
    target_pointer_width = "64",
    expect(
        clippy::large_enum_variant,
        reason = "a message lasts one frame, and a box would cost more"
    )
)]
pub enum ServerMessage {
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
    /// The journey's move is to be made in that world. Log in there with this, and say again whatever was said after
    /// the order of that number.
    Ticket(Attempt, WorldCard, Sequence, Secret),
    /// The key does not open this character, which has had all these names. Log in with another key.
    Formerly(Vec<PlayerName>),
    /// After a login, and when the setting changes.
    MarkLimit(MarkLimit),
    /// The server's time, if the content has seasons: after a login or a reload, and when a place opens or closes.
    Time(Moment),
    /// After a login, and twice a second while anything in it changes. `None` for a player who is in no party.
    Party(Option<PartyView>),
    /// The spaces whose copies have progress that this player may reset.
    Resettable(Vec<SpaceId>),
    /// `None` once the player neither stands before a gate to another world, nor is on the way to one.
    Outlook(Option<Outlook>),
    /// After a login, and when it changes.
    Role(OwnRole),
    Reply(QuestionId, ConsoleLine),
}

/// An offer, as its two players know it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Offer {
    pub id: OfferId,
    pub from: PlayerName,
    pub to: PlayerName,
    pub kind: OfferKind,
    /// Where a summons was made, or where a led trip goes, in a few words.
    pub place: Option<String>,
    /// What a gift holds.
    pub gift: Option<Gift>,
}
