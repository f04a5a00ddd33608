use std::{io, net::IpAddr, path::PathBuf, sync::Arc, time::Duration};

use farstep_shared::{
    game::{
        chat::BadSpeech,
        console::LineError,
        duration::{self, DurationError},
        moderation::Role,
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
    #[error("that takes the role {}, and you have {}", .0.word(), .1.map_or("none", Role::word))]
    NeedsRole(Role, Option<Role>),
    #[error("only the server's own console may name a file")]
    NamesAFile,
    #[error("{0} has the role {role}, and nobody acts on an equal or higher role", role = .1.word())]
    Outranked(PlayerName, Role),
    #[error("nobody changes their own role or sanctions")]
    OnOneself,
    #[error("there is no character {0}. To ban the name all the same, add --reserve")]
    NobodyToBan(PlayerName),
    #[error("no address is known for {0}")]
    NoAddress(PlayerName),
    #[error(
        "{0} last came from {1}, which is loopback or a proxy. A ban on it would keep everyone out"
    )]
    SharedAddress(PlayerName, IpAddr),
    #[error("a moderator may ban no more than a /24 or a /48, and neither loopback nor a proxy")]
    TooWide,
    #[error("the backup is another server's, and its {0} is another player's")]
    AnotherServers(PlayerName),
    #[error("there is no open report {0}")]
    NoReport(i64),
    #[error("no countdown is running")]
    NoCountdown,
    #[error("cannot read the backup {path}: {1}", path = .0.display())]
    BadBackup(PathBuf, BackupFault),
    #[error("the backup {path} has no character {1}", path = .0.display())]
    NotInBackup(PathBuf, PlayerName),
    #[error("the backup's {0} has been deleted since, and today's is another character")]
    DeletedSince(PlayerName),
    #[error("{0} is in the middle of a teleport or a gift; try again in a moment")]
    Occupied(PlayerName),
    #[error("the server has stopped")]
    Stopped,
}

/// A [`StoreError`] in words for a backup. The error's own words give advice that is for the live save.
#[derive(Debug, Error)]
#[error("{}", match .0 {
    StoreError::Corrupt(cause) => format!("it is damaged: {cause}"),
    StoreError::Emptied => "it is empty".into(),
    StoreError::InUse => "it is the save of a running server".into(),
    other => other.to_string(),
})]
pub(super) struct BackupFault(pub StoreError);
