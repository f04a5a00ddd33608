//! The first and the last thing that `main` does.

use std::{
    fmt::Display,
    io::{self, IsTerminal},
    process::ExitCode,
    sync::OnceLock,
    time::Duration,
};

use bevy::log::{
    error,
    tracing_subscriber::{EnvFilter, fmt},
    warn,
};

use super::spool::{STDERR, STDOUT};
use crate::game::text::printable;

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, clap::ValueEnum)]
pub enum LogFormat {
    #[default]
    Text,
    Json,
}

static LOG_FORMAT: OnceLock<LogFormat> = OnceLock::new();

/// Sends logs to standard error. `RUST_LOG` overrides the filter.
pub fn install_logging(filter: &str, format: LogFormat) {
    let filter = EnvFilter::try_from_default_env().unwrap_or_else(|_| filter.into());
    let logs = fmt().with_env_filter(filter).with_writer(|| &*STDERR).with_target(false);
    match LOG_FORMAT.get_or_init(|| format) {
        LogFormat::Text => logs.with_ansi(shows_colour()).init(),
        #[cfg(not(target_family = "wasm"))]
        LogFormat::Json => logs.json().flatten_event(true).init(),
        #[cfg(target_family = "wasm")]
        LogFormat::Json => logs.init(),
    }
}

fn shows_colour() -> bool {
    // Until it is asked not to, a Windows console prints the codes themselves.
    #[cfg(windows)]
    if anstyle_query::windows::enable_ansi_colors() != Some(true) {
        return false;
    }
    io::stderr().is_terminal()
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
    let is_json = LOG_FORMAT.get() == Some(&LogFormat::Json);
    if is_json && let Err(why) = &result {
        error!("{why}");
    } else if let Err(why) = &result {
        let why = why.to_string();
        let is_labelled = why.starts_with("error") || why.starts_with("warning");
        STDERR.print(&format!("{}{}", if is_labelled { "" } else { "error: " }, printable(&why)));
    }
    let patience = if reader == Reader::Awaited { Duration::MAX } else { Duration::from_secs(1) };
    STDOUT.drain(patience);
    let dropped = STDOUT.dropped() + STDERR.dropped();
    if dropped > 0 && reader == Reader::Optional {
        match is_json {
            true => warn!(dropped, "lines of output could not be written"),
            false => {
                STDERR.print(&format!("warning: {dropped} lines of output could not be written"))
            }
        }
    }
    STDERR.drain(patience);
    if result.is_ok() { ExitCode::SUCCESS } else { ExitCode::FAILURE }
}
