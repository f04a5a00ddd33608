//! A store's parties, for one that keeps them in memory or in one text.

use serde::{Deserialize, Serialize};

use super::{
    export::{Exported, Visitor},
    record::StoreError,
};
use crate::game::play::parties::{PartyRow, PartyWrite, Revision};

#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct PartyTable(Vec<PartyRow>);

impl PartyTable {
    pub fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    pub fn revision(&self) -> Revision {
        self.0.iter().map(|row| row.revision).max().unwrap_or_default()
    }

    /// As [`Archive::parties`](super::Archive::parties).
    pub fn since(&self, after: Revision) -> Vec<PartyRow> {
        self.0.iter().filter(|row| row.revision > after).cloned().collect()
    }

    /// As [`Archive::write_parties`](super::Archive::write_parties).
    pub fn write(&mut self, seen: Revision, writes: &[PartyWrite]) -> bool {
        if self.revision() != seen {
            return false;
        }
        if let Some(old) = seen.prunes_through() {
            self.0.retain(|row| row.party.is_some() || row.revision > old);
        }
        for (id, party) in writes.iter().cloned() {
            self.0.retain(|row| row.id != id);
            self.0.push(PartyRow { id, revision: Revision(seen.0 + 1), party });
        }
        true
    }

    pub fn export(&self, visit: Visitor) -> Result<(), StoreError> {
        self.0.iter().cloned().filter_map(Exported::of_party).try_for_each(visit)
    }
}
