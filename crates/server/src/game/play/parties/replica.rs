//! This world's copy of the store's parties.

use std::collections::{BTreeMap, BTreeSet};

use bevy::prelude::*;
use farstep_shared::{
    game::name::{NameKey, PlayerName},
    teleport::CopyId,
};

use super::{
    party::{Party, PartyId, PartyRow, Revision},
    private_copy::PrivateCopy,
};
use crate::game::play::admin_actions::{AdminAction, AdminActions};

/// In a realm it may be half a second behind another world's write.
#[derive(Resource, Default)]
pub struct Parties {
    revision: Revision,
    documents: BTreeMap<PartyId, Party>,
    by_member: BTreeMap<NameKey, PartyId>,
    by_copy: BTreeMap<CopyId, PartyId>,
}

impl Parties {
    pub fn revision(&self) -> Revision {
        self.revision
    }

    pub fn get(&self, id: PartyId) -> Option<&Party> {
        self.documents.get(&id)
    }

    /// The document that lists this character, even if it lists no other.
    pub fn id_of(&self, name: &NameKey) -> Option<PartyId> {
        self.by_member.get(name).copied()
    }

    /// The document that [`id_of`](Self::id_of) names.
    pub fn document_of(&self, name: &NameKey) -> Option<&Party> {
        self.get(self.id_of(name)?)
    }

    /// The party that this character is in with others.
    pub fn of(&self, name: &NameKey) -> Option<(PartyId, &Party)> {
        let id = self.id_of(name)?;
        Some((id, self.get(id).filter(|party| party.has_company())?))
    }

    pub fn are_together(&self, one: &NameKey, other: &NameKey) -> bool {
        self.id_of(one).is_some_and(|id| self.id_of(other) == Some(id))
    }

    /// A private copy, and the document that has it.
    pub fn copy(&self, copy: CopyId) -> Option<(PartyId, &PrivateCopy)> {
        let id = *self.by_copy.get(&copy)?;
        Some((id, self.get(id)?.copies.iter().find(|it| it.id == copy)?))
    }

    pub fn copies(&self) -> impl Iterator<Item = (PartyId, &PrivateCopy)> {
        self.by_copy.keys().filter_map(|&copy| self.copy(copy))
    }

    /// Returns the document that it replaces.
    fn put(&mut self, id: PartyId, party: Option<Party>) -> Option<Party> {
        let before = self.documents.remove(&id);
        for name in before.iter().flat_map(|it| &it.members).map(PlayerName::key) {
            // The party that a member has gone to may have been put first.
            if self.id_of(&name) == Some(id) {
                self.by_member.remove(&name);
            }
        }
        for copy in before.iter().flat_map(|it| &it.copies) {
            if self.by_copy.get(&copy.id) == Some(&id) {
                self.by_copy.remove(&copy.id);
            }
        }
        if let Some(party) = party {
            self.by_copy.extend(party.copies.iter().map(|copy| (copy.id, id)));
            self.by_member.extend(party.members.iter().map(|name| (name.key(), id)));
            self.documents.insert(id, party);
        }
        before
    }
}

/// A party's document has changed, here or in another world. One that is new, or has ended, is empty on that side.
#[derive(Event, Clone, Debug)]
pub struct PartyChanged {
    pub id: PartyId,
    pub before: Party,
    pub after: Party,
}

/// Takes in what the store has written. The events come once all of it is in.
pub fn install(world: &mut World, rows: Vec<PartyRow>) {
    let mut changes = Vec::new();
    for PartyRow { id, revision, mut party } in rows {
        if let Some(party) = &mut party {
            rename_members(party, world.resource());
        }
        let mut parties = world.resource_mut::<Parties>();
        parties.revision = parties.revision.max(revision);
        let before = parties.put(id, party.clone()).unwrap_or_default();
        changes.push(PartyChanged { id, before, after: party.unwrap_or_default() });
    }
    changes.retain(|change| change.before != change.after);
    // A member is told of the party that they have left before the one that they have joined.
    changes.sort_by_key(|change| change.after.members.len() > change.before.members.len());
    changes.into_iter().for_each(|change| world.trigger(change));
    world.flush();
}

/// [`install`] for every row that the store has: a party that is not among them has ended.
pub fn install_all(world: &mut World, mut rows: Vec<PartyRow>) {
    let (parties, stored) = (world.resource::<Parties>(), rows.iter().map(|row| row.id));
    let stored: BTreeSet<_> = stored.collect();
    let ended = parties.documents.keys().filter(|id| !stored.contains(id));
    rows.extend(ended.map(|&id| PartyRow { id, revision: parties.revision, party: None }));
    install(world, rows);
}

/// A document keeps a former name until it is next written, which is safe since no other character can take that name.
fn rename_members(party: &mut Party, admin_actions: &AdminActions) {
    for member in party.names_mut() {
        if let Some(today) = admin_actions.successor(&member.key()) {
            member.clone_from(today);
        }
    }
}

pub(super) fn follow_renames(
    action: On<AdminAction>,
    mut parties: ResMut<Parties>,
    admin_actions: Res<AdminActions>,
) {
    if let AdminAction::Rename { old, .. } = &*action
        && let Some(id) = parties.id_of(&old.key())
        && let Some(mut party) = parties.get(id).cloned()
    {
        rename_members(&mut party, &admin_actions);
        parties.put(id, Some(party));
    }
}
