//! A stack of items that one player hands to another.

use serde::{Deserialize, Serialize};

use super::{
    catalogue::{Catalogue, ItemId},
    name::PlayerName,
};
use crate::game::language::tr;

/// How near the two must stand, in metres.
pub const HANDING_REACH: f32 = 4.0;

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Gift {
    pub item: ItemId,
    pub count: u32,
}

impl Gift {
    pub fn words(&self, catalogue: &Catalogue) -> String {
        format!("{} × {}", self.count, catalogue.item_name(&self.item))
    }
}

/// Why nothing has changed hands. A name is that of the other player.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum GiftError {
    Nothing,
    NoSuchItem,
    NotHeld(Gift),
    NoLongerHeld(PlayerName, Gift),
    TooFar(PlayerName),
    /// One of the two is teleporting, or has another gift on its way to the store.
    Busy,
    NoRoom(Gift),
    SavingFails,
    /// The store has turned it down.
    Undone(Gift),
}

impl GiftError {
    pub fn words(&self, catalogue: &Catalogue) -> String {
        match self {
            Self::Nothing => tr!("gift-error-nothing"),
            Self::NoSuchItem => tr!("server-no-such-item"),
            Self::NotHeld(gift) => tr!("gift-error-not-held", gift = gift.words(catalogue)),
            Self::NoLongerHeld(name, gift) => {
                tr!("gift-error-no-longer-held", name, gift = gift.words(catalogue))
            }
            Self::TooFar(name) => {
                tr!("gift-error-too-far", name, metres = f64::from(HANDING_REACH))
            }
            Self::Busy => tr!("gift-error-busy"),
            Self::NoRoom(gift) => tr!("gift-error-no-room", gift = gift.words(catalogue)),
            Self::SavingFails => tr!("gift-error-saving-fails"),
            Self::Undone(gift) => tr!("gift-error-undone", gift = gift.words(catalogue)),
        }
    }
}
