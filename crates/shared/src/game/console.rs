//! What the two programs' consoles share: reading lines, parsing them, and printing answers for
//! people or as JSON.

use std::{
    io::{self, BufRead, IsTerminal, Read, Write},
    process::ExitCode,
    sync::{
        Arc,
        atomic::{AtomicBool, Ordering},
        mpsc::{self, RecvTimeoutError, Sender},
    },
    thread::{self, JoinHandle},
    time::Duration,
};

use bevy::prelude::*;
use clap::Parser;
use serde_json::{Value, json};

/// The longest console line, in bytes.
pub const LONGEST_LINE: usize = 4096;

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

/// Where lines go. Sending never blocks, however slowly they are read.
#[derive(Resource, Clone)]
pub struct Printer(pub Sender<Line>);

impl Printer {
    pub fn stdout(json: bool) -> (Self, Output) {
        let (sender, lines) = mpsc::channel::<Line>();
        let finishing = Arc::new(AtomicBool::new(false));
        let finished = finishing.clone();
        let thread = thread::spawn(move || {
            loop {
                let last_round = finished.load(Ordering::Acquire);
                match lines.recv_timeout(Duration::from_millis(if last_round { 0 } else { 50 })) {
                    Ok(line) => print(line.text(json)),
                    Err(RecvTimeoutError::Timeout) if !last_round => (),
                    Err(_) => return,
                }
            }
        });
        (Self(sender), Output { finishing, thread })
    }

    /// A printer that nobody reads.
    pub fn silent() -> Self {
        Self(mpsc::channel().0)
    }

    pub fn print(&self, line: Line) {
        _ = self.0.send(line);
    }

    pub fn event(&self, name: &str, answer: Answer) {
        self.print(Line::event(name, answer));
    }
}

/// The thread that writes to standard output.
pub struct Output {
    finishing: Arc<AtomicBool>,
    thread: JoinHandle<()>,
}

impl Output {
    /// Waits until every line so far is out.
    pub fn finish(self) {
        self.finishing.store(true, Ordering::Release);
        _ = self.thread.join();
    }
}

/// Writes a line to standard output. A closed pipe is the reader's choice, and no error.
pub fn print(text: &str) {
    _ = writeln!(io::stdout(), "{text}");
}

/// Words as one console line that splits into them again.
pub fn quote(words: &[String]) -> String {
    shlex::try_join(words.iter().map(String::as_str)).unwrap_or_default()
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
        let advice = super::content::nearest(name, names)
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
    let extent = super::world::EXTENT;
    let metres = text.parse().ok().filter(|metres: &f32| metres.abs() <= extent);
    metres.ok_or_else(|| format!("expected metres from -{extent} to {extent}"))
}
