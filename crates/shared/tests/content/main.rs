//! The content reader and the island that it makes.

mod blame;
mod faults;
mod files;
mod formerly;
mod island;
mod languages;
mod limits;
mod lints;
mod messages;
mod model_files;
mod models;
mod rules;
mod spaces;
mod walking;

use farstep_shared::game::content::{self, Content, Fault, Faults, Files, Source};
use farstep_testkit::glb;

const HIGH_PASS: &str = r#"name = "High Pass"
network = "spirit_tree"
icon = "icons/frostpeak.png"
arrival = { x = -616, z = -636, facing = 90 }  # degrees

[requires]
skills = { magic = 30 }
quests = ["keepers_errand"]
items = { sun_sigil = 1 }
equipped = ["warm_clothing"]
"#;

const HIGH_PASS_FILE: &str = "destinations/high_pass.toml";

fn built_in() -> Files {
    Source::BuiltIn.files().unwrap()
}

/// Reads the built-in content with one file added or replaced.
fn read_with(path: &str, bytes: impl Into<Vec<u8>>) -> Result<Content, Faults> {
    let mut files = built_in();
    files.insert(path, bytes);
    content::read(&files)
}

#[track_caller]
fn only_fault(result: Result<Content, Faults>) -> Fault {
    let mut faults = result.err().expect("the content is refused");
    assert_eq!(faults.listed.len(), 1, "{faults}");
    faults.listed.remove(0)
}
