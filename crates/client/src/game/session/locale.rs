//! Which language the player reads.

use bevy::prelude::*;
use farstep_shared::game::{
    content::Translations,
    language::{self, Language, LanguageIdentifier, parse_tag},
};

use super::wording::wording;

/// It changes whenever the words may have.
#[derive(Resource)]
pub struct Locale {
    /// The one of those on offer that serves the player.
    pub tag: LanguageIdentifier,
    /// Each with its name for itself.
    pub offered: Vec<(LanguageIdentifier, String)>,
}

/// Changes the language at once.
#[derive(Event)]
pub struct ChooseLanguage(pub LanguageIdentifier);

/// Sets the language before there is any content to go by. With no tag it is the system's.
pub fn start_in(tag: Option<LanguageIdentifier>) {
    let tag = tag.or_else(|| parse_tag(&sys_locale::get_locale()?).ok());
    let tag = tag.unwrap_or_else(|| language::english().wanted.clone());
    language::choose(Translations::default().language(&tag).into());
}

pub(super) fn speak(world: &mut World, language: std::sync::Arc<Language>, all: &Translations) {
    world.insert_resource(Locale { tag: language.tag().clone(), offered: all.offered() });
    world.insert_resource(wording());
    language::choose(language);
}
