use std::{
    error::Error,
    io,
    path::{self, PathBuf},
};

use farstep_shared::game::console::{self, ConsoleLine, STDOUT};

use super::data;
use crate::game::ops::console::{Command, control};

#[derive(clap::Args)]
pub(super) struct Options {
    /// That server's data folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print the reply as JSON
    #[arg(long)]
    json: bool,
    /// The command and its arguments; try `help`
    #[arg(required = true, allow_negative_numbers = true)]
    command: Vec<String>,
}

impl Options {
    pub fn names_a_command(&self) -> bool {
        self.command.first().is_some_and(|word| !word.starts_with('-'))
    }
}

#[derive(Debug, thiserror::Error)]
enum CtlError {
    #[error("no running server answers in {path}: {1}", path = .0.display())]
    NoServer(PathBuf, io::Error),
    #[error("{}", .0.words)]
    Refused(ConsoleLine),
}

pub(super) fn run(Options { data, json, mut command }: Options) -> Result<(), Box<dyn Error>> {
    let data = data::folder(data)?;
    // The server has a working folder of its own.
    if let [name, file] = &mut command[..]
        && name == "backup"
        && let Ok(absolute) = path::absolute(&file)
    {
        *file = absolute.to_string_lossy().into_owned();
    }
    let line = match &command[..] {
        [whole_line] => whole_line.clone(),
        words => console::join::<Command>(words),
    };
    let reply = control::send(&data, &line).map_err(|cause| CtlError::NoServer(data, cause))?;
    if reply.ok || json {
        STDOUT.print(reply.text(json));
    }
    if reply.ok { Ok(()) } else { Err(CtlError::Refused(reply).into()) }
}
