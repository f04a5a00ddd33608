//! `farstep-server`'s command line.

mod bots;
mod check;
mod ctl;
mod data;
mod import;
mod later;
mod neighbours;
mod realm;
mod restore;
mod run;
mod web;

use std::{error::Error, io, path::PathBuf, process::ExitCode};

use clap::Parser;
use farstep_shared::game::{
    console::{self, Reader},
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
    /// Copy the characters of a save or a backup into a realm's database, all of them or none
    Import(import::Options),
    /// Check a backup, and make it the save of a server that is stopped. The old save is kept
    Restore(restore::Options),
    /// Load a server with players that walk and teleport. Each run leaves new characters in its save
    Bots(bots::Options),
}

pub fn main() -> ExitCode {
    let cli = parse();
    console::install_logging("warn,farstep_server=info,quinn=off");
    let reader = if matches!(cli, Cli::Run(_)) { Reader::Optional } else { Reader::Awaited };
    let result = match cli {
        Cli::Run(options) => run::run(options),
        Cli::Check(options) => check::run(options),
        Cli::Restore(options) => restore::run(options),
        Cli::Ctl(options) => ctl::run(options),
        Cli::Import(options) => import::run(options),
        Cli::Bots(options) => bots::run(options),
        Cli::ExportAssets { dir } => export_assets(dir),
    };
    console::exit(result, reader)
}

fn parse() -> Cli {
    let mut arguments: Vec<_> = std::env::args_os().collect();
    if arguments.get(1).is_some_and(|name| name == "ctl") {
        let own = ctl::arrange(arguments.drain(2..));
        arguments.extend(own);
    }
    Cli::parse_from(arguments)
}

#[derive(Debug, thiserror::Error)]
#[error("cannot export to {path}: {1}", path = .0.display())]
struct CannotExport(PathBuf, io::Error);

fn export_assets(folder: PathBuf) -> Result<(), Box<dyn Error>> {
    Ok(Source::BuiltIn.files()?.export(&folder).map_err(|cause| CannotExport(folder, cause))?)
}
