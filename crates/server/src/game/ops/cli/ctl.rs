use std::{
    error::Error,
    ffi::OsString,
    io,
    path::{self, PathBuf},
};

use farstep_shared::game::console::{self, ConsoleLine, LineError, STDOUT};

use super::data;
use crate::game::ops::{commands::Command, console::control};

#[derive(clap::Args)]
pub(super) struct Options {
    /// That server's data folder
    #[arg(long, value_name = "DIR")]
    data: Option<PathBuf>,
    /// Print the reply as JSON
    #[arg(long)]
    json: bool,
    /// The command and its arguments; try `help`. After `--`, every word is the command's
    #[arg(required = true)]
    command: Vec<String>,
}

/// Puts `ctl`'s own flags first, and the command's words after a `--`, as they were typed. The flags may
/// come before, among or after those words, but one in the middle of a text is part of the text.
pub(super) fn arrange(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let arguments: Vec<_> = arguments.into_iter().collect();
    let (mut flags, mut words) = (Vec::new(), Vec::<OsString>::new());
    let mut rest = &arguments[..];
    while let Some(first) = rest.first() {
        let first = first.to_string_lossy();
        let length = match &*first {
            "--data" => rest.len().min(2),
            "--json" | "--" => 1,
            other if other.starts_with("--data=") => 1,
            // Such as `--help`, or a slip for one of the others.
            other if words.is_empty() && other.starts_with('-') => 1,
            _ => 0,
        };
        let is_flag = |word: &OsString| word.to_string_lossy().starts_with("--");
        let text_goes_on = first == "--" || rest.get(length).is_some_and(|next| !is_flag(next));
        let (taken, after) = rest.split_at(length.max(1));
        rest = after;
        if length == 0 || (is_in_text(&words) && text_goes_on) {
            words.extend_from_slice(taken);
        } else if first == "--" {
            words.extend_from_slice(std::mem::take(&mut rest));
        } else {
            flags.extend_from_slice(taken);
        }
    }
    flags.into_iter().chain(["--".into()]).chain(words).collect()
}

/// Whether these words end in an announcement or a reason that has begun.
fn is_in_text(words: &[OsString]) -> bool {
    let Some((_, before)) = words.split_last() else { return false };
    before.first().is_some_and(|name| console::takes_text::<Command>(&name.to_string_lossy()))
        || before.iter().any(|word| word == "--reason")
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
    let Options { data, json, mut command } = options;
    let data = data::folder(data)?;
    let mut backup = None;
    // The server has a working folder of its own.
    if let [name, _, file] = &mut command[..]
        && name == "rollback"
        && let Ok(absolute) = path::absolute(&file)
    {
        *file = absolute.to_string_lossy().into_owned();
    } else if let [name, file] = &mut command[..]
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
    // The server would wait for a line that is not blank, and read no further than its end.
    let reply = match line.trim() {
        "" => ConsoleLine::reply(&line, Err(LineError::Empty)),
        line if line.contains('\n') => ConsoleLine::reply(line, Err(LineError::LineBreak)),
        _ => control::send(&data, line.trim_start())
            .map_err(|cause| CtlError::NoServer(data, cause))?,
    };
    if let Some(file) = backup.filter(|file| reply.ok && matches!(file.try_exists(), Ok(false))) {
        return Err(CtlError::Unseen(file).into());
    }
    if reply.ok || json {
        STDOUT.print(reply.text(json));
    }
    if reply.ok { Ok(()) } else { Err(CtlError::Refused(reply).into()) }
}
