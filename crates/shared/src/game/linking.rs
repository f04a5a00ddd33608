//! What a player is told who asks to play a character from another device too.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::secret::OneTimeCode;
use crate::teleport::Countdown;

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
        format!(
            "Your code is {code}. It works once, within {left}. Join this server from the other device, with this \
             character's name and the code. Give it to nobody else.{warning}"
        )
    }

    /// If using the code will cost another device its key.
    pub fn warning(&self) -> Option<String> {
        (self.devices >= self.most_devices).then(|| {
            format!(
                "A character has at most {} devices, so the one that has gone longest without a login will be unlinked.",
                self.most_devices
            )
        })
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Error, Serialize, Deserialize)]
pub enum LinkRefusal {
    #[error(
        "This game runs on your own device, and would end if another took your character. Linking is for a server that you have joined."
    )]
    OwnServer,
    #[error("This character's keys have been reset. Claim it with the operator's code first.")]
    KeysReset,
    #[error("You have asked for too many codes. Try again in {}.", Countdown(*.0))]
    TooMany(Duration),
    #[error("The server cannot save just now, so it gives no code. Try again shortly.")]
    NotSaved,
    #[error("The server cannot make a random code. Please tell the operator.")]
    NoRandomness,
}
