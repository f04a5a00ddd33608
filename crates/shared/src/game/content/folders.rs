//! What a file is, by its path.

use std::collections::BTreeMap;

use unicode_normalization::UnicodeNormalization;

use super::{
    fault::{Fault, Severity},
    files::Unreadable,
};
use crate::game::text::suggest;

const MODELS: [&str; 2] = ["glb", "gltf"];
/// What icons are, and what models draw on.
const PARTS: [&str; 4] = ["png", "jpg", "jpeg", "bin"];

/// A folder of documents, and the word for one of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Folder {
    pub(super) name: &'static str,
    pub(super) noun: &'static str,
}

impl Folder {
    pub(super) const DESTINATIONS: Self = Self { name: "destinations", noun: "destination" };
    pub(super) const GATES: Self = Self { name: "gates", noun: "gate" };
    pub(super) const HEARTHS: Self = Self { name: "hearths", noun: "hearth" };
    pub(super) const ITEMS: Self = Self { name: "items", noun: "item" };
    pub(super) const MONSTERS: Self = Self { name: "monsters", noun: "monster" };
    pub(super) const NETWORKS: Self = Self { name: "networks", noun: "network" };
    pub(super) const PLACES: Self = Self { name: "places", noun: "place" };
    pub(super) const QUESTS: Self = Self { name: "quests", noun: "quest" };
    pub(super) const SKILLS: Self = Self { name: "skills", noun: "skill" };
    pub(super) const SPACES: Self = Self { name: "spaces", noun: "space" };
    pub(super) const SPELLS: Self = Self { name: "spells", noun: "spell" };
    pub(super) const STATIONS: Self = Self { name: "stations", noun: "station" };
    pub(super) const TOWNSFOLK: Self = Self { name: "townsfolk", noun: "group of townsfolk" };
    pub(super) const ZONES: Self = Self { name: "zones", noun: "zone" };
    /// The top of the assets folder, which holds `world.toml` and `origins.toml`.
    pub(super) const ROOT: Self = Self { name: "", noun: "file" };

    #[rustfmt::skip]
    pub(super) const ALL: [Self; 14] = [
        Self::DESTINATIONS, Self::GATES, Self::HEARTHS, Self::ITEMS, Self::MONSTERS, Self::NETWORKS,
        Self::PLACES, Self::QUESTS, Self::SKILLS, Self::SPACES, Self::SPELLS, Self::STATIONS, Self::TOWNSFOLK,
        Self::ZONES,
    ];
}

/// A document's folder and id; `None` for a picture, a model or a translation.
pub(super) fn classify(path: &str) -> Result<Option<(Folder, &str)>, Box<Fault>> {
    let (folder_name, name) = path.rsplit_once('/').unwrap_or(("", path));
    if PARTS.iter().any(|it| has_extension(name, it)) || model_id(path).is_some() {
        return Ok(None);
    }
    if language_tag(path).is_some() {
        return Ok(None);
    }
    let stray =
        |why: &str, help| Box::new(Fault::warning(path, format!("not loaded: {why}")).help(help));
    if MODELS.iter().any(|it| has_extension(name, it)) {
        return Err(stray("a model belongs in models/", None));
    } else if has_extension(name, "ftl") {
        return Err(stray("a translation belongs in languages/", None));
    } else if name.to_lowercase().contains(".ftl") {
        return Err(stray("a translation is a .ftl file", Some("end its name with .ftl".into())));
    } else if !has_extension(name, "toml") {
        let help = name.to_lowercase().contains(".toml").then(|| "end its name with .toml".into());
        return Err(stray("it is neither a .toml nor a .png file", help));
    }
    let id = &name[..name.len() - ".toml".len()];
    if folder_name.is_empty() && ["world", "origins"].contains(&id) {
        return Ok(Some((Folder::ROOT, id)));
    }
    let Some(folder) =
        Folder::ALL.into_iter().find(|folder| folder.name.eq_ignore_ascii_case(folder_name))
    else {
        return Err(stray(
            "it is not in a content folder",
            suggest(folder_name, Folder::ALL.map(|folder| folder.name)),
        ));
    };
    let fits = |c: char| !c.is_whitespace() && !c.is_control() && !"\"'\\".contains(c);
    if id.is_empty() || id.len() > 64 || !id.chars().all(fits) {
        let help = "rename it, or delete it if it is a copy";
        let message = "a file's name is its id, which is 1 to 64 bytes with no spaces or quotes";
        return Err(Box::new(Fault::error(path, message).help(Some(help.into()))));
    }
    Ok(Some((folder, id)))
}

/// For a link out of the content's folder that is no document, picture or model. It may be a folder of them.
pub(super) fn unfollowed(path: &str) -> Fault {
    let mut names = Folder::ALL.iter().map(|it| it.name).chain(["models"]);
    let is_missed = names.any(|name| name.eq_ignore_ascii_case(path));
    let severity = if is_missed { Severity::Error } else { Severity::Warning };
    let help = Some("put a copy in its place".into());
    Fault::new(severity, path, format!("not loaded: {}", Unreadable::Outside)).help(help)
}

/// Warns of each file that would overwrite another where a name's case, or the way that its accents are
/// spelt, makes no difference. Two that have the same id have had their fault.
pub(super) fn twins<'a>(paths: impl Iterator<Item = &'a str>) -> Vec<Fault> {
    let mut seen = BTreeMap::new();
    let id = |path: &'a str| classify(path).ok().flatten().map(|(_, id)| id).or(model_id(path));
    let twin = |path: &'a str| {
        let other = seen.insert(fold(path), path)?;
        let message = format!("it and {path} are one file on Windows and macOS");
        let help = Some("rename one of them, or delete it if it is a copy".into());
        id(path)
            .is_none_or(|it| Some(it) != id(other))
            .then(|| Fault::warning(other, message).help(help))
    };
    paths.filter_map(twin).collect()
}

/// A path as Windows and macOS compare it: without its case, or the way that its accents are spelt.
pub(super) fn fold(path: &str) -> String {
    path.to_lowercase().nfc().collect()
}

/// The name of a file in `languages/`, which should be a tag.
pub(super) fn language_tag(path: &str) -> Option<&str> {
    let (folder, name) = path.split_once('/')?;
    (folder.eq_ignore_ascii_case("languages") && !name.contains('/') && has_extension(name, "ftl"))
        .then(|| &name[..name.len() - ".ftl".len()])
}

pub(super) fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}

/// The prop `kind` of a file under `models/`: its path from there, with no extension.
pub(super) fn model_id(path: &str) -> Option<&str> {
    let (folder, name) = path.split_once('/')?;
    let is_model =
        folder.eq_ignore_ascii_case("models") && MODELS.iter().any(|it| has_extension(name, it));
    name.rsplit_once('.').filter(|_| is_model).map(|(id, _)| id)
}
