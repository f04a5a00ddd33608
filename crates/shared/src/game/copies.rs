//! Private copies, as players are told of them.

use std::time::Duration;

use serde::{Deserialize, Serialize};
use thiserror::Error;

use crate::{
    game::language::{tr, translated},
    teleport::Countdown,
};

/// Each has the name of the space.
#[derive(Clone, Debug, Error, PartialEq, Serialize, Deserialize)]
pub enum CopyNews {
    #[error("{}", tr!("copy-news-not-yours", space = translated(_0), time = Countdown(*_1)))]
    NotYours(String, Duration),
    #[error("{}", tr!("copy-news-taken-out", space = translated(_0)))]
    TakenOut(String),
    #[error("{}", tr!("copy-news-ended", space = translated(_0)))]
    Ended(String),
    #[error("{}", tr!("copy-news-out-of-reach", space = translated(_0)))]
    OutOfReach(String),
    #[error("{}", tr!("copy-news-reset", space = translated(_0)))]
    Reset(String),
}

/// Why a copy is not reset. Each has the name of the space, or the word that was given for one.
#[derive(Clone, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
pub enum ResetError {
    #[error("{}", tr!("copy-error-no-such-space", space = _0))]
    NoSuchSpace(String),
    #[error("{}", tr!("copy-error-shared", space = translated(_0)))]
    Shared(String),
    #[error("{}", tr!("copy-error-untouched", space = translated(_0)))]
    NoCopy(String),
    #[error("{}", tr!("copy-error-occupied", space = translated(_0)))]
    Occupied(String),
}
