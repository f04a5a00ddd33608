//! From a console's bytes to its commands.

use std::io::{BufRead, Read};

use clap::{Parser, ValueHint};
use serde_json::json;
use thiserror::Error;

use super::answer::Answer;
use crate::game::text::nearest;

/// The longest console line, in bytes.
pub const LONGEST_LINE: usize = 4096;

/// Marks a command's last argument as the rest of the line, as typed.
pub const VERBATIM: ValueHint = ValueHint::CommandString;

/// Words as one line for these commands, that gives them the same arguments.
pub fn join<C: Parser>(words: &[String]) -> String {
    let parser = C::command();
    let command = words.first().and_then(|name| parser.find_subcommand(name));
    if command.is_some_and(ends_verbatim) { words.join(" ") } else { quote(words) }
}

fn ends_verbatim(command: &clap::Command) -> bool {
    command.get_positionals().last().is_some_and(|last| last.get_value_hint() == VERBATIM)
}

/// Words as one console line that splits into them again.
fn quote(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
}

/// The lines of a console that are not blank. An overlong one is cut just past the limit, for
/// [`parse`] to refuse.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = String> {
    let next = move || {
        let mut line = Vec::new();
        input
            .by_ref()
            .take(LONGEST_LINE as u64 + 1)
            .read_until(b'\n', &mut line)
            .ok()
            .filter(|&read| read > 0)?;
        if line.len() > LONGEST_LINE && line.last() != Some(&b'\n') {
            input.skip_until(b'\n').ok()?;
        }
        let line = String::from_utf8_lossy(&line);
        Some(line.trim_start_matches('\u{feff}').trim_end_matches(['\r', '\n']).to_owned())
    };
    std::iter::from_fn(next).filter(|line| !line.trim().is_empty())
}

/// Why a line is not a command. Each is one line of words.
#[derive(Debug, Error, PartialEq, Eq)]
pub enum LineError {
    #[error("the line is longer than {LONGEST_LINE} bytes")]
    TooLong,
    #[error("a quote is not closed")]
    OpenQuote,
    #[error("the line holds no command")]
    Empty,
    #[error("there is no command {name:?}; {}", near.as_ref().map_or("try help".into(), |near| format!("did you mean {near}?")))]
    UnknownCommand { name: String, near: Option<String> },
    #[error("{cause} (usage: {usage})")]
    Arguments { cause: String, usage: String },
}

/// Parses a line as one of a `multicall` parser's commands.
pub fn parse<C: Parser>(line: &str) -> Result<C, LineError> {
    if line.len() > LONGEST_LINE {
        return Err(LineError::TooLong);
    }
    let parser = C::command();
    let first = line.split_whitespace().next().and_then(|name| parser.find_subcommand(name));
    let mut words = match first.filter(|command| ends_verbatim(command)) {
        Some(command) => split_verbatim(line, command.get_positionals().count()),
        None => split(line, cfg!(windows)).ok_or(LineError::OpenQuote)?,
    };
    let name = words.first().ok_or(LineError::Empty)?.clone();
    let Some(command) = parser.find_subcommand(&name) else {
        let near = nearest(&name, parser.get_subcommands().map(|command| command.get_name()));
        return Err(LineError::UnknownCommand { near: near.map(String::from), name });
    };
    // A command with no flags takes each word as an argument, even a player's name such as `--help`.
    // So does any command its only word. If the line has a `--` of its own for that purpose, it has one word too many.
    let has_marker = words.get(1).is_some_and(|word| word == "--")
        && words.len() > 1 + command.get_positionals().count();
    if (words.len() == 2 || command.get_arguments().all(clap::Arg::is_positional)) && !has_marker {
        words.insert(1, "--".into());
    }
    C::try_parse_from(&words).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        LineError::Arguments { cause, usage: usage(command) }
    })
}

/// So many words, and then the rest as one.
fn split_verbatim(line: &str, count: usize) -> Vec<String> {
    let (mut words, mut rest) = (Vec::new(), line.trim());
    while let Some((word, after)) =
        rest.split_once(char::is_whitespace).filter(|_| words.len() < count)
    {
        words.push(word.to_owned());
        rest = after.trim_start();
    }
    words.push(rest.to_owned());
    words
}

/// Splits as a shell does, except that a Windows path keeps its backslashes: on Windows all of them,
/// and elsewhere those that have nothing to escape.
fn split(line: &str, on_windows: bool) -> Option<Vec<String>> {
    /// Stands in for a backslash that is to be kept. No argument has a use for it.
    const KEPT: &str = "\0";
    let (mut marked, mut letters) = (String::new(), line.chars().peekable());
    while let Some(letter) = letters.next() {
        if letter != '\\' {
            marked.push(letter);
        } else if let Some(escaped) =
            letters.next_if(|&next| !on_windows && !next.is_alphanumeric() && !"._".contains(next))
        {
            marked.extend([letter, escaped]);
        } else {
            marked.push_str(KEPT);
        }
    }
    Some(shlex::split(&marked)?.iter().map(|word| word.replace(KEPT, "\\")).collect())
}

/// Every command, with its arguments and its purpose.
pub fn help<C: Parser>() -> Answer {
    let parser = C::command();
    let row = |command: &clap::Command| {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        format!("{:<26} {about}", usage(command))
    };
    let rows: Vec<_> = parser.get_subcommands().map(row).collect();
    Answer::new(rows.join("\n"), json!({ "commands": rows }))
}

fn usage(command: &clap::Command) -> String {
    let arguments = command.get_positionals().map(|arg| arg.get_id().as_str().to_uppercase());
    let flags = command.get_arguments().filter_map(|arg| {
        Some(format!("[--{} {}]", arg.get_long()?, arg.get_value_names()?.first()?))
    });
    [command.get_name().to_owned()]
        .into_iter()
        .chain(arguments)
        .chain(flags)
        .collect::<Vec<_>>()
        .join(" ")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_windows_path_keeps_its_backslashes() {
        for (line, on_windows, expected) in [
            (r"backup C:\saves\monday.db", false, r"C:\saves\monday.db"),
            (r#"backup "C:\My Saves\..\1.db""#, false, r"C:\My Saves\..\1.db"),
            (r"backup \\host\share\$a.db", true, r"\\host\share\$a.db"),
            (r"backup my\ saves/it\'s.db", false, "my saves/it's.db"),
        ] {
            assert_eq!(split(line, on_windows).unwrap(), ["backup", expected]);
        }
    }

    #[test]
    fn quoted_words_split_into_themselves() {
        let words = [r"a\b", r"\\", "it's", "two words", r#"\"$x"#].map(String::from);
        assert_eq!(split(&quote(&words), false).unwrap(), words);
    }
}
