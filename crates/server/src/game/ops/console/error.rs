use std::{io, path::PathBuf, sync::Arc, time::Duration};

use farstep_shared::{
    game::{
        chat::BadSpeech,
        console::LineError,
        duration::{self, DurationError},
        name::PlayerName,
        world::Unfit,
    },
    teleport::Refusal,
};
use thiserror::Error;

use crate::{
    game::{
        ops::reload::NotReloaded,
        play::{ban::AddressRange, claim::Unavailable},
        realm::{drain::forecast::WouldDisconnect, post::Unanswered},
        store::{ActionError, StoreError},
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
    Unavailable(PlayerName, Box<Unavailable>),
    #[error("{1}, and it has {0}. Look at the character before you try again")]
    Unanswered(PlayerName, Unanswered),
    #[error("there is no character {0}; it has been renamed {1}")]
    Renamed(PlayerName, PlayerName),
    #[error(
        "{0} is in the world. Kick or ban the player first, and wait for the character to leave"
    )]
    NotOffline(PlayerName),
    #[error("a new name cannot begin with -")]
    NameLikeAFlag,
    #[error("that name has too many accents on one letter")]
    PiledAccents,
    #[error("the name {0} is banned; unban it first")]
    BannedName(PlayerName),
    #[error("that is the character's name already")]
    SameName,
    #[error(transparent)]
    ActionError(#[from] ActionError),
    #[error("cannot read the saves: {0}")]
    Saves(#[from] StoreError),
    #[error("a ban for no time is no ban; leave out --for for one with no end")]
    NoTime,
    #[error(
        "that would shorten a {noun} that {}. To do so, add --replace",
        left.map_or("has no end".into(), |left| format!("has {} left", duration::words(left)))
    )]
    WouldShorten { noun: &'static str, left: Option<Duration> },
    #[error("the reason will not do. {0}")]
    Reason(#[from] BadSpeech),
    #[error("{0} has no ban of its own{within}", within = .1.map(|wider| format!("; it is within {wider}, which has")).unwrap_or_default())]
    NotBanned(AddressRange, Option<AddressRange>),
    #[error("{0} is not on the allow-list")]
    NotAllowed(PlayerName),
    #[error("cannot make a folder for backups: {0}")]
    NoBackupFolder(io::Error),
    #[error("this server is in no realm; use stop")]
    NoRealm,
    #[error(transparent)]
    WouldDisconnect(#[from] WouldDisconnect),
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
    #[error("cannot back up to {path}: {1}. `backup` with no file writes into the data folder", path = .0.display())]
    Backup(PathBuf, StoreError),
    #[error(
        "the last changes could not be saved: {0}. The server tries for a minute more, so mend that now"
    )]
    Unsaved(StoreError),
    #[error("the server has stopped")]
    Stopped,
}
