//! The spots that a character has named, to recall to.

use std::{fmt, str::FromStr};

use bevy::prelude::*;
use serde::{Deserialize, Serialize};
use thiserror::Error;
use unicode_normalization::UnicodeNormalization;

use super::{
    name::fold,
    text::{one_line, visible_line},
};
use crate::{
    game::language::{Argument, FluentValue, tr},
    teleport::Location,
};

/// Unless the server's settings say otherwise.
pub const MOST_MARKS: usize = 3;
/// In characters.
pub const LONGEST_MARK_NAME: usize = 20;

/// How many marks a character may set. It keeps those that it has when this is lowered.
#[derive(Resource, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct MarkLimit(pub u32);

impl Default for MarkLimit {
    fn default() -> Self {
        Self(MOST_MARKS as u32)
    }
}

/// As its player spells it. Case does not tell two apart.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "String")]
pub struct MarkName(String);

#[derive(Clone, Copy, Debug, Error, PartialEq, Eq)]
#[error("{}", tr!("typed-bad-mark-name", most = LONGEST_MARK_NAME))]
pub struct BadMarkName;

impl MarkName {
    pub fn as_str(&self) -> &str {
        &self.0
    }

    fn checked(line: &str) -> Result<Self, BadMarkName> {
        let name: String = line.nfc().collect();
        let fits = (1..=LONGEST_MARK_NAME).contains(&name.chars().count());
        fits.then_some(Self(name)).ok_or(BadMarkName)
    }
}

/// For a new mark.
impl FromStr for MarkName {
    type Err = BadMarkName;

    fn from_str(text: &str) -> Result<Self, BadMarkName> {
        Self::checked(&visible_line(text))
    }
}

/// For a mark that may exist already, and be older than the rule against invisible text.
impl TryFrom<String> for MarkName {
    type Error = BadMarkName;

    fn try_from(text: String) -> Result<Self, BadMarkName> {
        Self::checked(&one_line(&text))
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
    pub spot: Location,
}

/// Oldest first.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Marks(Vec<MarkedSpot>);

impl Marks {
    pub fn iter(&self) -> impl ExactSizeIterator<Item = &MarkedSpot> {
        self.0.iter()
    }

    pub fn get(&self, name: &str) -> Option<&MarkedSpot> {
        self.position(name).map(|index| &self.0[index])
    }

    /// Adds a mark, or moves the one of this name and returns where that was.
    pub fn set(&mut self, name: MarkName, spot: Location) -> Option<Location> {
        let Some(index) = self.position(name.as_str()) else {
            self.0.push(MarkedSpot { name, spot });
            return None;
        };
        Some(std::mem::replace(&mut self.0[index], MarkedSpot { name, spot }).spot)
    }

    pub fn spots_mut(&mut self) -> impl Iterator<Item = &mut Location> {
        self.0.iter_mut().map(|mark| &mut mark.spot)
    }

    pub fn remove(&mut self, name: &MarkName) -> Option<MarkedSpot> {
        self.position(name.as_str()).map(|index| self.0.remove(index))
    }

    /// The mark that is spelt so, or else one that looks the same.
    fn position(&self, name: &str) -> Option<usize> {
        let forms: [fn(&str) -> String; 2] = [fold, |text| fold(&visible_line(text))];
        forms.into_iter().find_map(|form| {
            let wanted = form(name);
            self.0.iter().position(|mark| form(mark.name.as_str()) == wanted)
        })
    }
}

impl Argument for MarkName {
    fn value(&self) -> FluentValue<'static> {
        self.to_string().into()
    }
}
