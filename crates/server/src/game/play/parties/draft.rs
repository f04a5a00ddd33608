//! The parties as they would be after some changes, and the rules of membership.

use std::{
    collections::BTreeMap,
    hash::{DefaultHasher, Hash, Hasher},
    mem::take,
};

use bevy::prelude::World;
use farstep_shared::game::{
    name::{NameKey, PlayerName},
    party::{MOST_MEMBERS, PartyError},
};
use farstep_shared::teleport::CopyId;

use super::{
    party::{Party, PartyId, PartyWrite},
    private_copy::{PrivateCopy, Share},
    replica::Parties,
};
use crate::game::play::admin_actions::AdminActions;

#[derive(Clone)]
pub struct Draft<'a> {
    saved: &'a Parties,
    edited: BTreeMap<PartyId, Party>,
    /// Sets new ids apart from those of other stores, which an import may bring together.
    salt: u64,
    /// An edit may be older than a rename.
    admin_actions: &'a AdminActions,
}

impl<'a> Draft<'a> {
    pub fn new(world: &'a World, salt: u64) -> Self {
        Self {
            saved: world.resource(),
            edited: BTreeMap::new(),
            salt,
            admin_actions: world.resource(),
        }
    }

    fn today(&self, name: &PlayerName) -> PlayerName {
        self.admin_actions.today(name).clone()
    }

    pub fn get(&self, id: PartyId) -> Option<&Party> {
        self.edited.get(&id).or(self.saved.get(id))
    }

    /// A character must be in one document at most, so change members with [`join`](Self::join) and [`remove`](Self::remove).
    pub fn get_mut(&mut self, id: PartyId) -> Option<&mut Party> {
        let party = self.get(id)?.clone();
        Some(self.edited.entry(id).or_insert(party))
    }

    /// The document that lists this character, even if it lists no other.
    pub fn id_of(&self, name: &NameKey) -> Option<PartyId> {
        let edited = self.edited.iter().find(|(_, party)| party.has(name)).map(|(&id, _)| id);
        edited.or(self.saved.id_of(name).filter(|id| !self.edited.contains_key(id)))
    }

    /// The party that this character is in with others.
    pub fn of(&self, name: &NameKey) -> Option<(PartyId, &Party)> {
        let id = self.id_of(name)?;
        Some((id, self.get(id).filter(|party| party.has_company())?))
    }

    /// The document that lists this character, or else a new one that lists it alone.
    pub fn own(&mut self, name: &PlayerName) -> (PartyId, &mut Party) {
        let name = &self.today(name);
        let id = self.id_of(&name.key()).unwrap_or_else(|| self.new_id(name));
        let party = self
            .get(id)
            .cloned()
            .unwrap_or_else(|| Party { members: vec![name.clone()], ..Party::default() });
        (id, self.edited.entry(id).or_insert(party))
    }

    /// Takes a character out of a party, with the shares that it is owed. One whom the others have just left is out
    /// already, and keeps the document for its copies.
    pub fn remove(&mut self, id: PartyId, name: &NameKey) {
        let party = self.get_mut(id).filter(|party| party.has_company());
        let shares = party.map(|party| party.remove(name));
        shares.into_iter().flatten().for_each(|share| self.owe(share));
    }

    pub fn owe(&mut self, share: Share) {
        let share = Share { member: self.today(&share.member), ..share };
        let owed = &mut self.own(&share.member).1.owed;
        if !owed.contains(&share) {
            owed.push(share);
        }
    }

    pub fn copies(&self) -> impl Iterator<Item = &PrivateCopy> {
        let untouched = self.saved.copies().filter(|(id, _)| !self.edited.contains_key(id));
        untouched.map(|(_, copy)| copy).chain(self.edited.values().flat_map(|party| &party.copies))
    }

    /// The document that has this copy.
    pub fn holder_of(&mut self, copy: CopyId) -> Option<&mut Party> {
        let has_it = |party: &Party| party.copies.iter().any(|it| it.id == copy);
        let edited = self.edited.iter().find(|(_, party)| has_it(party)).map(|(&id, _)| id);
        let id = edited.or(self.saved.copy(copy).map(|(id, _)| id))?;
        self.get_mut(id).filter(|party| has_it(party))
    }

    pub fn copy_mut(&mut self, copy: CopyId) -> Option<&mut PrivateCopy> {
        self.holder_of(copy)?.copies.iter_mut().find(|it| it.id == copy)
    }

    fn new_id(&self, founder: &PlayerName) -> PartyId {
        let mut hasher = DefaultHasher::new();
        (self.salt, self.saved.revision(), self.edited.len(), founder.key()).hash(&mut hasher);
        // A page's scripts hold whole numbers of up to 53 bits exactly.
        PartyId((hasher.finish() >> 11).cast_signed())
    }

    /// Whether `host` may invite `guest`, in words for the host.
    pub fn check_invitation(
        &self,
        host: &PlayerName,
        guest: &PlayerName,
    ) -> Result<(), PartyError> {
        match (self.of(&host.key()), self.of(&guest.key())) {
            (Some((own, _)), Some((other, _))) if own == other => {
                Err(PartyError::AlreadyAMember(guest.clone()))
            }
            (_, Some(_)) => Err(PartyError::InAnotherParty(guest.clone())),
            (Some((_, party)), _) if party.members.len() >= MOST_MEMBERS => Err(PartyError::Full),
            _ => Ok(()),
        }
    }

    /// Takes up an invitation, which `host` made while in the party `meant`, or in none. An error is in words for the guest.
    pub fn join(
        &mut self,
        host: &PlayerName,
        meant: Option<PartyId>,
        guest: &PlayerName,
    ) -> Result<(), PartyError> {
        let (host, guest) = (&self.today(host), &self.today(guest));
        let is_current = match (meant, self.of(&host.key())) {
            (_, Some((_, party))) if party.has(&guest.key()) => return Ok(()),
            (Some(meant), now) => now.is_some_and(|(id, _)| id == meant),
            // An earlier guest's Yes may have founded it.
            (None, now) => now.is_none_or(|(_, party)| party.is_led_by(&host.key())),
        };
        if !is_current {
            return Err(PartyError::Stale(host.clone()));
        }
        if self.of(&guest.key()).is_some() {
            return Err(PartyError::StillInAParty);
        }
        self.check_invitation(host, guest)?;
        let alone = self.id_of(&guest.key()).and_then(|id| self.get_mut(id)).map(take);
        let (alone, party) = (alone.unwrap_or_default(), self.own(host).1);
        party.members.push(guest.clone());
        party.owed.extend(alone.owed);
        // The guest's progress is given up only for the party's.
        for copy in alone.copies {
            if party.copies.iter().all(|own| own.space != copy.space) {
                party.copies.push(copy);
            }
        }
        Ok(())
    }

    /// The documents that differ from those that are saved.
    pub fn into_writes(self) -> Vec<PartyWrite> {
        let writes = self.edited.into_iter().map(|(id, party)| (id, party.kept()));
        writes.filter(|(id, party)| party.as_ref() != self.saved.get(*id)).collect()
    }
}
