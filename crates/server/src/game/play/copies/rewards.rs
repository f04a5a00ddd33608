//! The monsters that fall once in a copy, and their drops.
//!
//! A fall is saved first, with the names of those who share it. Each of them then takes a roll, and notes that in the
//! same save as the items. So a crash loses the fall whole, or leaves each share to be taken once.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, name::PlayerName, protocol::Notice, sheet::Sheet},
    teleport::CopyId,
};

use crate::{
    game::play::{
        account::Account,
        dice::Dice,
        notices::Notify,
        parties::{self, Draft, Fallen, OnFailure, Parties, PartyChanged, Post},
        roster::Roster,
    },
    teleport::Owner,
};

/// Past this many, a character forgets what it has had from the oldest copies that have ended.
const REMEMBERED: usize = 8;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(|changed: On<PartyChanged>, mut commands: Commands, roster: Res<Roster>| {
        for member in changed.after.members.iter().filter_map(|name| roster.get(name)) {
            commands.run_system_cached_with(collect, member);
        }
    })
    .add_observer(|played: On<Insert, Owner>, mut commands: Commands| {
        commands.run_system_cached_with(collect, played.entity);
    });
}

/// A character has taken its share of a fall.
#[derive(EntityEvent)]
pub struct Rewarded(pub Entity);

pub fn record_fall(world: &mut World, copy: CopyId, post: Post, sharers: Vec<PlayerName>) {
    let edit = move |draft: &mut Draft| {
        if let Some(copy) = draft.copy_mut(copy).filter(|copy| !copy.has_fallen(&post)) {
            copy.fallen.push(Fallen { post: post.clone(), sharers: sharers.clone() });
        }
        Ok(())
    };
    parties::change(world, OnFailure::Retry, edit, |_, _| ());
}

fn collect(
    In(character): In<Entity>,
    mut commands: Commands,
    mut characters: Query<(&Account, &mut Sheet), With<Owner>>,
    (parties, catalogue): (Res<Parties>, Res<Catalogue>),
    mut dice: ResMut<Dice>,
) {
    let Ok((account, mut sheet)) = characters.get_mut(character) else { return };
    let name = account.name.key();
    let party = parties.document_of(&name);
    for copy in party.into_iter().flat_map(|party| &party.copies) {
        let had =
            sheet.rewarded.iter().find(|(id, _)| *id == copy.id).map_or(0, |&(_, count)| count);
        let is_shared = |fallen: &&Fallen| fallen.sharers.iter().any(|it| it.key() == name);
        let due: Vec<_> = copy.fallen.iter().skip(had).filter(is_shared).collect();
        if due.is_empty() {
            continue;
        }
        let notes = &mut sheet.rewarded;
        notes.retain(|(id, _)| *id != copy.id);
        let excess = notes.len().saturating_sub(REMEMBERED);
        notes.extract_if(..excess, |(id, _)| parties.copy(*id).is_none()).for_each(drop);
        notes.push((copy.id, copy.fallen.len()));
        let kinds = due.iter().filter_map(|fallen| catalogue.monsters.get(&fallen.post.kind));
        for drop in kinds.flat_map(|kind| &kind.drops).filter(|drop| dice.f32() < drop.chance) {
            sheet.give(&drop.item, drop.count);
            commands.trigger(Notify {
                entity: character,
                notice: Notice::Received(drop.item.clone(), drop.count),
            });
        }
        commands.trigger(Rewarded(character));
    }
}
