//! The game's half of the protocol. No message in it grants anything.

mod address;
pub mod pin;
pub mod quic;
pub mod snapshot;
pub mod transport;

use std::{sync::Arc, time::Duration};

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use serde::{Deserialize, Serialize};

use super::{
    catalogue::{Catalogue, HearthId, ItemId, QuestId},
    name::PlayerName,
    orders::Order,
    secret::{Digest, Secret},
    sheet::Sheet,
    skills::{Level, SkillId},
};
use crate::teleport::OrderStamp;
pub use address::ServerAddress;
use snapshot::{Changes, Walkers};

/// Replicon's hash covers the names of messages but not their fields, so raise this when a field
/// changes, or the way that the landscape is made.
const PROTOCOL_REVISION: u32 = 2;

pub const DEFAULT_PORT: u16 = 5750;

/// A connection that says nothing for this long is lost.
pub const SILENCE_LIMIT: Duration = Duration::from_secs(10);

pub const HEARTBEAT_INTERVAL: Duration = Duration::from_secs(1);

/// The first channel after replicon's own, in every version, so that any server can read any
/// client's version and say what is wrong.
pub const LOGIN_CHANNEL: usize = 1;

pub(super) fn plugin(app: &mut App) {
    app.world_mut().resource_mut::<ProtocolHasher>().add_custom(PROTOCOL_REVISION);
    app.add_client_message::<Login>(Channel::Ordered)
        .add_client_message::<Heartbeat>(Channel::Unreliable)
        .add_client_message::<GiveOrder>(Channel::Ordered)
        .add_server_message::<Dispatch>(Channel::Ordered)
        .make_message_independent::<Dispatch>()
        .add_server_message::<Changes>(Channel::Ordered)
        .make_message_independent::<Changes>()
        .add_server_message::<Walkers>(Channel::Unreliable)
        .make_message_independent::<Walkers>();
}

/// Later versions may only append fields.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct Login {
    pub protocol: ProtocolHash,
    pub version: String,
    /// The fingerprint of the client's terrain and props.
    pub landscape: Digest,
    pub name: String,
    pub key: Secret,
    /// The one-time code from `reset-key`.
    pub claim: Option<Secret>,
}

#[derive(Message, Clone, Copy, Debug, Serialize, Deserialize)]
pub struct Heartbeat;

#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub struct GiveOrder {
    pub stamp: OrderStamp,
    pub order: Order,
}

/// Private word from the server, sent when its subject changes.
#[derive(Message, Clone, Debug, Serialize, Deserialize)]
pub enum Dispatch {
    /// The login is accepted, for the character that is spelt so.
    Welcome(PlayerName),
    Catalogue(Arc<Catalogue>),
    Sheet(Sheet),
    Afflictions(Afflictions),
    Notice(Notice),
}

/// The timed states that stand in a teleport's way, as time remaining.
#[derive(Component, Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct Afflictions {
    pub combat: Duration,
    pub teleblock: Duration,
}

impl Afflictions {
    pub fn in_combat(&self) -> bool {
        !self.combat.is_zero()
    }

    pub fn tick(&mut self, delta: Duration) {
        self.combat = self.combat.saturating_sub(delta);
        self.teleblock = self.teleblock.saturating_sub(delta);
    }
}

/// Something for the message log. The client words it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Notice {
    Received(ItemId, u32),
    LevelReached(SkillId, Level),
    QuestStarted(QuestId),
    QuestDone(QuestId),
    Bound(HearthId),
    NoHearthInReach,
    TooBusyToBind,
    BindRequires(Vec<String>),
    CannotEquip(ItemId),
    Teleblocked(Duration),
    Died,
}
