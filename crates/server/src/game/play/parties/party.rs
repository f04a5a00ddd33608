//! A party as every store holds it.

use farstep_shared::game::name::{NameKey, PlayerName};
use serde::{Deserialize, Serialize};

use super::private_copy::{PrivateCopy, Share};

/// Names a party for as long as it lasts, in every world, backup and import.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct PartyId(pub i64);

/// Worlds of two versions read each other's, so a field may be added, with `#[serde(default)]`, and none may change.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Party {
    /// The leader is first, and the others follow in the order in which they joined.
    pub members: Vec<PlayerName>,
    /// A character who is in no party has a document to itself while it has a copy, or is owed a share.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub copies: Vec<PrivateCopy>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub owed: Vec<Share>,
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
        let is_bare = self.copies.is_empty() && self.owed.is_empty();
        (self.has_company() || !(self.members.is_empty() || is_bare)).then_some(self)
    }

    /// If the leader goes, the next member leads. Returns the shares that the character is owed.
    pub fn remove(&mut self, name: &NameKey) -> Vec<Share> {
        self.members.retain(|member| member.key() != *name);
        self.owed.extract_if(.., |share| share.member.key() == *name).collect()
    }

    pub(super) fn names_mut(&mut self) -> impl Iterator<Item = &mut PlayerName> {
        self.owed.iter_mut().map(|share| &mut share.member).chain(&mut self.members)
    }
}

/// Counts the writes to a store's parties.
#[derive(
    Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize,
)]
pub struct Revision(pub i64);

impl Revision {
    /// The row of a party that has ended is kept for at least this many writes.
    pub const REMEMBERED: i64 = 1000;

    /// If the write after this one is to prune, the latest revision whose ended parties it deletes.
    pub fn prunes_through(self) -> Option<Self> {
        (self.0 % Self::REMEMBERED == 0).then_some(Self(self.0 - Self::REMEMBERED))
    }

    /// Whether a reader that has seen this revision may have missed a row that was pruned by `latest`.
    pub fn is_forgotten_by(self, latest: Self) -> bool {
        latest.0 - self.0 > Self::REMEMBERED
    }
}

/// A party's new document; `None` ends it.
pub type PartyWrite = (PartyId, Option<Party>);

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct PartyRow {
    pub id: PartyId,
    /// That of the write which changed it last.
    pub revision: Revision,
    /// `None` once it has ended. The row stays for [`Revision::REMEMBERED`] writes, so that other worlds learn of that.
    pub party: Option<Party>,
}
