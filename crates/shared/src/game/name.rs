use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;
use unicode_normalization::{UnicodeNormalization, char::is_combining_mark};

use super::text::visible_line;
use crate::game::language::{Argument, FluentValue, tr};

/// A character's name as its player spells it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct PlayerName(String);

/// A name with case and compatibility forms folded away. One character has each.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct NameKey(String);

/// Words for a player whose key does not open the character of this name.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}", tr!("typed-name-taken", name = _0))]
pub struct NameTaken(pub PlayerName);

/// What a name looks like, whichever letters it is spelt with.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Likeness(String);

#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[error("{}", tr!("typed-bad-name"))]
pub struct BadName;

impl PlayerName {
    /// For a player who has not chosen one.
    pub fn wanderer() -> Self {
        Self("Wanderer".into())
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }

    pub fn key(&self) -> NameKey {
        NameKey(fold(&self.0))
    }

    /// Two names that share one of these could pass for each other. A letter's look-alikes depend on
    /// its case, so there is one for the name as spelt and one for its lower case.
    pub fn likenesses(&self) -> [Likeness; 2] {
        let skeleton = |text: &str| unicode_security::skeleton(text).collect::<String>();
        [skeleton(&self.0), self.0.clone()].map(|text| Likeness(skeleton(&fold(&text))))
    }

    /// Whether a command line would take it for a flag.
    pub fn looks_like_a_flag(&self) -> bool {
        self.0.starts_with('-')
    }

    /// Whether it piles more accents on one letter than any script does.
    pub fn has_piled_accents(&self) -> bool {
        visible_line(&self.0) != self.0
    }
}

pub(super) fn fold(text: &str) -> String {
    // Each save folds its name, and most names are plain.
    if text.is_ascii() {
        return text.to_ascii_lowercase();
    }
    caseless::default_case_fold_str(&text.nfkd().collect::<String>()).nfkc().collect()
}

impl Likeness {
    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl NameKey {
    /// Whatever the case of either.
    pub fn starts_with(&self, prefix: &str) -> bool {
        self.0.starts_with(&fold(prefix))
    }

    pub fn as_str(&self) -> &str {
        &self.0
    }
}

impl FromStr for PlayerName {
    type Err = BadName;

    fn from_str(text: &str) -> Result<Self, BadName> {
        String::from(text).try_into()
    }
}

/// Letters and marks that draw nothing, with which one name could pass for another.
fn is_invisible(c: char) -> bool {
    matches!(c,
        '\u{34f}' | '\u{115f}' | '\u{1160}' | '\u{17b4}' | '\u{17b5}' | '\u{180b}'..='\u{180f}'
        | '\u{3164}' | '\u{fe00}'..='\u{fe0f}' | '\u{ffa0}' | '\u{e0100}'..='\u{e01ef}')
}

impl TryFrom<String> for PlayerName {
    type Error = BadName;

    fn try_from(text: String) -> Result<Self, BadName> {
        // Every name in a snapshot comes through here, and most are plain.
        let name = if text.is_ascii() { text } else { text.nfc().collect() };
        // Many scripts spell with marks, but a mark must have a letter to sit on.
        let allowed = |(index, c): (usize, char)| match c {
            _ if c.is_ascii() => c.is_ascii_alphanumeric() || c == '_' || c == '-',
            _ if is_invisible(c) => false,
            _ if is_combining_mark(c) => index > 0,
            _ => c.is_alphanumeric(),
        };
        let fits = (2..=20).contains(&name.chars().count());
        (fits && name.chars().enumerate().all(allowed)).then_some(Self(name)).ok_or(BadName)
    }
}

impl fmt::Display for PlayerName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

impl Argument for PlayerName {
    fn value(&self) -> FluentValue<'static> {
        self.to_string().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn key(name: &str) -> NameKey {
        name.parse::<PlayerName>().unwrap().key()
    }

    #[test]
    fn spellings_of_one_name_share_a_key() {
        for (one, other) in
            [("Ada", "aDA"), ("Zoë", "Zoe\u{308}"), ("Straße", "STRASSE"), ("ＡＤＡ", "ada")]
        {
            assert_eq!(key(one), key(other));
        }
        assert_ne!(key("Zoë"), key("Zoe"));
    }

    #[test]
    fn look_alikes_share_a_likeness_and_others_do_not() {
        let alike = |one: &str, other: &str| {
            let [one, other] = [one, other].map(|name| name.parse::<PlayerName>().unwrap());
            one.likenesses().iter().any(|likeness| other.likenesses().contains(likeness))
        };
        for (one, other) in [
            ("Ada", "\u{410}da"),
            ("bob", "\u{412}ob"),
            ("Ian", "\u{456}an"),
            ("Alice", "AIice"),
            ("Bob", "B0b"),
        ] {
            assert!(alike(one, other), "{one} and {other}");
        }
        for (one, other) in [("Ada", "Ida"), ("Zoë", "Zoe"), ("Ali", "All"), ("旅人", "商人")]
        {
            assert!(!alike(one, other), "{one} and {other}");
        }
    }

    #[test]
    fn any_script_will_do() {
        for name in ["旅人", "Ярослав", "हिन्दी", "a_b-9"] {
            assert_eq!(name.parse::<PlayerName>().unwrap().as_str(), name);
        }
    }

    #[test]
    fn nothing_else_will() {
        for name in ["", "a", "a b", "a\nb", "a'--", "\u{301}ab", "ada\u{3164}", &"x".repeat(21)] {
            assert_eq!(name.parse::<PlayerName>(), Err(BadName), "{name:?}");
        }
    }
}
