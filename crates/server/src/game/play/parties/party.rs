//! A party as every store holds it.

use farstep_shared::game::name::{NameKey, PlayerName};
use serde::{Deserialize, Serialize};

use super::private_copy::PrivateCopy;

/// Names a party for as long as it lasts, in every world, backup and import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartyId(pub i64);

/// Worlds of two versions read each other's, so a field may be added, with `#[serde(default)]`, and none may change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Party {
    /// The leader is first, and the others follow in the order in which they joined.
    pub members: Vec<PlayerName>,
    /// A character who is in no party has a document to itself while it has a copy.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<PrivateCopy>,
}

impl Party {
    pub fn leader(&self) -> Option<&PlayerName> {
        self.members.first()
    }

    pub fn has(&self, name: &NameKey) -> bool {
        self.members.iter().any(|member| member.key() == *name)
    }

    pub fn is_led_by(&self, name: &NameKey) -> bool {
        self.leader().is_some_and(|leader| leader.key() == *name)
    }

    /// Whether players are shown it as a party, which takes two.
    pub fn has_company(&self) -> bool {
        self.members.len() > 1
    }

    /// What is saved of it: `None` once it has nothing worth keeping.
    pub fn kept(self) -> Option<Self> {
        (self.has_company() || !(self.members.is_empty() || self.copies.is_empty())).then_some(self)
    }

    /// If the leader goes, the next member leads.
    pub fn remove(&mut self, name: &NameKey) {
        self.lists_of_names().for_each(|list| list.retain(|member| member.key() != *name));
    }

    pub(super) fn lists_of_names(&mut self) -> impl Iterator<Item = &mut Vec<PlayerName>> {
        let fallen = self.copies.iter_mut().flat_map(|copy| &mut copy.fallen);
        fallen.map(|fallen| &mut fallen.sharers).chain([&mut self.members])
    }
}

/// Counts the writes to a store's parties.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Revision(pub i64);

/// A party's new document; `None` ends it.
pub type PartyWrite = (PartyId, Option<Party>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyRow {
    pub id: PartyId,
    /// That of the write which changed it last.
    pub revision: Revision,
    /// `None` once it has ended. The row stays, so that other worlds learn of that.
    pub party: Option<Party>,
}
