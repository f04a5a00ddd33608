//! `farstep-server`'s command line.

mod bots;
mod check;
mod ctl;
mod data;
mod environment;
mod import;
mod later;
mod neighbours;
mod realm;
mod restore;
mod run;
mod schemas;
mod web;
mod words;

use std::{error::Error, io, path::PathBuf, process::ExitCode};

use clap::{CommandFactory, FromArgMatches, Parser};
use farstep_shared::game::{
    console::{self, LogFormat, Reader},
    content::Source,
};

/// Farstep's dedicated server
#[derive(Parser)]
#[command(name = "farstep-server", version)]
enum Cli {
    /// Run the server. It reads operator commands from standard input
    Run(run::Options),
    /// Validate the content and the settings, and print the catalogue if they are sound
    Check(check::Options),
    /// Send one console command to a running server
    Ctl(ctl::Options),
    /// Write the built-in assets to a folder, to edit
    ExportAssets {
        /// A folder that does not hold assets yet
        dir: PathBuf,
    },
    /// Write JSON Schemas of the content and the settings, for completion in an editor
    Schemas {
        /// The folder for them. Schemas that are there already are replaced
        dir: PathBuf,
    },
    /// Print every message of the game and the content in English, as a start for a translation
    Words(words::Options),
    /// Copy the characters of a save or a backup into a realm's database, all of them or none
    Import(import::Options),
    /// Check a backup, and make it the save of a server that is stopped. The old save is kept
    Restore(restore::Options),
    /// Load a server with players that walk and teleport. Each run leaves new characters in its save
    Bots(bots::Options),
}

pub fn main() -> ExitCode {
    let cli = parse();
    let format = if let Cli::Run(options) = &cli { options.log_format } else { LogFormat::Text };
    console::install_logging("warn,farstep_server=info,quinn=off", format);
    let reader = if matches!(cli, Cli::Run(_)) { Reader::Optional } else { Reader::Awaited };
    let result = match cli {
        Cli::Run(options) => run::run(options),
        Cli::Check(options) => check::run(options),
        Cli::Restore(options) => restore::run(options),
        Cli::Ctl(options) => ctl::run(options),
        Cli::Words(options) => words::run(options),
        Cli::Import(options) => import::run(options),
        Cli::Bots(options) => bots::run(options),
        Cli::ExportAssets { dir } => export_assets(dir),
        Cli::Schemas { dir } => {
            schemas::write(&dir).map_err(|cause| CannotExport(dir, cause).into())
        }
    };
    console::exit(result, reader)
}

fn parse() -> Cli {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|name| name == "ctl") {
        let own = ctl::arrange(arguments.drain(2..));
        arguments.extend(own);
    }
    let matches = environment::add_to(Cli::command()).get_matches_from(arguments);
    Cli::from_arg_matches(&matches).unwrap_or_else(|why| why.exit())
}

#[derive(Debug, thiserror::Error)]
#[error("cannot export to {path}: {1}", path = .0.display())]
struct CannotExport(PathBuf, io::Error);

fn export_assets(folder: PathBuf) -> Result<(), Box<dyn Error>> {
    let written = Source::BuiltIn
        .files()?
        .export(&folder)
        .and_then(|()| schemas::write_beside_assets(&folder));
    Ok(written.map_err(|cause| CannotExport(folder, cause))?)
}
