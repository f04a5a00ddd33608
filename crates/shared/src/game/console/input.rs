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
    let is_verbatim = words.first().is_some_and(|name| takes_text::<C>(name));
    if is_verbatim { words.join(" ") } else { quote(words) }
}

/// Whether the command of this name ends with the rest of the line.
pub fn takes_text<C: Parser>(name: &str) -> bool {
    C::command().find_subcommand(name).is_some_and(ends_verbatim)
}

fn ends_verbatim(command: &clap::Command) -> bool {
    command.get_positionals().last().is_some_and(|last| last.get_value_hint() == VERBATIM)
}

/// Words as one console line that splits into them again. It escapes nothing with a backslash, which on Windows
/// is a letter.
fn quote(words: &[String]) -> String {
    let quoted = |word: &String| match shlex::try_quote(word) {
        Ok(plain) if plain == *word => word.clone(),
        _ => format!("'{}'", word.replace('\'', r#"'"'"'"#)),
    };
    words.iter().map(quoted).collect::<Vec<_>>().join(" ")
}

/// The lines of a console that are not blank. An overlong one is cut past the limit, for [`parse`] to
/// refuse.
pub fn lines(mut input: impl BufRead) -> impl Iterator<Item = String> {
    const BYTE_ORDER_MARK: &str = "\u{feff}";
    const ROOM: usize = BYTE_ORDER_MARK.len() + LONGEST_LINE + "\r\n".len();
    let next = move || {
        let mut bytes = Vec::new();
        let read = input.by_ref().take(ROOM as u64).read_until(b'\n', &mut bytes);
        read.ok().filter(|&read| read > 0)?;
        let line = String::from_utf8_lossy(&bytes);
        if bytes.len() == ROOM && !line.ends_with('\n') {
            input.skip_until(b'\n').ok()?;
            return Some(line.into_owned());
        }
        Some(line.trim_start_matches(BYTE_ORDER_MARK).trim_end_matches(['\r', '\n']).to_owned())
    };
    std::iter::from_fn(next).filter(|line| line.len() > LONGEST_LINE || !line.trim().is_empty())
}

/// Why a line is not a command. Each is one line of words.
#[derive(Debug, Error, PartialEq, Eq)]
pub enum LineError {
    #[error("the line is longer than {LONGEST_LINE} bytes")]
    TooLong,
    #[error("the line is not UTF-8, so some of its letters have been lost")]
    NotUtf8,
    #[error("a command is one line, and this has a line break in it")]
    LineBreak,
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
    } else if line.contains(char::REPLACEMENT_CHARACTER) {
        return Err(LineError::NotUtf8);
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
    mark_arguments(command, &mut words);
    C::try_parse_from(&words).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        let cause = cause.split_whitespace().collect::<Vec<_>>().join(" ");
        LineError::Arguments { cause, usage: usage(command) }
    })
}

/// Puts a `--` before the words that are arguments, even a player's name such as `--help`. That is any
/// command's only word, and every word but its flags and their values.
fn mark_arguments(command: &clap::Command, words: &mut Vec<String>) {
    let flags = || command.get_arguments().filter(|arg| !arg.is_positional());
    let flag = |word: &str| {
        flags().find(|flag| flag.get_long().is_some() && flag.get_long() == word.strip_prefix("--"))
    };
    let takes_several =
        flags().any(|flag| flag.get_num_args().is_some_and(|it| it.max_values() > 1));
    if !takes_several && words.len() > 1 + command.get_positionals().count() {
        let takes_one = |word: &String| flag(word).is_some_and(|it| it.get_action().takes_values());
        if let Some(place) = words[..words.len() - 1].iter().rposition(takes_one) {
            let value = words.remove(place + 1);
            words[place] += &format!("={value}");
        }
    }
    let is_switch = |word: &String| match word.split_once('=') {
        Some((name, _)) => flag(name).is_some_and(|it| it.get_action().takes_values()),
        None => flag(word).is_some_and(|it| !it.get_action().takes_values()),
    };
    // If the line has a `--` of its own for that purpose, it has one word too many.
    let switches = words.iter().skip(3).filter(|word| is_switch(word)).count();
    let has_marker = words.get(1).is_some_and(|word| word == "--")
        && words.len() - switches > 1 + command.get_positionals().count();
    if words.len() == 2 && !has_marker {
        words.insert(1, "--".into());
    } else {
        // The word after the line's own marker is an argument, whatever it looks like.
        let end = if has_marker { words.len().min(3) } else { 1 };
        let marked: Vec<_> = words.drain(1..end).collect();
        // A flag that takes several values has every word up to the next flag.
        let mut is_value = false;
        let (switches, arguments): (Vec<_>, Vec<_>) = words.drain(1..).partition(|word| {
            is_value = !is_switch(word) && (is_value || takes_several && flag(word).is_some());
            is_value || is_switch(word)
        });
        let marker = (!has_marker).then(|| "--".into());
        words.extend(switches.into_iter().chain(marker).chain(marked).chain(arguments));
    }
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

/// Splits as a shell does, except where that would lose what was typed. A `#` begins no comment, an
/// apostrophe that ends or is within a word is a letter, and a Windows path keeps its backslashes: on
/// Windows all of them, and elsewhere those that have nothing to escape.
fn split(line: &str, on_windows: bool) -> Option<Vec<String>> {
    let (mut escaped, mut letters) = (String::new(), line.chars().peekable());
    let (mut quote, mut previous) = (None, ' ');
    while let Some(letter) = letters.next() {
        let next = letters.peek().copied().unwrap_or(' ');
        let is_apostrophe =
            previous.is_alphanumeric() && (next.is_alphanumeric() || next.is_whitespace());
        let escapes = |next: &char| !on_windows && !next.is_alphanumeric() && !"._".contains(*next);
        match (quote, letter) {
            (Some(open), _) if letter == open => quote = None,
            (Some('\''), _) => (),
            (_, '\\') => {
                escaped.extend([letter, letters.next_if(escapes).unwrap_or(letter)]);
                previous = letter;
                continue;
            }
            (None, '#') => escaped.push('\\'),
            (None, '\'') if is_apostrophe => escaped.push('\\'),
            (None, '\'' | '"') => quote = Some(letter),
            _ => (),
        }
        escaped.push(letter);
        previous = letter;
    }
    shlex::split(&escaped)
}

/// Every command, with its arguments and its purpose.
pub fn help<C: Parser>() -> Answer {
    help_for::<C>(|_| true)
}

/// The [`help`] of the commands whose names are wanted.
pub fn help_for<C: Parser>(is_wanted: impl Fn(&str) -> bool) -> Answer {
    let parser = C::command();
    let row = |command: &clap::Command| {
        let about = command.get_about().map(ToString::to_string).unwrap_or_default();
        format!("{:<26} {about}", usage(command))
    };
    let rows: Vec<_> =
        parser.get_subcommands().filter(|it| is_wanted(it.get_name())).map(row).collect();
    Answer::new(rows.join("\n"), json!({ "commands": rows }))
}

fn usage(command: &clap::Command) -> String {
    let arguments = command.get_positionals().map(|arg| arg.get_id().as_str().to_uppercase());
    let flags = command.get_arguments().filter_map(|arg| {
        let value = arg.get_value_names().and_then(<[_]>::first);
        let value = value.filter(|_| arg.get_action().takes_values());
        Some(format!(
            "[--{}{}]",
            arg.get_long()?,
            value.map(|it| format!(" {it}")).unwrap_or_default()
        ))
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
        let letters = ["a", "é", " ", "'", "\"", "\\", "#", "$", "^", "!", "."];
        for number in 0..letters.len().pow(4) {
            let letter = |place| letters[number / letters.len().pow(place) % letters.len()];
            let words = [(0..4).map(letter).collect(), "next".to_owned()];
            for on_windows in [false, true] {
                assert_eq!(split(&quote(&words), on_windows).unwrap(), words);
            }
        }
    }

    #[test]
    fn prose_loses_nothing_to_a_hash_or_an_apostrophe() {
        let line = "took Bo's and the twins' runes in #trade, see #12";
        assert_eq!(split(line, false).unwrap().join(" "), line);
        assert_eq!(split("'a b' c='d e'", false).unwrap(), ["a b", "c=d e"]);
    }

    #[test]
    fn a_line_is_whole_up_to_the_limit_and_too_long_past_it() {
        let full = "x".repeat(LONGEST_LINE);
        let read = |text: String| lines(text.as_bytes()).collect::<Vec<_>>();
        for (start, end) in [("", "\n"), ("\u{feff}", "\r\n")] {
            assert_eq!(read(format!("{start}{full}{end}next")), [&full, "next"]);
            for more in ["x", "\r\r\r\r\r\rx", &full] {
                let lines = read(format!("{start}{full}{more}{end}next"));
                assert!(lines[0].len() > LONGEST_LINE && lines[1] == "next");
            }
        }
        assert_eq!(read(format!("{}stop\n", " ".repeat(2 * LONGEST_LINE))).len(), 1);
    }
}
