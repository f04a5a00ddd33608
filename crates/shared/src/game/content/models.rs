//! Which of the files in `models/` are in use, and what is wrong with any.

use std::collections::BTreeMap;

use super::{
    fault::{Fault, Severity},
    fields::Value,
    folders::{has_extension, model_id},
    glb::{self, BadModel, Loaded, Sources},
    reader::{Reader, Unused},
};
use crate::game::world::{Model, ModelIndex, PropKind};

/// Every client holds all those in use.
const MOST_MODELS: usize = 256;
const MOST_TRIANGLES_IN_ALL: usize = 500_000;
/// Those that are added to show textures. Once they are spent, a triangle has one colour.
const MOST_DETAIL_IN_ALL: usize = 500_000;

pub(super) struct Models<'r, 'f> {
    reader: &'r Reader<'f>,
    /// The paths of those that no prop has named yet, by id.
    unused: BTreeMap<&'f str, &'f str>,
    /// `None` for one that is faulty.
    named: BTreeMap<&'f str, Option<ModelIndex>>,
    models: Vec<Model>,
    triangles: usize,
    spare_detail: usize,
    /// Whether a limit on all the models has been passed, which is reported once.
    is_full: bool,
}

impl<'r, 'f> Models<'r, 'f> {
    pub(super) fn new(reader: &'r Reader<'f>) -> Self {
        let mut unused = BTreeMap::new();
        let paths = reader.files.0.keys();
        let mut paths: Vec<_> = paths.filter_map(|it| Some((model_id(it)?, it.as_str()))).collect();
        // Of a model that is shipped in both forms, the binary one is taken.
        paths.sort_by_key(|(_, path)| has_extension(path, "glb"));
        for (id, path) in paths {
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
            spare_detail: MOST_DETAIL_IN_ALL,
            is_full: false,
        }
    }

    /// The model that a value names, or else the built-in prop. So a new built-in prop changes no content.
    pub(super) fn kind(&mut self, value: Value) -> Option<PropKind> {
        let written = value.string()?;
        // Some kits ship `stairs.gltf.glb`.
        let doubled = format!("{written}.gltf");
        let is_model = |id: &&str| self.unused.contains_key(id) || self.named.contains_key(id);
        let word = [written, &doubled].into_iter().find(is_model).unwrap_or(written);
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
        let mut sources = Sources::kept(self.reader.files, path);
        let Loaded { model, triangles, detail } = self.read(&mut sources, Severity::Error)?;
        self.triangles += triangles;
        self.spare_detail -= detail;
        self.is_full = self.models.len() == MOST_MODELS || self.triangles > MOST_TRIANGLES_IN_ALL;
        if self.is_full {
            let message = format!(
                "the models in use are past {MOST_MODELS} files or {MOST_TRIANGLES_IN_ALL} triangles"
            );
            self.reader.report(Fault::error(path, message));
            return None;
        }
        self.models.push(model);
        sources.paths().for_each(|path| self.reader.use_model(path));
        Some(ModelIndex(self.models.len() as u16 - 1))
    }

    fn read(&self, sources: &mut Sources, severity: Severity) -> Option<Loaded> {
        let path = sources.model;
        let report = |why: BadModel| {
            let fault = Fault::new(severity, path, format!("the model cannot be used: {why}"));
            self.reader.report(fault.help(why.advice().map(String::from)));
        };
        glb::read(sources, self.spare_detail).map_err(report).ok()
    }

    /// Those in use. A fault in any other stops nothing.
    pub(super) fn finish(self) -> Vec<Model> {
        for path in self.unused.values().filter(|_| self.reader.unused == Unused::Examine) {
            self.read(&mut Sources::passing(self.reader.files, path), Severity::Warning);
        }
        self.models
    }
}
