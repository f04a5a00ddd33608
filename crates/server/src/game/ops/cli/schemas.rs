//! Writes the JSON Schemas of the content and the settings, and what makes an editor use them.

use std::{fmt::Write, fs, io, path::Path};

use farstep_shared::game::content::{self, FileSchema};
use schemars::Schema;

use crate::game::ops::settings::Settings;

/// The content's reader passes over both of these, since they are hidden.
const BESIDE_ASSETS: &str = ".schemas";
const EDITORS_RULES: &str = ".taplo.toml";

fn file_name(kind: &str) -> String {
    format!("{kind}.schema.json")
}

pub(super) fn write(folder: &Path) -> io::Result<()> {
    write_all(folder, &content::schemas())
}

fn write_all(folder: &Path, content: &[FileSchema]) -> io::Result<()> {
    fs::create_dir_all(folder)?;
    let write = |kind: &str, schema: &Schema| {
        fs::write(folder.join(file_name(kind)), serde_json::to_string_pretty(schema)? + "\n")
    };
    content.iter().try_for_each(|it| write(&it.kind, &it.schema))?;
    write("server", &Settings::schema())
}

/// Rules for Taplo that are there already are the designer's own, and stay.
pub(super) fn write_beside_assets(assets: &Path) -> io::Result<()> {
    let content = content::schemas();
    write_all(&assets.join(BESIDE_ASSETS), &content)?;
    let mut rules = String::from(
        "# Gives Taplo and Even Better TOML each file's schema. Open this folder in the editor.\n",
    );
    for FileSchema { kind, glob, .. } in &content {
        let name = file_name(kind);
        _ = write!(
            rules,
            "\n[[rule]]\ninclude = [\"{glob}\"]\nschema.path = \"./{BESIDE_ASSETS}/{name}\"\n"
        );
    }
    let path = assets.join(EDITORS_RULES);
    if path.exists() { Ok(()) } else { fs::write(path, rules) }
}
