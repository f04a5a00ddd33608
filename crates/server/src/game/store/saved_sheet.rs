//! A sheet as records hold it.

use std::{
    ops::{Deref, DerefMut},
    sync::{Arc, OnceLock},
};

use farstep_shared::game::sheet::Sheet;

/// A walker is saved twice a second, and its sheet seldom changes. So copies share one sheet, which is turned
/// into text once.
#[derive(Clone, Debug, Default)]
pub struct SavedSheet(Arc<(Sheet, OnceLock<String>)>);

impl SavedSheet {
    pub fn json(&self) -> serde_json::Result<&str> {
        let (sheet, json) = &*self.0;
        match json.get() {
            Some(json) => Ok(json),
            None => serde_json::to_string(sheet).map(|text| json.get_or_init(|| text).as_str()),
        }
    }

    pub fn into_inner(self) -> Sheet {
        Arc::unwrap_or_clone(self.0).0
    }
}

impl From<Sheet> for SavedSheet {
    fn from(sheet: Sheet) -> Self {
        Self(Arc::new((sheet, OnceLock::new())))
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
        let mut sheet = SavedSheet::default();
        let (before, copy) = (sheet.json().unwrap().to_owned(), sheet.clone());
        for count in 1..3 {
            sheet.give(&"law_rune".into(), 1);
            assert!(sheet.json().unwrap().contains(&format!(r#""law_rune":{count}"#)));
        }
        assert_eq!(copy.json().unwrap(), before);
    }
}
