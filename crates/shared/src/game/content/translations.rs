//! The content and the game in a player's language.

use std::sync::{Arc, LazyLock};

use super::{
    files::Source,
    folders::language_tag,
    texts::{self, TAGS, message_id},
};
use crate::{
    game::{
        catalogue::Catalogue,
        language::{self, Language, LanguageIdentifier, Translation, tr},
        seasons::OPEN,
        sheet,
        text::one_line,
    },
    id::title,
    teleport::{Atlas, Requirement},
};

/// They serve for the game's own words with any content, and never for that content's names.
pub(super) static BUILT_IN: LazyLock<Vec<Translation>> = LazyLock::new(|| {
    let files = Source::BuiltIn.files().unwrap_or_default();
    let translation = |(path, bytes): (&str, &[u8])| {
        let tag = language::parse_tag(language_tag(path)?).ok()?;
        Some(Translation::new(tag, String::from_utf8_lossy(bytes).into()))
    };
    files.iter().filter_map(translation).collect()
});

/// Those in a content's `languages/`.
#[derive(Clone, Default)]
pub struct Translations(pub(super) Vec<Translation>);

/// All that a client shows of some content.
pub struct Localised {
    /// It has learned what a server with this content sends in English.
    pub language: Arc<Language>,
    pub atlas: Atlas,
    pub catalogue: Catalogue,
}

/// Those in the same language: the very tag first, and then the one that names no region or script.
fn serving(all: &[Translation], wanted: &LanguageIdentifier) -> Vec<Translation> {
    let mut all: Vec<_> =
        all.iter().filter(|it| it.tag().language == wanted.language).cloned().collect();
    all.sort_by_key(|it| (it.tag() != wanted, !it.tag().matches(wanted, true, false)));
    all
}

impl Translations {
    /// Each language that a player can choose, with its name for itself.
    pub fn offered(&self) -> Vec<(LanguageIdentifier, String)> {
        let mut offered: Vec<(LanguageIdentifier, String)> = Vec::new();
        for it in [Translation::english()].into_iter().chain(&*BUILT_IN).chain(&self.0) {
            if offered.iter().all(|(tag, _)| tag != it.tag()) {
                offered.push((it.tag().clone(), one_line(&it.name())));
            }
        }
        offered
    }

    /// The game's own words.
    pub fn language(&self, wanted: &LanguageIdentifier) -> Language {
        Language::new(
            wanted.clone(),
            [serving(&self.0, wanted), serving(&BUILT_IN, wanted)].concat(),
        )
    }

    pub(super) fn localise(
        &self,
        wanted: &LanguageIdentifier,
        mut atlas: Atlas,
        mut catalogue: Catalogue,
    ) -> Localised {
        let (mut language, own) = (self.language(wanted), serving(&self.0, wanted));
        if own.is_empty() && language.tag() == Translation::english().tag() {
            return Localised { language: language.into(), atlas, catalogue };
        }
        let find = |id: &str, attribute: Option<&str>| {
            let text = own.iter().find_map(|it| it.find(id, attribute, None))?;
            Some(one_line(&text)).filter(|it| !it.is_empty())
        };
        texts::visit(&mut atlas, &mut catalogue, |id, attribute, text| {
            if !text.is_empty() {
                let own = find(id, attribute).unwrap_or_else(|| text.clone());
                language.learn(std::mem::replace(text, own.clone()), own);
            }
        });
        language.learn_the_servers_words();

        let mut lessons = Vec::new();
        let (places, names) = (atlas.destinations.clone(), catalogue.clone());
        let text_of = |it: &Requirement| {
            let key = it.key.as_str();
            Some(if it.kind == sheet::SKILLS {
                tr!("requirement-skill", skill = names.skills.get(key)?.name, level = it.amount)
            } else if it.kind == sheet::QUESTS {
                tr!("requirement-quest", quest = names.quests.get(key)?.name)
            } else if it.kind == OPEN {
                names.calendar.seasons.get(key)?.words()
            } else if it.kind == sheet::EQUIPPED {
                let tag = find(&message_id(TAGS, key), None).unwrap_or_else(|| title(key));
                tr!("requirement-equipped", tag)
            } else {
                tr!(
                    "requirement-discovered",
                    place = places.get(key).filter(|_| it.is_discovery())?.name
                )
            })
        };
        Arc::new(language.clone()).scope(|| {
            for requirement in requirements(&mut atlas, &mut catalogue) {
                let own = text_of(requirement);
                let own = own.unwrap_or_else(|| language::translated(&requirement.text));
                lessons.push((std::mem::replace(&mut requirement.text, own.clone()), own));
                requirement.hint = language::translated(&requirement.hint);
            }
        });
        for (english, own) in lessons {
            language.learn(english, own);
        }
        Localised { language: language.into(), atlas, catalogue }
    }
}

fn requirements<'a>(
    atlas: &'a mut Atlas,
    catalogue: &'a mut Catalogue,
) -> impl Iterator<Item = &'a mut Requirement> {
    let fares = atlas.networks.values_mut().filter_map(|it| Some(&mut it.fare.as_mut()?.currency));
    (atlas.destinations.values_mut().flat_map(|it| &mut it.requirements))
        .chain(catalogue.spaces.values_mut().flat_map(|it| &mut it.requirements))
        .chain(catalogue.quests.values_mut().flat_map(|it| &mut it.requirements))
        .chain(catalogue.spells.values_mut().map(|it| &mut it.level))
        .chain(fares)
}
