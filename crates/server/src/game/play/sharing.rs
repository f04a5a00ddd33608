//! Who has a share in a player's fight.

use bevy::{ecs::system::SystemParam, prelude::*};
use farstep_shared::game::{
    character::Health, name::PlayerName, party::SHARING_RANGE, skills::Experience,
};
use farstep_shared::teleport::Space;

use super::{
    account::Account,
    parties::{Parties, Party},
    roster::Roster,
    training::Train,
};
use crate::teleport::Owner;

/// On a monster: the player whose blow it took last.
#[derive(Component)]
pub struct StruckBy(pub Entity);

#[derive(SystemParam)]
pub struct Sharers<'w, 's> {
    parties: Res<'w, Parties>,
    roster: Res<'w, Roster>,
    accounts: Query<'w, 's, &'static Account>,
    monsters: Query<'w, 's, (&'static Space, &'static Transform, &'static StruckBy)>,
    players: Query<'w, 's, (&'static Space, &'static Transform, &'static Health), With<Owner>>,
}

impl Sharers<'_, '_> {
    /// The player who struck this monster last, and then the living members of that player's party who are near it.
    pub fn of(&self, monster: Entity) -> Vec<Entity> {
        let Ok((.., &StruckBy(striker))) = self.monsters.get(monster) else { return Vec::new() };
        let Ok(account) = self.accounts.get(striker) else { return Vec::new() };
        let party = self.parties.of(&account.name.key());
        let others = party.into_iter().flat_map(|(_, party)| self.near(monster, party));
        [striker].into_iter().chain(others.filter(|&it| it != striker)).collect()
    }

    /// The members of a party who are in this space, dead or alive.
    pub fn within(&self, space: &Space, party: &Party) -> Vec<PlayerName> {
        let is_within = |name: &&PlayerName| {
            let member = self.roster.get(name).and_then(|it| self.players.get(it).ok());
            member.is_some_and(|(own, ..)| own == space)
        };
        party.members.iter().filter(is_within).cloned().collect()
    }

    /// The living members of a party who are near this monster.
    fn near(&self, monster: Entity, party: &Party) -> impl Iterator<Item = Entity> {
        party.members.iter().filter_map(move |name| {
            let (member, (space, there, _)) =
                (self.roster.get(name)?, self.monsters.get(monster).ok()?);
            let (own, at, health) = self.players.get(member).ok()?;
            let is_near =
                own == space && at.translation.distance(there.translation) <= SHARING_RANGE;
            (is_near && !health.is_dead()).then_some(member)
        })
    }
}

/// The experience of the blow that this monster has just been dealt.
#[derive(EntityEvent)]
pub struct Earned {
    pub entity: Entity,
    pub experience: Experience,
}

/// The shares are equal, and the striker gets what is left over.
pub(super) fn share_experience(earned: On<Earned>, mut commands: Commands, sharers: Sharers) {
    let sharers = sharers.of(earned.entity);
    let (whole, count) = (earned.experience.0, sharers.len() as u32);
    for (place, entity) in sharers.into_iter().enumerate() {
        let rest = if place == 0 { whole % count } else { 0 };
        commands.trigger(Train { entity, experience: Experience(whole / count + rest) });
    }
}
