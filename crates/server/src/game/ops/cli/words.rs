//! `words`: every message in English, as a start for a translation.

use std::{
    error::Error,
    io::{self, Write},
    path::PathBuf,
};

use farstep_shared::game::content::{self, Source};

#[derive(clap::Args)]
pub struct Options {
    /// List this folder's names and texts instead of the built-in assets'
    #[arg(long, value_name = "DIR")]
    assets: Option<PathBuf>,
}

pub fn run(options: Options) -> Result<(), Box<dyn Error>> {
    let mut files = Source::from(options.assets).files()?;
    // Whoever must mend a translation needs the list most.
    files.remove("languages/");
    let survey = content::survey(&files);
    if survey.faults.errors() > 0 {
        return Err(survey.faults.into());
    }
    match io::stdout().write_all(survey.words().as_bytes()) {
        Err(why) if why.kind() != io::ErrorKind::BrokenPipe => Err(why.into()),
        _ => Ok(()),
    }
}
