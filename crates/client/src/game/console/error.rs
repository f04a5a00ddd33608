use std::{error::Error, path::PathBuf};

use farstep_shared::game::console::LineError;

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
    #[error("you are not in the world")]
    NotInTheWorld,
    #[error("no monster is in sight")]
    NoMonster,
    #[error("nobody has whispered to you")]
    NoWhisper,
    #[error("there is no such quest")]
    UnknownQuest,
    #[error("there is no item {0:?}")]
    UnknownItem(String),
    #[error("{0} cannot be worn")]
    NotWearable(String),
    #[error("cannot write {path}: {1}", path = .0.display())]
    Unwritten(PathBuf, Box<dyn Error + Send + Sync>),
}
