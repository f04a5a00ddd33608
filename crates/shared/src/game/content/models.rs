//! Which of the files in `models/` are in use, and what is wrong with any.

use std::collections::BTreeMap;

use super::{
    fault::{Fault, Severity},
    fields::Value,
    files::Unreadable,
    folders::model_id,
    glb::{self, BadModel},
    reader::{Reader, Unused},
};
use crate::game::world::{Model, ModelIndex, PropKind};

/// Every client holds all those in use.
const MOST_MODELS: usize = 256;
const MOST_TRIANGLES_IN_ALL: usize = 500_000;

pub(super) struct Models<'r, 'f> {
    reader: &'r Reader<'f>,
    /// The paths of those that no prop has named yet, by id.
    unused: BTreeMap<&'f str, &'f str>,
    /// `None` for one that is faulty.
    named: BTreeMap<&'f str, Option<ModelIndex>>,
    models: Vec<Model>,
    triangles: usize,
    /// Whether a limit on all the models has been passed, which is reported once.
    is_full: bool,
}

impl<'r, 'f> Models<'r, 'f> {
    pub(super) fn new(reader: &'r Reader<'f>) -> Self {
        let mut unused = BTreeMap::new();
        for (id, path) in reader.files.0.keys().filter_map(|it| Some((model_id(it)?, it.as_str())))
        {
            let help = Some("rename it".into());
            if let Some(twin) = unused.insert(id, path) {
                reader.report(
                    Fault::warning(twin, format!("not loaded: {path} has its id")).help(help),
                );
            }
        }
        Self {
            reader,
            unused,
            named: BTreeMap::new(),
            models: Vec::new(),
            triangles: 0,
            is_full: false,
        }
    }

    /// The model that a value names, or else the built-in prop. So a new built-in prop changes no content.
    pub(super) fn kind(&mut self, value: Value) -> Option<PropKind> {
        let word = value.string()?;
        if let Some((id, path)) = self.unused.remove_entry(word) {
            let index = self.take_up(path);
            self.named.insert(id, index);
        }
        match self.named.get(word) {
            Some(index) => index.map(PropKind::Model),
            None => value.choice_among(self.unused.keys().chain(self.named.keys()).copied()),
        }
    }

    fn take_up(&mut self, path: &'f str) -> Option<ModelIndex> {
        if self.is_full {
            return None;
        }
        let bytes = self.reader.files.0[path].bytes().map_err(Clone::clone);
        let model = self.read(path, bytes, Severity::Error)?;
        self.triangles += model.facets.len();
        self.is_full = self.models.len() == MOST_MODELS || self.triangles > MOST_TRIANGLES_IN_ALL;
        if self.is_full {
            let message = format!(
                "the models in use are past {MOST_MODELS} files or {MOST_TRIANGLES_IN_ALL} triangles"
            );
            self.reader.report(Fault::error(path, message));
            return None;
        }
        self.models.push(model);
        self.reader.use_model(path);
        Some(ModelIndex(self.models.len() as u16 - 1))
    }

    fn read(
        &self,
        path: &str,
        bytes: Result<&[u8], Unreadable>,
        severity: Severity,
    ) -> Option<Model> {
        let report = |why: BadModel| {
            let fault = Fault::new(severity, path, format!("the model cannot be used: {why}"));
            self.reader.report(fault.help(why.advice().map(String::from)));
        };
        bytes.map_err(BadModel::Unreadable).and_then(glb::read).map_err(report).ok()
    }

    /// Those in use. A fault in any other stops nothing.
    pub(super) fn finish(self) -> Vec<Model> {
        for path in self.unused.values().filter(|_| self.reader.unused == Unused::Examine) {
            let bytes = self.reader.files.0[*path].peek();
            self.read(path, bytes.as_deref().map_err(Clone::clone), Severity::Warning);
        }
        self.models
    }
}
