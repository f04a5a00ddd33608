//! One language's messages, with English behind them.

use std::collections::HashMap;

use fluent_bundle::FluentArgs;
use unic_langid::LanguageIdentifier;

use super::{outline::GAME_MESSAGES, translation::Translation};

/// Stands for the name in a message, to find the words on each side of it.
const GAP: &str = "\0";

/// The messages whose name a player has typed, so that it is no word of the content's.
const WITH_A_TYPED_NAME: [&str; 2] = ["server-no-mark", "server-no-such-world"];

#[derive(Clone)]
pub struct Language {
    /// What the player has asked for.
    pub wanted: LanguageIdentifier,
    /// The first that has a message is used. The last is English.
    translations: Vec<Translation>,
    /// For what a server sends in English.
    dictionary: HashMap<String, String>,
    /// For what a server sends with a name in it: the message's id, and the English before and after.
    frames: Vec<(&'static str, String, String)>,
}

impl Language {
    /// `translations` are in order of preference.
    pub fn new(
        wanted: LanguageIdentifier,
        translations: impl IntoIterator<Item = Translation>,
    ) -> Self {
        let translations = translations.into_iter().chain([Translation::english().clone()]);
        let (dictionary, frames) = Default::default();
        Self { wanted, translations: translations.collect(), dictionary, frames }
    }

    /// The tag of the translation that comes first, which is English if there is none for [`Self::wanted`].
    pub fn tag(&self) -> &LanguageIdentifier {
        self.translations[0].tag()
    }

    /// A message that no language has reads as its id.
    pub fn say(&self, id: &str, arguments: Option<&FluentArgs>) -> String {
        self.find(id, arguments).unwrap_or_else(|| id.into())
    }

    pub fn find(&self, id: &str, arguments: Option<&FluentArgs>) -> Option<String> {
        self.translations.iter().find_map(|it| it.find(id, None, arguments))
    }

    /// Teaches it a name or a sentence that a server may send in English. The first lesson stands.
    pub fn learn(&mut self, english: String, own: String) {
        self.dictionary.entry(english).or_insert(own);
    }

    /// Teaches it the game's whole sentences, and the messages that begin with `server-`.
    pub fn learn_the_servers_words(&mut self) {
        let gap = FluentArgs::from_iter([("name", GAP)]);
        for &id in GAME_MESSAGES.keys() {
            let Some(english) = Translation::english().find(id, None, Some(&gap)) else { continue };
            match (english.split_once(GAP), id.starts_with("server-")) {
                (Some((before, after)), true) => {
                    self.frames.push((id, before.into(), after.into()))
                }
                (None, is_sent) if is_sent || english.ends_with('.') => {
                    self.learn(english, self.say(id, None));
                }
                _ => (),
            }
        }
    }

    pub fn translate(&self, english: &str) -> String {
        let word = |text: &str| self.dictionary.get(text).cloned();
        // The plugin names a stack in this way.
        let stack = || {
            let (count, item) = english.split_once(" × ")?;
            Some(format!("{count} × {}", word(item)?))
        };
        let framed = |(id, before, after): &(&str, String, String)| {
            let name = english.strip_prefix(before)?.strip_suffix(after)?;
            let own = word(name).filter(|_| !WITH_A_TYPED_NAME.contains(id));
            self.find(id, Some(&FluentArgs::from_iter([("name", own.as_deref().unwrap_or(name))])))
        };
        (word(english).or_else(stack))
            .or_else(|| self.frames.iter().find_map(framed))
            .unwrap_or_else(|| english.into())
    }
}
