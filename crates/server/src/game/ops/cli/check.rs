//! Finds what is wrong with content and settings before a server does.

mod listing;
mod map;

use std::{
    error::Error,
    path::{Path, PathBuf},
    sync::Arc,
};

use farstep_shared::game::{
    console::{Answer, ConsoleLine, STDERR, STDOUT},
    content::{self, Content, Faults, Source},
};
use serde_json::json;
use thiserror::Error;

use super::realm::DatabaseFlag;
use crate::game::{
    net::{
        identity::{Identity, IdentityError},
        web::PageCertificate,
    },
    ops::{
        settings::{SettingError, Settings},
        strays::Strays,
    },
    realm::postgres::{BadUrl, RealmArchive},
    store::{Census, Export, StoreError, clock::WallClock, sqlite::CheckedCopy},
};

#[derive(clap::Args)]
pub(super) struct Options {
    /// Read this folder instead of the built-in assets
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
    /// Check this file of settings too
    #[arg(long, value_name = "FILE")]
    config: Option<PathBuf>,
    /// Draw the island, with all that stands on it and every finding
    #[arg(long, value_name = "FILE.png")]
    map: Option<PathBuf>,
    /// List what the save in this folder has that the content does not know, as a database does for a realm. Its server may be running
    #[arg(long, value_name = "DIR", conflicts_with = "database")]
    data: Option<PathBuf>,
    #[command(flatten)]
    database: DatabaseFlag,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
}

#[derive(Debug, Error)]
enum CheckError {
    #[error(transparent)]
    Content(#[from] Faults),
    #[error(transparent)]
    Settings(#[from] SettingError),
    #[error(transparent)]
    Tls(#[from] IdentityError),
    #[error("cannot draw {}: {}", .0.display(), .1)]
    Map(PathBuf, map::MapError),
    #[error(transparent)]
    Url(#[from] BadUrl),
    #[error("cannot read the saves: {0}")]
    Saves(#[from] StoreError),
}

pub(super) fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let settings = options.config.as_deref().map_or(Ok(()), check_settings);
    let outcome = match (check_content(&options), settings) {
        (Ok(content), Ok(())) => report(&content, &options),
        (Err(one), Err(other)) => {
            STDERR.print(&format!("error: {other}\n"));
            Err(one)
        }
        (Err(why), _) | (_, Err(why)) => Err(why),
    };
    let failure = match &outcome {
        Err(CheckError::Content(faults)) => {
            let error = format!("the content has {} errors", faults.errors());
            json!({ "reply": "check", "ok": false, "error": error, "faults": faults, "unlisted": faults.unlisted() })
        }
        Err(why) => {
            json!({ "reply": "check", "ok": false, "error": why.to_string(), "faults": [], "unlisted": 0 })
        }
        Ok(()) => return Ok(()),
    };
    if options.json {
        STDOUT.print(&failure.to_string());
    }
    Ok(outcome?)
}

fn check_settings(file: &Path) -> Result<(), CheckError> {
    let settings = Settings::load(Some(file), &[])?;
    Identity::operators(&settings.tls)?;
    PageCertificate::operators(&settings.web_tls)?;
    Ok(())
}

/// The map is drawn whatever the faults, since it is there to show them.
fn check_content(options: &Options) -> Result<Content, CheckError> {
    let survey = content::survey(&Source::from(options.assets.clone()).files()?);
    if let Some(path) = &options.map {
        map::draw(&survey, path).map_err(|why| CheckError::Map(path.clone(), why))?;
    }
    Ok(survey.into_content()?)
}

fn report(content: &Content, options: &Options) -> Result<(), CheckError> {
    if !content.warnings.is_empty() {
        STDERR.print(&content.warnings.to_string());
    }
    let mut fields = listing::catalogue(content);
    let mut words = listing::tabulate(&fields);
    fields["faults"] = json!(content.warnings);
    fields["unlisted"] = content.warnings.unlisted().into();
    if let Some(strays) = find_strays(content, options)? {
        fields["unknown"] = strays.fields();
        let verdict = if strays.is_empty() {
            "The content knows all that is saved.".into()
        } else {
            strays.to_string()
        };
        words = format!("{words}\n{verdict}");
    }
    words.extend(
        options
            .config
            .iter()
            .map(|file| format!("\nThe settings in {} are sound.", file.display())),
    );
    for (file, ground) in
        options.map.iter().flat_map(|file| content.grounds.iter().map(move |it| (file, it)))
    {
        let of =
            if ground.space.is_main() { String::new() } else { format!(" of {}", ground.space.id) };
        words += &format!("\nThe map{of} is in {}.", map::path_for(ground, file).display());
    }
    STDOUT.print(
        ConsoleLine::reply("check", Ok::<_, Faults>(Answer::new(words, fields))).text(options.json),
    );
    Ok(())
}

fn find_strays(content: &Content, options: &Options) -> Result<Option<Strays>, CheckError> {
    let source: Arc<dyn Export> = match &options.data {
        Some(data) => Arc::new(CheckedCopy::of_folder(data)?),
        None => match options.database.url()? {
            Some(url) => Arc::new(RealmArchive::new(url)),
            None => return Ok(None),
        },
    };
    Ok(Some(Strays::find(Census::of(source, WallClock::system().now()), content)?))
}
