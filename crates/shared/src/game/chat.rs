//! What players say to each other.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;

use super::{
    name::PlayerName,
    text::{one_line, visible_line},
};
use crate::game::language::{Argument, FluentValue, tr};

/// In characters.
pub const LONGEST_SPEECH: usize = 240;

/// One line, with nothing in it that could reorder or break the text around it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct Speech(String);

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq, Serialize, Deserialize)]
pub enum BadSpeech {
    #[error("{}", tr!("typed-empty-line"))]
    Empty,
    #[error("{}", tr!("typed-long-line", most = LONGEST_SPEECH, length = _0))]
    TooLong(usize),
}

impl Speech {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn checked(line: String) -> Result<Self, BadSpeech> {
        match line.chars().count() {
            0 => Err(BadSpeech::Empty),
            1..=LONGEST_SPEECH => Ok(Self(line)),
            length => Err(BadSpeech::TooLong(length)),
        }
    }
}

/// For what is typed.
impl FromStr for Speech {
    type Err = BadSpeech;

    fn from_str(text: &str) -> Result<Self, BadSpeech> {
        Self::checked(visible_line(text))
    }
}

/// For what a server has stored or sent, which may be older than the rule against invisible text.
impl TryFrom<String> for Speech {
    type Error = BadSpeech;

    fn try_from(text: String) -> Result<Self, BadSpeech> {
        Self::checked(one_line(&text))
    }
}

impl fmt::Display for Speech {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

/// Who is heard, and how. The server fills it in, so no line can lie about it.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Voice {
    Say(PlayerName),
    Whisper(PlayerName),
    /// The listener's own whisper, to this player.
    WhisperTo(PlayerName),
    Announcement,
    /// A member of the listener's party, who may be the listener.
    Party(PlayerName),
    /// A moderator or, with no name, the operator, to the listener alone.
    Tell(Option<PlayerName>),
}

impl Argument for Speech {
    fn value(&self) -> FluentValue<'static> {
        self.to_string().into()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn controls_and_direction_overrides_are_dropped_and_every_script_stays() {
        let said = |text: &str| text.parse::<Speech>().map(|speech| speech.to_string());
        assert_eq!(
            said(" hi\r\nBob:\u{2028}\u{202e}no\u{2066}\u{1b}[2J\0 ").unwrap(),
            "hi Bob: no[2J"
        );
        for line in ["旅人、こんにちは", "می\u{200c}خواهم", "👩\u{200d}🚀", "'); DROP TABLE x; --"]
        {
            assert_eq!(said(line).unwrap(), line);
        }
        assert_eq!(said("\u{202e} \t"), Err(BadSpeech::Empty));
        assert!(said(&"旅".repeat(240)).is_ok());
        assert_eq!(said(&"a".repeat(241)), Err(BadSpeech::TooLong(241)));
    }
}
