use std::{error::Error, path::PathBuf};

use farstep_shared::game::{console::LineError, language::tr, moderation::LONGEST_COMMAND};

use crate::game::play::linking::LinkError;

/// Why a player's command was not carried out.
#[derive(Debug, thiserror::Error)]
pub enum CommandError {
    #[error(transparent)]
    Line(#[from] LineError),
    #[error(transparent)]
    Link(#[from] LinkError),
    #[error("a headless client has no window")]
    NoWindow,
    #[error("no connection has been lost")]
    NothingLost,
    #[error("{}", tr!("console-not-in-world"))]
    NotInTheWorld,
    #[error("{}", tr!("console-no-monster"))]
    NoMonster,
    #[error("{}", tr!("console-no-whisper"))]
    NoWhisper,
    #[error("{}", tr!("console-no-quest"))]
    UnknownQuest,
    #[error("{}", tr!("console-no-item", item = format!("{_0:?}")))]
    UnknownItem(String),
    #[error("{}", tr!("console-not-wearable", item = _0))]
    NotWearable(String),
    #[error("{}", tr!("console-long-command", most = LONGEST_COMMAND))]
    LongCommand,
    #[error("{}", tr!("console-no-reply"))]
    NoReply,
    /// In the words of the server's console.
    #[error("{0}")]
    Server(String),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Unwritten(PathBuf, Box<dyn Error + Send + Sync>),
}
