//! A sheet as records hold it.

use std::{
    fmt,
    ops::{Deref, DerefMut},
    sync::{Arc, OnceLock},
};

use farstep_shared::game::sheet::Sheet;
use serde::{Deserialize, Deserializer, Serialize, Serializer, ser::Error};
use serde_json::value::{RawValue, to_raw_value};

/// A walker is saved twice a second, and its sheet seldom changes. So copies share one sheet, which is turned
/// into text once.
#[derive(Clone, Default)]
pub struct SavedSheet(Arc<(Sheet, OnceLock<Box<RawValue>>)>);

impl SavedSheet {
    /// Whether the two are copies of one sheet. Two that are not may still be equal.
    pub fn is_shared_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }

    pub fn into_inner(self) -> Sheet {
        Arc::unwrap_or_clone(self.0).0
    }
}

impl Serialize for SavedSheet {
    fn serialize<S: Serializer>(&self, to: S) -> Result<S::Ok, S::Error> {
        let (sheet, json) = &*self.0;
        if json.get().is_none() {
            _ = json.set(to_raw_value(sheet).map_err(Error::custom)?);
        }
        json.get().serialize(to)
    }
}

impl<'a> Deserialize<'a> for SavedSheet {
    fn deserialize<D: Deserializer<'a>>(from: D) -> Result<Self, D::Error> {
        Sheet::deserialize(from).map(Self::from)
    }
}

impl From<Sheet> for SavedSheet {
    fn from(sheet: Sheet) -> Self {
        Self(Arc::new((sheet, OnceLock::new())))
    }
}

impl fmt::Debug for SavedSheet {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        Sheet::fmt(self, f)
    }
}

impl PartialEq for SavedSheet {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl Deref for SavedSheet {
    type Target = Sheet;

    fn deref(&self) -> &Sheet {
        &self.0.0
    }
}

impl DerefMut for SavedSheet {
    fn deref_mut(&mut self) -> &mut Sheet {
        let (sheet, json) = Arc::make_mut(&mut self.0);
        json.take();
        sheet
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_shows_in_its_own_text_and_in_no_copy() {
        let json = |sheet: &SavedSheet| serde_json::to_string(sheet).unwrap();
        let mut sheet = SavedSheet::default();
        let (before, copy) = (json(&sheet), sheet.clone());
        for count in 1..3 {
            sheet.give(&"law_rune".into(), 1);
            assert!(json(&sheet).contains(&format!(r#""law_rune":{count}"#)));
        }
        assert_eq!(json(&copy), before);
    }
}
