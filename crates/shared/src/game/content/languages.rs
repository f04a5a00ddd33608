//! Reads and checks `languages/`.

use std::{
    collections::{BTreeMap, BTreeSet},
    ops::Range,
};

use fluent_syntax::parser::{ErrorKind, ParserError};
use unicode_normalization::UnicodeNormalization;

use super::{
    fault::{Fault, Severity},
    findings::Document,
    folders::language_tag,
    reader::Reader,
    texts,
    translations::{BUILT_IN, Translations},
};
use crate::{
    game::{
        catalogue::Catalogue,
        language::{self, Definition, GAME_MESSAGES, Name, Translation},
        text::{self, nearest},
    },
    teleport::Atlas,
};

/// In one message. Fluent's parser recurses at each, with no limit of its own.
const MOST_BRACKETS: usize = 100;
/// In characters, with every variant.
const LONGEST_MESSAGE: usize = 4000;
/// In characters. Fluent panics if it must find the plural for a number that is much longer.
const LONGEST_NUMBER: usize = 9;

/// The content's messages, each with its attributes. `None` is its value.
type ContentMessages = BTreeMap<String, Vec<Option<String>>>;

pub(super) fn read(reader: &Reader, atlas: &mut Atlas, catalogue: &mut Catalogue) -> Translations {
    // Where a file could not be read, its messages would seem unknown.
    let known = (reader.error_count() == 0).then(|| {
        let mut known = ContentMessages::new();
        texts::visit(atlas, catalogue, |id, attribute, _| {
            known.entry(id.into()).or_default().push(attribute.map(Into::into));
        });
        known
    });
    let (mut translations, mut paths) = (Vec::new(), BTreeMap::new());
    for (path, file) in &reader.files.0 {
        let Some(tag) = language_tag(path) else { continue };
        let mut read = || {
            let tag = language::parse_tag(tag).map_err(|why| {
                Box::new(Fault::error(path, why).help(Some("a file's name is its tag".into())))
            })?;
            if let Some(twin) = paths.insert(tag.to_string(), path) {
                return Err(Fault::error(path, format!("it has the same tag as {twin}")).into());
            }
            let bytes = file.bytes().map_err(|why| Fault::error(path, why))?;
            let text = text::decode(bytes).map_err(|why| Fault::not_text(path, &why))?;
            Ok::<_, Box<Fault>>((tag, text.replace("\r\n", "\n").nfc().collect::<String>()))
        };
        match read() {
            Ok((tag, text)) => {
                let errors = reader.error_count();
                File(reader.document(path, &text)).check(known.as_ref());
                if reader.error_count() == errors {
                    translations.push(Translation::new(tag, text));
                }
            }
            Err(fault) => reader.report(*fault),
        }
    }
    Translations(translations)
}

struct File<'a>(Document<'a>);

impl File<'_> {
    fn check(&self, known: Option<&ContentMessages>) {
        if let Some(line) = overgrown(self.0.text) {
            let message = format!("this message has more than {MOST_BRACKETS} brackets");
            return self.fault(line, message, || None);
        }
        let (definitions, errors) = language::outline(self.0.text);
        for error in &errors {
            self.report_syntax(error);
        }
        let mut defined = BTreeMap::new();
        for definition in &definitions {
            let name = definition.name;
            if defined.insert(name, definition).is_some() {
                let at = name.attribute.unwrap_or(name.id);
                self.fault(at, format!("`{name}` is defined twice"), || None);
            }
            self.check_limits(definition);
            if !name.is_term {
                self.check_name(name, known);
                self.check_variables(definition, known);
            }
        }
        // What a reference names may be in the part that could not be read.
        if errors.is_empty() {
            self.check_references(&defined);
        }
    }

    fn report_syntax(&self, error: &ParserError) {
        let text = self.0.text;
        // The parser finds out that a message is unfinished at the start of the next.
        let end = error.slice.as_ref().map_or(text.len(), |it| it.end);
        let last = text[..text.floor_char_boundary(end)].trim_end().len().saturating_sub(1);
        let first = error.slice.as_ref().map_or(0, |it| it.start);
        let at = error.pos.start.min(last).max(first);
        let help = match error.kind {
            ErrorKind::MissingDefaultVariant => "mark one variant with `*`, as in `*[other]`",
            _ => "write `id = text`, indent further lines with spaces, and close each `{`",
        };
        let message = format!("this is not valid Fluent: {error}");
        self.0.report(Severity::Error, at..at + 1, message, || Some(help.into()));
    }

    fn check_limits(&self, Definition { name, texts, functions, numbers, .. }: &Definition) {
        let characters = || texts.iter().flat_map(|it| it.chars());
        if characters().count() > LONGEST_MESSAGE {
            let message = format!("`{name}` is longer than {LONGEST_MESSAGE} characters");
            self.fault(name.id, message, || None);
        } else if characters().any(|it| it.is_control() && !it.is_whitespace()) {
            self.fault(name.id, format!("`{name}` holds a control character"), || None);
        }
        for function in functions {
            let help = || Some("there are no functions; write the variable alone".into());
            self.fault(function, format!("unknown function `{function}`"), help);
        }
        for number in numbers.iter().filter(|it| it.len() > LONGEST_NUMBER) {
            self.fault(number, format!("a number has at most {LONGEST_NUMBER} digits"), || None);
        }
    }

    fn check_name(&self, Name { id, attribute, .. }: Name, known: Option<&ContentMessages>) {
        let parts = match known {
            _ if GAME_MESSAGES.contains_key(id) => Some(&[None][..]),
            Some(known) => known.get(id).map(Vec::as_slice),
            None => return,
        };
        // Whoever takes something out of the exported assets need not take it out of a language too.
        let is_left_over = || BUILT_IN.iter().any(|it| it.find(id, attribute, None).is_some());
        if parts.is_some_and(|it| it.iter().any(|it| it.as_deref() == attribute)) || is_left_over()
        {
            return;
        }
        match (parts, attribute) {
            (None, _) => self.fault(id, format!("unknown message `{id}`"), || {
                let content = known.into_iter().flatten().map(|(id, _)| id.as_str());
                Some(match nearest(id, GAME_MESSAGES.keys().copied().chain(content)) {
                    Some(near) => format!("did you mean `{near}`?"),
                    None => "`farstep-server words` lists every message".into(),
                })
            }),
            (Some(parts), Some(attribute)) => {
                self.fault(attribute, format!("`{id}` has no attribute `.{attribute}`"), || {
                    text::suggest(attribute, parts.iter().flatten().map(String::as_str))
                });
            }
            (Some(_), None) => self.fault(id, format!("`{id}` has attributes alone"), || None),
        }
    }

    fn check_variables(&self, definition: &Definition, known: Option<&ContentMessages>) {
        let name = definition.name;
        let given: BTreeSet<_> = match GAME_MESSAGES.get(name.id) {
            Some(english) => english.variables.iter().collect(),
            None if known.is_some_and(|it| it.contains_key(name.id)) => BTreeSet::new(),
            None => return,
        };
        for variable in definition.variables.iter().filter(|it| !given.contains(it)) {
            self.fault(variable, format!("`{name}` has no variable `${variable}`"), || {
                let all: Vec<_> = given.iter().map(|it| format!("`${it}`")).collect();
                (!all.is_empty()).then(|| format!("it has {}", all.join(", ")))
            });
        }
    }

    /// Settles each definition once all that it refers to are settled. What is left is on a cycle, or leads to one.
    fn check_references(&self, defined: &BTreeMap<Name, &Definition>) {
        let (mut awaited, mut users) = (BTreeMap::new(), BTreeMap::<_, Vec<_>>::new());
        let mut settled = Vec::new();
        for (name, definition) in defined {
            let (found, missing): (Vec<&Name>, _) =
                definition.references.iter().partition(|it| defined.contains_key(*it));
            for other in missing {
                let message = format!("`{name}` refers to `{other}`, which is not in this file");
                self.fault(other.id, message, || None);
            }
            for &other in &found {
                users.entry(other).or_default().push(name);
            }
            awaited.insert(name, found.len());
            settled.extend(found.is_empty().then_some(name));
        }
        while let Some(name) = settled.pop() {
            for user in users.remove(name).unwrap_or_default() {
                let left = awaited.entry(user).and_modify(|left| *left -= 1).or_default();
                settled.extend((*left == 0).then_some(user));
            }
        }
        for (name, _) in awaited.into_iter().filter(|&(_, left)| left > 0) {
            self.fault(name.id, format!("the references of `{name}` lead in a circle"), || None);
        }
    }

    /// `part` is a slice of the file's text.
    fn fault(&self, part: &str, message: String, help: impl FnOnce() -> Option<String>) {
        self.0.report(Severity::Error, self.span(part), message, help);
    }

    fn span(&self, part: &str) -> Range<usize> {
        let start = part.as_ptr().addr().saturating_sub(self.0.text.as_ptr().addr());
        start..start + part.len()
    }
}

/// The line on which a message passes [`MOST_BRACKETS`]. No bracket stays open across an `id =` or a comment.
fn overgrown(text: &str) -> Option<&str> {
    let is_id = |word: &str| {
        !word.is_empty() && word.chars().all(|it| it.is_ascii_alphanumeric() || "-_".contains(it))
    };
    let mut brackets = 0;
    text.lines().filter(|line| !line.starts_with('#')).find(|line| {
        if line.split_once('=').is_some_and(|(id, _)| is_id(id.trim_end())) {
            brackets = 0;
        }
        brackets += line.matches(['{', '(']).count();
        brackets > MOST_BRACKETS
    })
}
