//! What a player is told who asks to play a character from another device too.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::secret::OneTimeCode;
use crate::{game::language::tr, teleport::Countdown};

/// A code that adds one device's key to a character.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct LinkCode {
    pub code: OneTimeCode,
    /// Until it expires.
    pub left: Duration,
    /// How many devices the character has now.
    pub devices: usize,
    pub most_devices: usize,
}

impl LinkCode {
    pub fn words(&self) -> String {
        let (code, left) = (self.code.expose(), Countdown(self.left));
        let warning = self.warning().map(|it| format!(" {it}")).unwrap_or_default();
        tr!("linking-code", code, left) + &warning
    }

    /// If using the code will cost another device its key.
    pub fn warning(&self) -> Option<String> {
        (self.devices >= self.most_devices)
            .then(|| tr!("linking-most-devices", most = self.most_devices))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Error, Serialize, Deserialize)]
pub enum LinkRefusal {
    #[error("{}", tr!("linking-own-server"))]
    OwnServer,
    #[error("{}", tr!("linking-keys-reset"))]
    KeysReset,
    #[error("{}", tr!("linking-too-many", time = Countdown(*_0)))]
    TooMany(Duration),
    #[error("{}", tr!("linking-not-saved"))]
    NotSaved,
    #[error("{}", tr!("linking-no-randomness"))]
    NoRandomness,
}
