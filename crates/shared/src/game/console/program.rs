//! The first and the last thing that `main` does.

use std::{
    fmt::Display,
    io::{self, IsTerminal},
    process::ExitCode,
    time::Duration,
};

use bevy::log::tracing_subscriber::{EnvFilter, fmt};

use super::spool::{STDERR, STDOUT};
use crate::game::text::printable;

/// Sends logs to standard error. `RUST_LOG` overrides the filter.
pub fn install_logging(filter: &str) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| filter.into());
    fmt()
        .with_env_filter(filter)
        .with_writer(|| &*STDERR)
        .with_ansi(io::stderr().is_terminal())
        .with_target(false)
        .init();
}

/// Whether a program's exit waits for whoever reads its output.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Reader {
    /// The output is the program's purpose, and may be going to a pager.
    Awaited,
    /// The output is a running commentary, which nobody may be reading.
    Optional,
}

/// Prints the program's error, if any, and gives its exit status once its output is written.
pub fn exit(result: Result<(), impl Display>, reader: Reader) -> ExitCode {
    if let Err(why) = &result {
        let why = why.to_string();
        let is_labelled = why.starts_with("error") || why.starts_with("warning");
        STDERR.print(&format!("{}{}", if is_labelled { "" } else { "error: " }, printable(&why)));
    }
    let patience = if reader == Reader::Awaited { Duration::MAX } else { Duration::from_secs(1) };
    STDOUT.drain(patience);
    let dropped = STDOUT.dropped() + STDERR.dropped();
    if dropped > 0 && reader == Reader::Optional {
        STDERR.print(&format!("warning: {dropped} lines of output could not be written"));
    }
    STDERR.drain(patience);
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
