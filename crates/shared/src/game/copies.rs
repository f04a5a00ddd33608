//! Private copies, as players are told of them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::teleport::Countdown;

/// Each has the name of the space.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
pub enum CopyNews {
    #[error("{} is no longer yours here. You will be taken out in {}.", .0, Countdown(*.1))]
    NotYours(String, Duration),
    #[error("{0} was no longer yours, so you have been taken outside.")]
    TakenOut(String),
    #[error("{0} has ended, or been reset, since you left. You are outside it.")]
    Ended(String),
    #[error("{0} is in a world that cannot take you now, so you have been taken outside.")]
    OutOfReach(String),
    #[error("{0} has been reset. It starts afresh when you next go in.")]
    Reset(String),
}

/// Why a copy is not reset. Each has the name of the space, or the word that was given for one.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResetError {
    #[error("There is no space called {0}.")]
    NoSuchSpace(String),
    #[error("{0} is shared by everyone, and cannot be reset.")]
    Shared(String),
    #[error("{0} is as it began, so there is nothing to reset.")]
    NoCopy(String),
    #[error("{0} cannot be reset while anyone is in it.")]
    Occupied(String),
}
