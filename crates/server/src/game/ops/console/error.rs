use std::{io, path::PathBuf, sync::Arc};

use farstep_shared::{
    game::{console::LineError, duration::DurationError, name::PlayerName, world::Unfit},
    teleport::Refusal,
};
use thiserror::Error;

use crate::{
    game::{
        ops::reload::NotReloaded, play::claim::Unavailable, realm::post::Unanswered,
        store::StoreError,
    },
    teleport::CannotCancel,
};

/// Why an operator's command was not carried out.
#[derive(Debug, Error)]
pub(super) enum CommandError {
    #[error(transparent)]
    ConsoleLine(#[from] LineError),
    #[error("cannot read the save of {0}: {1}")]
    Unreadable(PlayerName, Arc<dyn std::error::Error + Send + Sync>),
    #[error("cannot get at {0}: {1}")]
    Unavailable(PlayerName, Unavailable),
    #[error("{1}, and it has {0}. Look at the character before you try again")]
    Unanswered(PlayerName, Unanswered),
    #[error("this server is in no realm; use stop")]
    NoRealm,
    #[error("there is no character {0}")]
    NoCharacter(PlayerName),
    #[error("unknown {noun} {id:?}{}", near.as_ref().map(|near| format!("; did you mean {near}?")).unwrap_or_default())]
    UnknownId { noun: &'static str, id: String, near: Option<String> },
    #[error("that point is {0}")]
    Unfit(#[from] Unfit),
    #[error("refused ({word}): {0}", word = .0.word())]
    Refused(#[from] Refusal),
    #[error(transparent)]
    CannotCancel(#[from] CannotCancel),
    #[error(transparent)]
    Duration(#[from] DurationError),
    #[error("the character is not in the world")]
    NotInTheWorld,
    #[error("{0} is not online")]
    NotOnline(PlayerName),
    #[error("the character is dead")]
    Dead,
    #[error("cannot make a code: {0}")]
    NoRandomness(io::Error),
    #[error(transparent)]
    NotReloaded(#[from] NotReloaded),
    #[error("cannot back up to {path}: {1}", path = .0.display())]
    Backup(PathBuf, StoreError),
    #[error(
        "the last changes could not be saved: {0}. The server tries for a minute more, so mend that now"
    )]
    Unsaved(StoreError),
    #[error("the server has stopped")]
    Stopped,
}
