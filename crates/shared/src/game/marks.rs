//! The spots that a character has named, to recall to.

use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};
use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use super::{name::fold, text::one_line};
use crate::teleport::Arrival;

pub const MOST_MARKS: usize = 3;
/// In characters.
pub const LONGEST_MARK_NAME: usize = 20;

/// As its player spells it. Case does not tell two apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct MarkName(String);

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("A mark's name is 1 to {LONGEST_MARK_NAME} characters.")]
pub struct BadMarkName;

impl MarkName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn matches(&self, other: &str) -> bool {
        fold(&self.0) == fold(other)
    }
}

impl FromStr for MarkName {
    type Err = BadMarkName;

    fn from_str(text: &str) -> Result<Self, BadMarkName> {
        let name: String = one_line(text).nfc().collect();
        let fits = (1..=LONGEST_MARK_NAME).contains(&name.chars().count());
        fits.then_some(Self(name)).ok_or(BadMarkName)
    }
}

impl TryFrom<String> for MarkName {
    type Error = BadMarkName;

    fn try_from(text: String) -> Result<Self, BadMarkName> {
        text.parse()
    }
}

impl fmt::Display for MarkName {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.pad(&self.0)
    }
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct MarkedSpot {
    pub name: MarkName,
    pub spot: Arrival,
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(Vec<MarkedSpot>);

impl Marks {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &MarkedSpot> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&MarkedSpot> {
        self.0.iter().find(|mark| mark.name.matches(name))
    }

    pub fn is_full(&self) -> bool {
        self.0.len() >= MOST_MARKS
    }

    /// Moves the mark of this name, or adds one. False if there is no room for another.
    pub fn set(&mut self, name: MarkName, spot: Arrival) -> bool {
        match self.0.iter().position(|mark| mark.name.matches(name.as_str())) {
            Some(index) => self.0[index] = MarkedSpot { name, spot },
            None if self.is_full() => return false,
            None => self.0.push(MarkedSpot { name, spot }),
        }
        true
    }

    pub fn remove(&mut self, name: &MarkName) -> Option<MarkedSpot> {
        self.0.extract_if(.., |mark| mark.name.matches(name.as_str())).next()
    }
}
