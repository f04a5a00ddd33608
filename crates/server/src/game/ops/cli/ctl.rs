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
    /// These two are a ban's. They are known here so that `--data` may follow them.
    #[arg(long = "for", hide = true, num_args = 1.., allow_negative_numbers = true)]
    length: Vec<String>,
    #[arg(long, hide = true, num_args = 1..)]
    reason: Vec<String>,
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
    #[error(
        "the server wrote {} where only it can see it, as a service with a private /tmp does. Use \
         `backup` with no file, which writes into the data folder", .0.display()
    )]
    Unseen(PathBuf),
    #[error("{}", .0.words)]
    Refused(ConsoleLine),
}

pub(super) fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let Options { data, json, mut command, length, reason } = options;
    let data = data::folder(data)?;
    for (flag, words) in [("--for", length), ("--reason", reason)] {
        command.extend((!words.is_empty()).then(|| flag.into()).into_iter().chain(words));
    }
    let mut backup = None;
    // The server has a working folder of its own.
    if let [name, file] = &mut command[..]
        && name == "backup"
        && let Ok(absolute) = path::absolute(&file)
    {
        *file = absolute.to_string_lossy().into_owned();
        backup = Some(absolute);
    }
    let line = match &command[..] {
        [whole_line] => whole_line.clone(),
        words => console::join::<Command>(words),
    };
    let reply = control::send(&data, &line).map_err(|cause| CtlError::NoServer(data, cause))?;
    if let Some(file) = backup.filter(|file| reply.ok && matches!(file.try_exists(), Ok(false))) {
        return Err(CtlError::Unseen(file).into());
    }
    if reply.ok || json {
        STDOUT.print(reply.text(json));
    }
    if reply.ok { Ok(()) } else { Err(CtlError::Refused(reply).into()) }
}
