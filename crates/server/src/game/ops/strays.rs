//! Saved things that the content no longer knows. They stay in their saves, in case it comes to again.

use std::{collections::BTreeMap, fmt};

use bevy::prelude::*;
use farstep_shared::game::{
    content::Content,
    inheritance::{SavedThing, unknown_things},
};
use serde_json::{Value, json};

use crate::game::store::{Census, DamagedRow, StoreError};

/// How many characters have each.
#[derive(Default)]
pub struct Strays(BTreeMap<SavedThing, usize>);

impl Strays {
    /// It logs each character that cannot be read.
    pub fn find(census: Census, content: &Content) -> Result<Self, StoreError> {
        let mut strays = Self::default();
        let damaged = census.visit(|record, _| {
            for thing in
                unknown_things(record.sheet.into_inner(), &content.catalogue, &content.atlas)
            {
                *strays.0.entry(thing).or_default() += 1;
            }
        })?;
        damaged.iter().for_each(DamagedRow::log);
        Ok(strays)
    }

    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn log(&self) {
        for (thing, characters) in &self.0 {
            warn!(
                thing = thing.to_string(),
                characters, "saved, but unknown to the content; it is kept"
            );
        }
    }

    pub fn fields(&self) -> Value {
        let row = |(thing, characters): (_, &usize)| {
            let mut row = json!(thing);
            row["characters"] = json!(characters);
            row
        };
        self.0.iter().map(row).collect()
    }
}

impl fmt::Display for Strays {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        writeln!(f, "Saves name things that the content does not know:")?;
        for (thing, count) in &self.0 {
            writeln!(
                f,
                "  {thing}, in {count} {}",
                if *count == 1 { "character" } else { "characters" }
            )?;
        }
        write!(f, "They are kept. If one has a new id, add `formerly = [\"old_id\"]` to its file.")
    }
}
