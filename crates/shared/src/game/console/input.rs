//! From a console's bytes to its commands.

use std::io::{BufRead, Read};

use clap::Parser;
use serde_json::json;

use super::Answer;

/// The longest console line, in bytes.
pub const LONGEST_LINE: usize = 4096;

/// Words as one console line that splits into them again.
pub fn quote(words: &[String]) -> String {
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

/// Parses a line as one of a `multicall` parser's commands. An error is one line of words.
pub fn parse<C: Parser>(line: &str) -> Result<C, String> {
    if line.len() > LONGEST_LINE {
        return Err(format!("the line is longer than {LONGEST_LINE} bytes"));
    }
    let words = shlex::split(line).ok_or("a quote is not closed")?;
    let name = words.first().ok_or("the line holds no command")?;
    let mut parser = C::command();
    let Some(command) = parser.find_subcommand_mut(name) else {
        let names: Vec<_> = parser.get_subcommands().map(|command| command.get_name()).collect();
        let advice = crate::game::content::nearest(name, names)
            .map_or("try help".into(), |near| format!("did you mean {near}?"));
        return Err(format!("there is no command {name:?}; {advice}"));
    };
    let usage = usage(command);
    C::try_parse_from(&words).map_err(|error| {
        let text = error.to_string();
        let cause = text.split("\n\n").next().unwrap_or_default().trim_start_matches("error: ");
        format!("{} (usage: {usage})", cause.split_whitespace().collect::<Vec<_>>().join(" "))
    })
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
    [command.get_name().to_owned()].into_iter().chain(arguments).collect::<Vec<_>>().join(" ")
}

/// Parses one coordinate of a point on the map.
pub fn coordinate(text: &str) -> Result<f32, String> {
    let extent = crate::game::world::EXTENT;
    let metres = text.parse().ok().filter(|metres: &f32| metres.abs() <= extent);
    metres.ok_or_else(|| format!("expected metres from -{extent} to {extent}"))
}
