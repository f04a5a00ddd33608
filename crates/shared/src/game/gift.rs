//! A stack of items that one player hands to another.

use serde::{Deserialize, Serialize};

use super::{
    catalogue::{Catalogue, ItemId},
    name::PlayerName,
};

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
            Self::Nothing => "Hand over at least one.".into(),
            Self::NoSuchItem => "There is no such item.".into(),
            Self::NotHeld(gift) => format!("You do not have {}.", gift.words(catalogue)),
            Self::NoLongerHeld(name, gift) => {
                format!("{name} no longer has {}.", gift.words(catalogue))
            }
            Self::TooFar(name) => {
                format!("{name} is too far away. Stand within {HANDING_REACH} m of each other.")
            }
            Self::Busy => "One of you is busy. Try again in a moment.".into(),
            Self::NoRoom(gift) => format!("You have no room for {}.", gift.words(catalogue)),
            Self::SavingFails => {
                "Nothing can be handed over while saving fails. Try again later.".into()
            }
            Self::Undone(gift) => {
                format!(
                    "The gift of {} could not be saved, so it stays with its giver.",
                    gift.words(catalogue)
                )
            }
        }
    }
}
