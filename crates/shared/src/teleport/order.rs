//! A host game's own orders, and the counters that keep each on its side of a teleport.

use bevy::prelude::*;
use serde::{Deserialize, Serialize, de::DeserializeOwned};

use super::encoding;
use crate::id::id_type;

id_type! {
    /// Names a type of [`PlayerOrder`] on the wire.
    OrderId
}

/// Something that a player tells their character to do. Orders travel among the teleport requests, so all
/// that a player sends acts in the order sent.
///
/// Register it on the server with `add_order`, and send it from a client with `send_order`.
pub trait PlayerOrder: Serialize + DeserializeOwned + Send + Sync + 'static {
    /// Its name on the wire. Keep it short, and give each type its own.
    const ID: OrderId;

    /// How this order and a teleport affect each other.
    fn kind(&self) -> OrderKind;

    /// Whether an honest client could have sent it. The server drops one that fails.
    fn is_valid(&self) -> bool {
        true
    }
}

/// How an order and a teleport affect each other.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum OrderKind {
    /// It sets the character moving, so it ends a cast. Otherwise it is like an action.
    Movement,
    /// It is void during a flight, or if a move has been made since it was given. After the move, it ends
    /// the arrival's protection.
    Action,
    /// It is heard whatever the character is doing, and disturbs nothing: chat, or a key's release.
    Free,
}

/// A [`PlayerOrder`] as it travels.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct EncodedOrder {
    id: OrderId,
    bytes: Vec<u8>,
}

impl EncodedOrder {
    /// Encodes an order.
    pub fn new<O: PlayerOrder>(order: &O) -> Self {
        Self { id: O::ID, bytes: encoding::encode(order) }
    }

    /// The type that it claims to be.
    pub fn id(&self) -> &OrderId {
        &self.id
    }

    /// The order, if it is a well-formed one of this type.
    pub fn decode<O: PlayerOrder>(&self) -> Option<O> {
        (self.id == O::ID).then(|| encoding::decode(&self.bytes))?
    }
}

/// A client's running count of its orders and requests. If they travel on different channels,
/// only this says which came first.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, Reflect,
)]
pub struct Sequence(u32);

impl Sequence {
    /// The number after this one.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.saturating_add(1))
    }
}

/// How many times a character has been moved. Send it with the position: when it changes, the
/// view must snap rather than slide.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize, Reflect)]
pub struct JumpCount(u16);

impl JumpCount {
    /// The count after one more move.
    #[must_use]
    pub fn next(self) -> Self {
        Self(self.0.wrapping_add(1))
    }
}

/// Goes with each of the host game's orders, so that nothing from before a teleport acts after it.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub struct OrderStamp {
    /// The order's place among the client's orders and requests.
    pub sequence: Sequence,
    /// The moves that the player had seen when giving it.
    pub jumps: JumpCount,
}
