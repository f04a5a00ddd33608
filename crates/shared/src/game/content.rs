//! From files to either the game's content or every fault in it. Starting, `check`, `reload` and a
//! client that has fetched the files all go through one reader, which touches no `World`.

mod bars;
mod creatures;
mod demands;
mod edition;
mod fault;
mod fields;
mod files;
mod findings;
mod floor_plans;
mod folders;
mod formerly;
mod glb;
mod icons;
mod languages;
mod lints;
mod models;
mod places;
mod points;
mod possessions;
mod reader;
#[cfg(not(target_family = "wasm"))]
mod schemas;
mod seasons;
mod space_lands;
mod spaces;
mod texts;
mod translations;
mod travel;

use std::sync::{Arc, PoisonError, RwLock};

use bevy::prelude::Resource;
pub use edition::{BadManifest, Edition, Entry, LARGEST_MANIFEST, Manifest};
pub use fault::{Fault, Faults, Severity};
pub use files::{Files, Source, is_litter};
use reader::{Reader, Unused};
#[cfg(not(target_family = "wasm"))]
pub use schemas::FileSchema;
pub use translations::{Localised, Translations};

use super::{
    catalogue::Catalogue,
    language::{ENGLISH_SOURCE, LanguageIdentifier},
    world::Grounds,
};
use crate::teleport::Atlas;

#[derive(Clone)]
pub struct Content {
    pub atlas: Atlas,
    pub catalogue: Catalogue,
    pub grounds: Grounds,
    /// Faults that do not stop the content from loading, such as a stray file or a trap.
    pub warnings: Faults,
    /// The files that it was read from, less any that it does not use.
    pub edition: Edition,
    pub translations: Translations,
}

impl Content {
    /// Whatever has no translation stays as the files have it.
    pub fn localised(&self, wanted: &LanguageIdentifier) -> Localised {
        self.translations.localise(wanted, self.atlas.clone(), self.catalogue.clone())
    }
}

/// A server's content in force, for the network's threads and for a client in the same process.
#[derive(Resource, Clone)]
pub struct SharedContent(Arc<RwLock<Arc<Content>>>);

impl SharedContent {
    pub fn new(content: Content) -> Self {
        Self(Arc::new(RwLock::new(content.into())))
    }

    pub fn content(&self) -> Arc<Content> {
        self.0.read().unwrap_or_else(PoisonError::into_inner).clone()
    }

    pub fn replace(&mut self, content: Content) {
        *self.0.write().unwrap_or_else(PoisonError::into_inner) = content.into();
    }
}

/// All that could be read from some files, whatever faults they have.
pub struct Survey {
    pub atlas: Atlas,
    pub catalogue: Catalogue,
    pub grounds: Grounds,
    pub faults: Faults,
    edition: Option<Edition>,
    translations: Translations,
}

impl Survey {
    /// Every message that a translation can have, as a file of messages.
    pub fn words(&self) -> String {
        let content = texts::as_fluent(self.atlas.clone(), self.catalogue.clone());
        format!("{ENGLISH_SOURCE}\n## The content\n{content}")
    }

    pub fn into_content(self) -> Result<Content, Faults> {
        let Self { atlas, catalogue, grounds, faults, edition, translations } = self;
        match edition.filter(|_| faults.errors() == 0) {
            Some(edition) => {
                Ok(Content { atlas, catalogue, grounds, warnings: faults, edition, translations })
            }
            None => Err(faults),
        }
    }
}

pub fn read(files: &Files) -> Result<Content, Faults> {
    survey(files).into_content()
}

/// It also warns of faults in the models that nothing uses.
pub fn survey(files: &Files) -> Survey {
    survey_with(Reader::new(files, Unused::Examine))
}

/// A JSON Schema for each kind of file.
#[cfg(not(target_family = "wasm"))]
pub fn schemas() -> Vec<FileSchema> {
    let files = schemas::specimens();
    let reader = Reader::new(&files, Unused::PassOver);
    schemas::describe(&files, &reader.findings.demands_of(|| _ = read_documents(&reader)))
}

fn read_documents(reader: &Reader) -> (Atlas, Catalogue, Grounds) {
    let mut catalogue = Catalogue {
        former: reader.successors.renames(),
        former_spaces: reader.successors.all(folders::Folder::SPACES),
        former_monsters: reader.successors.all(folders::Folder::MONSTERS),
        ..Catalogue::default()
    };
    let mut atlas = Atlas::default();

    let errors = reader.error_count();
    let grounds = Grounds::bare(places::read_landscapes(reader, &mut catalogue));
    // On a landscape that is not what its author meant, faults about the ground would be noise.
    let trusted = reader.error_count() == errors;

    let site = points::Site { reader, grounds, trusted };
    possessions::read(reader, &site, &mut catalogue);
    spaces::read_rules(reader, &mut catalogue);
    travel::read_fixtures(reader, &site, &mut atlas, &mut catalogue);

    let site = points::Site { grounds: site.grounds.furnished(&atlas, &catalogue), ..site };
    creatures::read(reader, &site, &mut catalogue);
    travel::read_routes(reader, &site, &mut atlas, &mut catalogue);
    spaces::check_exits(reader, &atlas, &catalogue);
    (atlas, catalogue, site.grounds)
}

fn survey_with(reader: Reader) -> Survey {
    let (mut atlas, mut catalogue, grounds) = read_documents(&reader);

    // In content that has errors, lints would mostly be echoes of them.
    if reader.error_count() == 0 {
        lints::warn(&reader, &grounds, &atlas, &catalogue);
    }

    let translations = languages::read(&reader, &mut atlas, &mut catalogue);
    atlas.icons = reader.icons();
    let edition = reader.edition();
    Survey { atlas, catalogue, grounds, faults: reader.finish(), edition, translations }
}

impl Source {
    /// Reads the content, and no file that it does not use.
    pub fn load(&self) -> Result<Content, Faults> {
        survey_with(Reader::new(&self.files()?, Unused::PassOver)).into_content()
    }
}
