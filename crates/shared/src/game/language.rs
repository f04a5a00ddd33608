//! The player's language. Every word that a player reads is a Fluent message, which [`tr!`] looks up.
//!
//! As with gettext, a process has one language, so that no function has to pass it along. A server speaks for many
//! players, so it works within [`Language::scope`], in English or in one player's language.

mod argument;
mod bundle;
mod outline;
mod translation;

use std::{
    cell::RefCell,
    sync::{Arc, LazyLock, PoisonError, RwLock},
};

pub use argument::Argument;
pub use bundle::Language;
pub use fluent_bundle::{FluentArgs, FluentValue};
pub use outline::{Definition, GAME_MESSAGES, Name, outline};
pub use translation::{ENGLISH_SOURCE, Translation};
pub use unic_langid::LanguageIdentifier;

use crate::teleport::Countdown;

static ENGLISH: LazyLock<Arc<Language>> =
    LazyLock::new(|| Arc::new(Language::new(Translation::english().tag().clone(), [])));
static CHOSEN: RwLock<Option<Arc<Language>>> = RwLock::new(None);

thread_local! {
    static SCOPED: RefCell<Option<Arc<Language>>> = const { RefCell::new(None) };
}

/// The message with this id, in the [`current`](crate::game::language::current) language. An argument is
/// `name = value`, or a variable's name alone.
#[doc(hidden)]
#[macro_export]
macro_rules! __tr {
    (@value $name:ident) => { $name };
    (@value $name:ident $value:expr) => { $value };
    ($id:expr $(,)?) => {
        $crate::game::language::current().say($id, None)
    };
    ($id:expr, $($name:ident $(= $value:expr)?),+ $(,)?) => {{
        let mut arguments = $crate::game::language::FluentArgs::new();
        $(arguments.set(stringify!($name), $crate::game::language::Argument::value(&$crate::game::language::tr!(@value $name $($value)?)));)+
        $crate::game::language::current().say($id, Some(&arguments))
    }};
}
#[doc(inline)]
pub use __tr as tr;

pub fn english() -> Arc<Language> {
    ENGLISH.clone()
}

pub fn current() -> Arc<Language> {
    let chosen = || CHOSEN.read().unwrap_or_else(PoisonError::into_inner).clone();
    SCOPED.with_borrow(Clone::clone).or_else(chosen).unwrap_or_else(english)
}

/// Sets the language of the whole process or, within a [`Language::scope`], of the rest of that scope.
pub fn choose(language: Arc<Language>) {
    SCOPED.with_borrow_mut(|scoped| match scoped {
        Some(scoped) => *scoped = language,
        None => *CHOSEN.write().unwrap_or_else(PoisonError::into_inner) = Some(language),
    });
}

#[derive(Debug, thiserror::Error)]
#[error("`{}` is not a language's tag, such as de or pt-BR", .0.escape_debug())]
pub struct BadTag(String);

/// Every language in use has two or three letters, so a name such as `german` is refused.
pub fn parse_tag(text: &str) -> Result<LanguageIdentifier, BadTag> {
    let tag = text.parse::<LanguageIdentifier>().ok();
    tag.filter(|it| !it.language.is_empty() && it.language.as_str().len() <= 3)
        .ok_or_else(|| BadTag(text.into()))
}

/// The tag that the player has asked for, which a server's content may have even if the game does not.
pub fn wanted_tag() -> String {
    current().wanted.to_string()
}

/// A name or a sentence that a server has sent in English, in the current language. What is unknown stays as it is.
pub fn translated(english: &str) -> String {
    current().translate(english)
}

impl Language {
    /// Does `work` with this as the current language, on this thread alone.
    pub fn scope<T>(self: Arc<Self>, work: impl FnOnce() -> T) -> T {
        let outer = SCOPED.replace(Some(self));
        let result = work();
        SCOPED.set(outer);
        result
    }
}

impl Argument for Countdown {
    fn value(&self) -> FluentValue<'static> {
        self.in_words().into()
    }
}

/// For what the plugin can only display in English.
pub trait InWords {
    fn in_words(&self) -> String;
}

impl InWords for Countdown {
    fn in_words(&self) -> String {
        let all = self.0.as_nanos().div_ceil(1_000_000_000) as u64;
        match (all / 60, all % 60) {
            (0, seconds) => tr!("countdown-seconds", seconds),
            (minutes, 0) => tr!("countdown-minutes", minutes),
            (minutes, seconds) => tr!("countdown", minutes, seconds),
        }
    }
}
