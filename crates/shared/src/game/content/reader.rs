//! Sorts the files into documents by folder, and gathers the faults that reading them finds.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    ops::Range,
};

use toml::de::{DeTable, DeValue};

use super::{
    edition::Edition,
    fault::{Fault, Faults, Severity},
    fields::{Table, Value},
    files::Files,
    findings::{Document, Findings},
    icons::{self, BadIcon, MOST_ICON_BYTES},
};
use crate::{
    game::text::{self, PATH_ADVICE, nearest, suggest},
    teleport::IconId,
};

/// A folder of documents, and the word for one of them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Folder {
    name: &'static str,
    noun: &'static str,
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
    pub(super) const SPELLS: Self = Self { name: "spells", noun: "spell" };
    pub(super) const STATIONS: Self = Self { name: "stations", noun: "station" };
    pub(super) const TOWNSFOLK: Self = Self { name: "townsfolk", noun: "group of townsfolk" };
    pub(super) const ZONES: Self = Self { name: "zones", noun: "zone" };
    /// The top of the assets folder, which holds `world.toml` and `origins.toml`.
    pub(super) const ROOT: Self = Self { name: "", noun: "file" };

    #[rustfmt::skip]
    const ALL: [Self; 13] = [
        Self::DESTINATIONS, Self::GATES, Self::HEARTHS, Self::ITEMS, Self::MONSTERS, Self::NETWORKS,
        Self::PLACES, Self::QUESTS, Self::SKILLS, Self::SPELLS, Self::STATIONS, Self::TOWNSFOLK, Self::ZONES,
    ];
}

pub(super) struct Reader<'f> {
    files: &'f Files,
    /// Each folder's paths by id. A faulty file has its id too, so that its fault is not repeated
    /// by every file that names it.
    documents: BTreeMap<Folder, BTreeMap<&'f str, &'f str>>,
    icons: RefCell<BTreeMap<IconId, Result<&'f [u8], BadIcon>>>,
    icon_pixels: Cell<u64>,
    findings: Findings,
}

impl<'f> Reader<'f> {
    pub(super) fn new(files: &'f Files) -> Self {
        let mut documents = BTreeMap::<_, BTreeMap<_, _>>::new();
        let findings = Findings::default();
        for path in files.0.keys() {
            match classify(path) {
                Ok(None) => (),
                Ok(Some((folder, id))) => {
                    if let Some(twin) =
                        documents.entry(folder).or_default().insert(id, path.as_str())
                    {
                        findings.add(Fault::error(path, format!("it has the same id as {twin}")));
                    }
                }
                Err(fault) => findings.add(*fault),
            }
        }
        // A world is whole without gates.
        let is_missed =
            |folder: &&Folder| **folder != Folder::GATES && !documents.contains_key(*folder);
        for folder in Folder::ALL.iter().filter(is_missed) {
            let message =
                format!("the folder is empty or missing, so there are no {}", folder.name);
            findings.add(Fault::warning(folder.name, message));
        }
        Self { files, documents, icons: RefCell::default(), icon_pixels: Cell::new(0), findings }
    }

    /// Reads every document of a folder that parses.
    pub(super) fn each<Id, T>(
        &self,
        folder: Folder,
        mut read: impl FnMut(&Id, &Table) -> T,
    ) -> BTreeMap<Id, T>
    where
        Id: Ord + for<'a> From<&'a str>,
    {
        let documents = self.documents.get(&folder).into_iter().flatten();
        documents
            .filter_map(|(&id, path)| {
                let id = Id::from(id);
                self.open(path, |table| read(&id, table)).map(|value| (id, value))
            })
            .collect()
    }

    /// Reads a file at the top of the assets folder, which must be there.
    pub(super) fn root<T>(&self, id: &str, read: impl FnOnce(&Table) -> T) -> Option<T> {
        let Some(path) = self.documents.get(&Folder::ROOT).and_then(|root| root.get(id)) else {
            let help = "`farstep-server export-assets DIR` writes a whole set to start from";
            self.report(
                Fault::error(&format!("{id}.toml"), "the file is missing").help(Some(help.into())),
            );
            return None;
        };
        self.open(path, read)
    }

    fn open<T>(&self, path: &str, read: impl FnOnce(&Table) -> T) -> Option<T> {
        let bytes =
            self.files.0[path].as_ref().map_err(|why| self.report(Fault::error(path, why))).ok()?;
        let text = text::decode(bytes)
            .map_err(|why| {
                let mut fault = Fault::error(path, why.to_string());
                fault.line = why.line;
                self.report(fault);
            })
            .ok()?;
        let document = Document { path, text: &text, findings: &self.findings };
        let (table, errors) = DeTable::parse_recoverable(&text);
        // One slip upsets the parser several times on its line, and can upset it for many lines more.
        let mut lines: Vec<Range<usize>> = Vec::new();
        for error in &errors {
            let span = error.span().unwrap_or_default();
            let start = text.floor_char_boundary(span.start);
            if lines.len() < 20 && !lines.iter().any(|line| line.contains(&start)) {
                let from = text[..start].rfind('\n').map_or(0, |index| index + 1);
                let line = text[from..].lines().next().unwrap_or_default();
                lines.push(from..from + line.len() + 1);
                let message = format!("this is not valid TOML: {}", error.message());
                let help = || text::explain_slip(line).map(String::from);
                document.report(Severity::Error, span, message, help);
            }
        }
        errors.is_empty().then(|| read(&Table::new(document, table.get_ref(), 0..0)))
    }

    /// The id that a value names, which must be a document of this folder.
    pub(super) fn reference<Id: for<'a> From<&'a str>>(&self, folder: Folder, value: Value) -> Id {
        let Some(id) = value.string() else { return "".into() };
        let ids = self.documents.get(&folder);
        if !ids.is_some_and(|ids| ids.contains_key(id)) {
            let help = || suggest(id, ids?.keys().copied());
            value.fault_with(format!("unknown {} `{id}`", folder.noun), help);
        }
        id.into()
    }

    /// The icon that a value names, which must be a PNG under the assets folder.
    pub(super) fn icon(&self, value: Option<Value>) -> IconId {
        let Some((value, written)) = value.and_then(|value| Some((value, value.string()?))) else {
            return "".into();
        };
        // What is left of the `\f` in `"icons\frostpeak.png"`.
        if written.contains(char::is_control) {
            value.fault_with("the icon's path holds an escape", || Some(PATH_ADVICE.into()));
            return "".into();
        }
        let path = written.replace('\\', "/");
        let id = IconId::from(path.trim_start_matches("./"));
        let Some(file) = self.files.0.get(id.as_str()) else {
            let pictures =
                self.files.0.keys().map(String::as_str).filter(|path| has_extension(path, "png"));
            let help =
                || nearest(id.as_str(), pictures).map(|near| format!("did you mean `{near}`?"));
            value.fault_with(format!("the icon `{written}` is missing"), help);
            return id;
        };
        let mut icons = self.icons.borrow_mut();
        let checked = icons.entry(id.clone()).or_insert_with(|| {
            let bytes = file.as_deref().map_err(|why| BadIcon::Unreadable(why.clone()))?;
            icons::check(bytes, &self.icon_pixels).map(|()| bytes)
        });
        if let Err(why) = checked {
            value.fault(format!("the icon `{written}` cannot be used: {why}"));
        }
        id
    }

    /// Warns of a document that has been read. `keys` lead to the value that is meant, through tables
    /// by name and through lists by index.
    pub(super) fn warn(
        &self,
        folder: Folder,
        id: &str,
        keys: &[&str],
        message: impl Display,
        help: &str,
    ) {
        let Some(&path) = self.documents.get(&folder).and_then(|ids| ids.get(id)) else { return };
        self.findings.add_with(Severity::Warning, path, || {
            let bytes = self.files.0[path].as_deref().unwrap_or_default();
            let text = text::decode(bytes).unwrap_or_default();
            let span = locate(&text, keys).unwrap_or_default();
            Fault::warning(path, message).at(&text, span).help(Some(help.into()))
        });
    }

    pub(super) fn error_count(&self) -> usize {
        self.findings.errors()
    }

    fn report(&self, fault: Fault) {
        self.findings.add(fault);
    }

    /// The icons in use.
    pub(super) fn icons(&self) -> BTreeMap<IconId, Vec<u8>> {
        let icons = self.icons.borrow();
        let icons = icons
            .iter()
            .filter_map(|(id, bytes)| Some((id.clone(), bytes.as_ref().ok()?.to_vec())));
        let icons: BTreeMap<_, _> = icons.collect();
        if icons.values().map(Vec::len).sum::<usize>() > MOST_ICON_BYTES {
            let message =
                format!("the icons in use come to more than {} MiB", MOST_ICON_BYTES >> 20);
            self.report(Fault::error("icons", message));
        }
        icons
    }

    /// The documents and the icons in use. Whatever else is in the folder stays private.
    pub(super) fn edition(&self) -> Option<Edition> {
        let documents: BTreeSet<_> =
            self.documents.values().flat_map(BTreeMap::values).copied().collect();
        let icons = self.icons.borrow();
        let is_used =
            |path: &str| documents.contains(path) || icons.contains_key(&IconId::from(path));
        Edition::new(self.files.iter().filter(|(path, _)| is_used(path)))
            .map_err(|why| {
                self.report(Fault::error("assets", format!("the content cannot be sent: {why}")))
            })
            .ok()
    }

    pub(super) fn finish(self) -> Faults {
        self.findings.finish()
    }
}

/// The span of the deepest value that these keys reach.
fn locate(text: &str, keys: &[&str]) -> Option<Range<usize>> {
    let table = DeTable::parse(text).ok()?;
    let (first, rest) = keys.split_first()?;
    let mut value = table.get_ref().get(*first)?;
    for key in rest {
        let inner = match value.get_ref() {
            DeValue::Table(table) => table.get(*key),
            DeValue::Array(list) => key.parse().ok().and_then(|index: usize| list.get(index)),
            _ => None,
        };
        value = inner.unwrap_or(value);
    }
    Some(value.span())
}

/// A document's folder and id; `None` for a picture.
fn classify(path: &str) -> Result<Option<(Folder, &str)>, Box<Fault>> {
    let (folder_name, name) = path.rsplit_once('/').unwrap_or(("", path));
    if has_extension(name, "png") {
        return Ok(None);
    }
    let stray =
        |why: &str, help| Box::new(Fault::warning(path, format!("not loaded: {why}")).help(help));
    if !has_extension(name, "toml") {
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

fn has_extension(name: &str, extension: &str) -> bool {
    name.rsplit_once('.').is_some_and(|(_, end)| end.eq_ignore_ascii_case(extension))
}
