//! JSON Schemas of the content's files. The reader is given a specimen of each kind, and what it demands of them
//! is the schema: every key, type, range and word. A specimen adds only the descriptions, which are its comments.

use std::collections::{BTreeMap, BTreeSet};

use include_dir::{Dir, include_dir};
use schemars::{Schema, json_schema};
use serde_json::{Value, json};
use toml::de::{DeTable, DeValue};

use super::{
    demands::{Demand, Demands},
    files::Files,
};
use crate::game::duration;

static SPECIMENS: Dir = include_dir!("$CARGO_MANIFEST_DIR/src/game/content/specimens");

pub struct FileSchema {
    /// A folder's name, or that of a file at the top without `.toml`.
    pub kind: String,
    /// The files that it is for, within the assets folder.
    pub glob: String,
    pub schema: Schema,
}

/// `spaces.indoors.toml` is a specimen of `spaces/`, and `world.toml` of itself.
pub(super) fn specimens() -> Files {
    let mut files = Files::default();
    for file in SPECIMENS.files() {
        let name = file.path().to_string_lossy();
        let is_in_a_folder = name.matches('.').count() > 1;
        files.insert(&name.replacen('.', "/", is_in_a_folder.into()), file.contents());
    }
    files
}

/// A value or a whole file, in a specimen.
#[derive(Clone, Copy)]
struct Sample<'a> {
    path: &'a str,
    text: &'a str,
    start: Option<usize>,
    value: &'a DeValue<'a>,
}

impl<'a> Sample<'a> {
    fn inner(self, value: &'a toml::Spanned<DeValue<'a>>) -> Self {
        Self { start: Some(value.span().start), value: value.get_ref(), ..self }
    }

    /// The comment above it, if it is the first value on its line.
    fn comment(self) -> Option<String> {
        let (above, own) = self.text[..self.start?].rsplit_once('\n')?;
        let comment = above.lines().last()?.trim().strip_prefix("# ")?;
        (!own.contains(['{', '['])).then(|| comment.into())
    }

    fn entries(self) -> impl Iterator<Item = (&'a str, Self)> {
        let entries = self.value.as_table().into_iter().flatten();
        entries.map(move |(key, value)| (&**key.get_ref(), self.inner(value)))
    }

    fn items(self) -> impl Iterator<Item = Self> {
        self.value.as_array().into_iter().flatten().map(move |item| self.inner(item))
    }

    fn gather_comments(self, comments: &mut BTreeMap<&'a str, String>) {
        for (key, value) in self.entries() {
            if let Some(comment) = value.comment() {
                comments.entry(key).or_insert(comment);
            }
            value.items().chain([value]).for_each(|it| it.gather_comments(comments));
        }
    }
}

pub(super) fn describe(specimens: &Files, demands: &Demands) -> Vec<FileSchema> {
    let parse = |(path, bytes)| {
        let text = str::from_utf8(bytes).ok()?;
        Some((path, text, DeValue::Table(DeTable::parse(text).ok()?.into_inner())))
    };
    let parsed: Vec<(&str, _, _)> = specimens.iter().filter_map(parse).collect();
    let (mut kinds, mut comments) = (BTreeMap::<_, Vec<_>>::new(), BTreeMap::new());
    for &(path, text, ref value) in &parsed {
        let sample = Sample { path, text, start: None, value };
        sample.gather_comments(&mut comments);
        let kind = match path.split_once('/') {
            Some((folder, _)) => (folder, format!("{folder}/*.toml")),
            None => (path.trim_end_matches(".toml"), path.into()),
        };
        kinds.entry(kind).or_default().push(sample);
    }
    let author = Author { demands, comments };
    let file_schema = |((kind, glob), samples): ((&str, String), Vec<_>)| {
        let mut schema = author.schema(&samples);
        schema.insert("$schema".into(), schemars::consts::meta_schemas::DRAFT07.into());
        schema.insert("title".into(), format!("Farstep: {glob}").into());
        FileSchema { kind: kind.into(), glob, schema }
    };
    kinds.into_iter().map(file_schema).collect()
}

struct Author<'a> {
    demands: &'a Demands,
    /// The first on each key, which serves wherever that key has none.
    comments: BTreeMap<&'a str, String>,
}

impl Author<'_> {
    fn demands_on<'s>(&'s self, samples: &'s [Sample]) -> impl Iterator<Item = &'s Demand> {
        let is_on = |path, start| samples.iter().any(|it| (it.path, it.start) == (path, start));
        self.demands
            .iter()
            .filter(move |(path, start, _)| is_on(path.as_str(), *start))
            .map(|it| &it.2)
    }

    /// For all the values that stand in one place. With none, it allows anything.
    fn schema(&self, samples: &[Sample]) -> Schema {
        let (tables, rest): (Vec<Sample>, Vec<_>) =
            samples.iter().partition(|it| it.value.is_table());
        let (lists, plain): (Vec<Sample>, Vec<_>) =
            rest.into_iter().partition(|it| it.value.is_array());
        let mut forms = Vec::new();
        forms.extend((!plain.is_empty()).then(|| self.plain(&plain)));
        forms.extend((!tables.is_empty()).then(|| self.table(&tables)));
        if !lists.is_empty() {
            let item = self.schema(&Vec::from_iter(lists.iter().flat_map(|it| it.items())));
            forms.push(json_schema!({ "type": "array", "items": item }));
            forms.extend(
                self.demands_on(&lists).any(|it| matches!(it, Demand::OneOrMore)).then_some(item),
            );
        }
        if forms.len() > 1 {
            json_schema!({ "anyOf": forms })
        } else {
            forms.pop().unwrap_or_default()
        }
    }

    fn table(&self, tables: &[Sample]) -> Schema {
        let entries = || tables.iter().flat_map(|it| it.entries());
        if self.demands_on(tables).any(|it| matches!(it, Demand::Pairs)) {
            let values = self.schema(&Vec::from_iter(entries().map(|(_, value)| value)));
            return json_schema!({ "type": "object", "additionalProperties": values });
        }
        let keys = self
            .demands_on(tables)
            .filter_map(|it| if let Demand::Key(key) = it { Some(*key) } else { None });
        let keys = BTreeSet::from_iter(keys);
        let is_required = |key: &&&str| {
            let is_it = |it: &Demand| matches!(it, Demand::RequiredKey(own) if own == *key);
            tables.chunks(1).all(|table| self.demands_on(table).any(is_it))
        };
        let property = |&key: &&'static str| {
            let values = Vec::from_iter(entries().filter(|it| it.0 == key).map(|(_, value)| value));
            let mut schema = self.schema(&values);
            let own = values.iter().find_map(|it| it.comment());
            if let Some(comment) = own.or_else(|| self.comments.get(key).cloned()) {
                schema.insert("description".into(), comment.into());
            }
            (key, schema)
        };
        let mut schema = json_schema!({
            "type": "object",
            "properties": BTreeMap::from_iter(keys.iter().map(property)),
            "additionalProperties": false,
        });
        let required = Vec::from_iter(keys.iter().filter(is_required));
        if !required.is_empty() {
            schema.insert("required".into(), json!(required));
        }
        schema
    }

    fn plain(&self, values: &[Sample]) -> Schema {
        let (mut schema, mut words, mut is_closed) = (Schema::default(), BTreeSet::new(), false);
        for demand in self.demands_on(values) {
            let keywords = match demand {
                Demand::Text => json!({ "type": "string" }),
                Demand::ShortText(longest) => json!({ "maxLength": longest }),
                Demand::Id(noun) => json!({ "title": format!("{noun} id"), "minLength": 1 }),
                Demand::Flag => json!({ "type": "boolean" }),
                Demand::Number(range) => {
                    json!({ "type": "number", "minimum": decimal(*range.start()), "maximum": decimal(*range.end()) })
                }
                Demand::Count(range) => {
                    json!({ "type": "integer", "minimum": range.start(), "maximum": range.end() })
                }
                Demand::Duration => json!({ "pattern": duration::PATTERN }),
                // An editor gives a TOML date to a schema as text.
                Demand::Date => {
                    json!({ "type": "string", "pattern": r"^\s*[0-9]{4}-[0-9]{2}-[0-9]{2}" })
                }
                Demand::Colour => json!({ "pattern": r"^\s*#?([0-9a-fA-F]{3}){1,2}\s*$" }),
                Demand::Words(known) => {
                    words.extend(known);
                    continue;
                }
                Demand::NoOtherWord => {
                    is_closed = true;
                    continue;
                }
                Demand::Key(_) | Demand::RequiredKey(_) | Demand::Pairs | Demand::OneOrMore => {
                    continue;
                }
            };
            if let Value::Object(keywords) = keywords {
                schema.ensure_object().extend(keywords);
            }
        }
        if is_closed {
            schema.insert("enum".into(), json!(words));
        } else if !words.is_empty() {
            schema.insert("anyOf".into(), json!([{ "enum": words }, { "type": "string" }]));
        }
        schema
    }
}

/// As it is written: 0.2 as an `f32` is a little more than the 0.2 of a file.
fn decimal(number: f32) -> Option<f64> {
    number.to_string().parse().ok()
}
