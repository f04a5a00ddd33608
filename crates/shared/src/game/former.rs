//! Ids that content has given up for others.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

/// Today's id for each former one, of one kind of thing.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct FormerIds<Id: Ord>(BTreeMap<Id, Id>);

impl<Id: Ord> FormerIds<Id> {
    pub fn successor(&self, id: &Id) -> Option<&Id> {
        self.0.get(id)
    }

    /// Each former id, with its successor.
    pub fn iter(&self) -> impl Iterator<Item = (&Id, &Id)> {
        self.0.iter()
    }

    /// Its successor, or else itself.
    pub fn today(&self, id: Id) -> Id
    where
        Id: Clone,
    {
        self.successor(&id).cloned().unwrap_or(id)
    }
}

impl<Id: Ord> Default for FormerIds<Id> {
    fn default() -> Self {
        Self(BTreeMap::new())
    }
}

impl<Id: Ord> FromIterator<(Id, Id)> for FormerIds<Id> {
    fn from_iter<T: IntoIterator<Item = (Id, Id)>>(pairs: T) -> Self {
        Self(pairs.into_iter().collect())
    }
}
