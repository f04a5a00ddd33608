//! What the two programs' consoles share: reading lines, parsing them, and printing answers for
//! people or as JSON.

mod input;
mod printer;

use std::{
    io::{self, IsTerminal, Write},
    process::ExitCode,
};

use bevy::prelude::*;
use serde_json::{Value, json};

pub use input::{LONGEST_LINE, coordinate, help, lines, parse, quote};
pub use printer::{Output, Printer, print};

/// What a command or an event has to say, in both forms.
#[derive(Clone, Debug)]
pub struct Answer {
    words: String,
    fields: Value,
}

impl Answer {
    /// `fields` is a JSON object.
    pub fn new(words: impl Into<String>, fields: Value) -> Self {
        Self { words: words.into(), fields }
    }

    pub fn words(words: impl Into<String>) -> Self {
        Self::new(words, json!({}))
    }

    /// For a report, whose fields people can read as they are.
    pub fn listing(fields: Value) -> Self {
        let rows = fields.as_object().into_iter().flatten();
        let rows: Vec<_> = rows.map(|(key, value)| format!("{key}: {value}")).collect();
        Self::new(rows.join("\n"), fields)
    }
}

/// One line of output.
#[derive(Clone, Debug, serde::Serialize, serde::Deserialize)]
pub struct Line {
    pub words: String,
    pub json: String,
    pub ok: bool,
}

impl Line {
    pub fn event(name: &str, answer: Answer) -> Self {
        Self::new(format!(r#""event":{}"#, json!(name)), answer, true)
    }

    /// The reply to the command on this line.
    pub fn reply(line: &str, outcome: Result<Answer, String>) -> Self {
        let command = line.split_whitespace().next().unwrap_or_default();
        let ok = outcome.is_ok();
        let answer = outcome.unwrap_or_else(|error| {
            Answer::new(format!("error: {error}"), json!({ "error": error }))
        });
        Self::new(format!(r#""reply":{},"ok":{ok}"#, json!(command)), answer, ok)
    }

    /// Writes `head` first, so that a person can tell JSON lines apart at a glance.
    fn new(head: String, answer: Answer, ok: bool) -> Self {
        let fields = answer.fields.as_object().into_iter().flatten();
        let fields: String =
            fields.map(|(key, value)| format!(",{}:{value}", json!(key))).collect();
        Self { words: printable(&answer.words), json: format!("{{{head}{fields}}}"), ok }
    }

    pub fn text(&self, json: bool) -> &str {
        if json { &self.json } else { &self.words }
    }
}

/// Text that cannot drive a terminal.
pub fn printable(text: &str) -> String {
    text.replace(|c: char| c.is_control() && c != '\n', "\u{fffd}")
}

/// `[x, y, z]`, to the millimetre.
pub fn position(position: Vec3) -> Value {
    json!(position.to_array().map(|metres| (f64::from(metres) * 1000.0).round() / 1000.0 + 0.0))
}

/// Sends logs to standard error. `RUST_LOG` overrides the filter. Only `main` calls this.
pub fn install_logging(filter: &str) {
    use bevy::log::tracing_subscriber::{EnvFilter, fmt};
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| filter.into());
    let colour = io::stderr().is_terminal();
    fmt()
        .with_env_filter(filter)
        .with_writer(io::stderr)
        .with_ansi(colour)
        .with_target(false)
        .init();
}

/// The exit status for a program's result, after printing its error.
pub fn exit_code(result: Result<(), String>) -> ExitCode {
    let Err(why) = result else { return ExitCode::SUCCESS };
    let prefix =
        if why.starts_with("error") || why.starts_with("warning") { "" } else { "error: " };
    _ = writeln!(io::stderr(), "{prefix}{}", printable(&why));
    ExitCode::FAILURE
}
