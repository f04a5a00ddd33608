//! `farstep-server`'s command line.

mod bots;
mod check;
mod run;

use std::{
    path::{self, PathBuf},
    process::ExitCode,
};

use clap::Parser;
use farstep_shared::game::{console, content::Source};

use super::console::control;

/// Farstep's dedicated server
#[derive(Parser)]
#[command(name = "farstep-server", version)]
enum Cli {
    /// Run the server. It reads operator commands from standard input
    Run(run::Options),
    /// Validate the content, and print the catalogue if it is sound
    Check {
        /// Read this folder instead of the built-in assets
        #[arg(long, value_name = "DIR")]
        assets: Option<PathBuf>,
        /// Print one JSON object
        #[arg(long)]
        json: bool,
    },
    /// Send one console command to a running server
    Ctl {
        /// That server's data folder
        #[arg(long, value_name = "DIR")]
        data: Option<PathBuf>,
        /// Print the reply as JSON
        #[arg(long)]
        json: bool,
        /// The command and its arguments; try `help`
        #[arg(required = true, allow_negative_numbers = true)]
        command: Vec<String>,
    },
    /// Write the built-in assets to a folder, to edit
    ExportAssets {
        /// A folder that does not hold assets yet
        dir: PathBuf,
    },
    /// Load a server with players that walk and teleport. Each run leaves new characters in its save
    Bots(bots::Options),
}

pub fn main() -> ExitCode {
    let cli = Cli::parse();
    console::install_logging("warn,farstep_server=info,aeronet=error,wtransport=off,quinn=off");
    console::exit_code(match cli {
        Cli::Run(options) => run::run(options),
        Cli::Check { assets, json } => check::check(&assets.into(), json),
        Cli::Ctl { data, json, command } => ctl(data, json, command),
        Cli::Bots(options) => bots::run(options),
        Cli::ExportAssets { dir } => {
            let files = Source::BuiltIn.files().map_err(|faults| faults.to_string());
            files.and_then(|files| {
                files
                    .export(&dir)
                    .map_err(|why| format!("cannot export to {}: {why}", dir.display()))
            })
        }
    })
}

/// The platform's data folder for Farstep.
pub fn platform_data_folder() -> Result<PathBuf, String> {
    let folders = directories::ProjectDirs::from("", "", "farstep");
    folders
        .map(|folders| folders.data_dir().into())
        .ok_or("this user has no home folder; pass --data DIR".into())
}

fn data_folder(given: Option<PathBuf>) -> Result<PathBuf, String> {
    given.map_or_else(|| Ok(platform_data_folder()?.join("server")), Ok)
}

fn ctl(data: Option<PathBuf>, json: bool, mut command: Vec<String>) -> Result<(), String> {
    let data = data_folder(data)?;
    // The server has a working folder of its own.
    if let [name, file] = &mut command[..]
        && name == "backup"
        && let Ok(absolute) = path::absolute(&file)
    {
        *file = absolute.to_string_lossy().into_owned();
    }
    let line = match &command[..] {
        [whole_line] => whole_line.clone(),
        words => console::quote(words),
    };
    let reply = control::send(&data, &line)
        .map_err(|why| format!("no running server answers in {}: {why}", data.display()))?;
    if reply.ok || json {
        console::print(reply.text(json));
    }
    if reply.ok { Ok(()) } else { Err(reply.words) }
}
