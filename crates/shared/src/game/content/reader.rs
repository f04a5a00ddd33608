//! Sorts the files into documents by folder, and gathers the faults that reading them finds.

use std::{
    cell::{Cell, RefCell},
    collections::{BTreeMap, BTreeSet},
    fmt::Display,
    ops::Range,
};

use toml::de::{DeTable, DeValue};

use super::{
    demands::Demand,
    edition::Edition,
    fault::{Fault, Faults, Severity},
    fields::{Table, Value},
    files::Files,
    findings::{Document, Findings},
    folders::{Folder, classify, has_extension, language_tag, twins, unfollowed},
    formerly::Successors,
    icons::{self, BadIcon, MOST_ICON_BYTES, MOST_PIXELS},
};
use crate::{
    game::text::{self, PATH_ADVICE, nearest, suggest},
    teleport::IconId,
};

/// A faulty file that is longer is not searched, and may name anything.
const LONGEST_SEARCHED: usize = 16 << 10;

/// What to do about the files that no document names.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Unused {
    Examine,
    PassOver,
}

pub(super) struct Reader<'f> {
    pub(super) files: &'f Files,
    pub(super) unused: Unused,
    /// Each folder's paths by id. A faulty file has its id too, so that its fault is not repeated
    /// by every file that names it.
    documents: BTreeMap<Folder, BTreeMap<&'f str, &'f str>>,
    pub(super) successors: Successors<'f>,
    /// The paths of the models in use.
    models: RefCell<BTreeSet<&'f str>>,
    icons: RefCell<BTreeMap<IconId, Result<&'f [u8], BadIcon>>>,
    icon_pixels: Cell<u64>,
    pub(super) findings: Findings,
}

impl<'f> Reader<'f> {
    pub(super) fn new(files: &'f Files, unused: Unused) -> Self {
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
                Err(_) if files.leads_outside(path) => findings.add(unfollowed(path)),
                Err(fault) => findings.add(*fault),
            }
        }
        twins(files.0.keys().map(String::as_str)).into_iter().for_each(|it| findings.add(it));
        // A world is whole without gates or other spaces.
        let is_missed = |folder: &&Folder| {
            ![Folder::GATES, Folder::SPACES].contains(folder) && !documents.contains_key(*folder)
        };
        for folder in Folder::ALL.iter().filter(is_missed) {
            let message =
                format!("the folder is empty or missing, so there are no {}", folder.name);
            findings.add(Fault::warning(folder.name, message));
        }
        let successors = Successors::gather(files, &documents);
        let (models, icons, icon_pixels) = Default::default();
        Self { files, unused, documents, successors, models, icons, icon_pixels, findings }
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
                self.open(path, |table| {
                    self.successors.check(folder, id, table, &self.documents[&folder]);
                    let id = Id::from(id);
                    let value = read(&id, table);
                    (id, value)
                })
            })
            .collect()
    }

    /// Reads more of each document that [`each`](Self::each) has read, which has reported its unknown fields.
    pub(super) fn again<Id, T>(
        &self,
        folder: Folder,
        mut read: impl FnMut(&Id, &Table) -> T,
    ) -> BTreeMap<Id, T>
    where
        Id: Ord + for<'a> From<&'a str>,
    {
        let documents = self.documents.get(&folder).into_iter().flatten();
        documents
            .filter_map(|(&id, &path)| {
                let text = text::decode(self.files.0[path].bytes().ok()?).ok()?;
                let entries = DeTable::parse(&text).ok()?;
                let table = Table::new(self.document(path, &text), entries.get_ref(), 0..0);
                let id = Id::from(id);
                let value = read(&id, &table);
                table.pass_over_the_rest();
                Some((id, value))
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
            self.files.0[path].bytes().map_err(|why| self.report(Fault::error(path, why))).ok()?;
        let text =
            text::decode(bytes).map_err(|why| self.report(Fault::not_text(path, &why))).ok()?;
        let document = self.document(path, &text);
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

    /// The id that a value names, which must be a document of this folder, now or formerly.
    pub(super) fn reference<Id: for<'a> From<&'a str>>(&self, folder: Folder, value: Value) -> Id {
        value.demand(|| Demand::Id(folder.noun));
        let Some(id) = value.string() else { return "".into() };
        let id = self.successors.of(folder, id).unwrap_or(id);
        let ids = self.documents.get(&folder);
        if !ids.is_some_and(|ids| ids.contains_key(id)) {
            let help = || suggest(id, ids?.keys().copied());
            value.fault_with(format!("unknown {} `{id}`", folder.noun), help);
        }
        id.into()
    }

    pub(super) fn has(&self, folder: Folder, id: &str) -> bool {
        self.documents.get(&folder).is_some_and(|ids| ids.contains_key(id))
    }

    /// Whether a document of this folder that has an error, and so was not read whole, has this word in
    /// it. What is then found lacking in another file may be an echo of that error.
    pub(super) fn may_have_missed(&self, folder: Folder, word: &str) -> bool {
        let Some(faulty) = self.findings.faulty_files() else { return true };
        let is_in_folder =
            |path: &&String| matches!(classify(path), Ok(Some((own, _))) if own == folder);
        faulty.iter().filter(is_in_folder).any(|path| {
            let bytes = self.files.0.get(path).and_then(|file| file.bytes().ok());
            let text = bytes.filter(|it| it.len() <= LONGEST_SEARCHED).map(text::decode);
            text.and_then(Result::ok).is_none_or(|text| text.contains(word))
        })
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
            let bytes = file.bytes().map_err(|why| BadIcon::Unreadable(why.clone()))?;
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
            let bytes = self.files.0[path].bytes().unwrap_or_default();
            let text = text::decode(bytes).unwrap_or_default();
            let span = locate(&text, keys).unwrap_or_default();
            Fault::warning(path, message).at(&text, span).help(Some(help.into()))
        });
    }

    pub(super) fn error_count(&self) -> usize {
        self.findings.errors()
    }

    /// Has a model's file, or one that it draws on, sent to clients.
    pub(super) fn use_model(&self, path: &'f str) {
        self.models.borrow_mut().insert(path);
    }

    pub(super) fn report(&self, fault: Fault) {
        self.findings.add(fault);
    }

    pub(super) fn document<'a>(&'a self, path: &'a str, text: &'a str) -> Document<'a> {
        Document { path, text, findings: &self.findings }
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
        if self.icon_pixels.get() > MOST_PIXELS {
            let message =
                format!("the icons in use have more than {} megapixels", MOST_PIXELS >> 20);
            self.report(Fault::error("icons", message));
        }
        icons
    }

    /// The documents, and the icons and models in use. Whatever else is in the folder stays private.
    pub(super) fn edition(&self) -> Option<Edition> {
        let documents: BTreeSet<_> = self
            .documents
            .values()
            .flat_map(BTreeMap::values)
            .chain(&*self.models.borrow())
            .copied()
            .collect();
        let icons = self.icons.borrow();
        let is_used =
            |path: &str| documents.contains(path) || icons.contains_key(&IconId::from(path));
        let used =
            self.files.0.iter().filter(|(path, _)| is_used(path) || language_tag(path).is_some());
        Edition::new(used.filter_map(|(path, file)| Some((path.as_str(), file.bytes().ok()?))))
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
