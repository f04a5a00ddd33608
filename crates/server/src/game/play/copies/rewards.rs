//! The monsters that fall once in a copy, and their drops.
//!
//! A fall is saved first, with a [`Share`] for each member who was there. A character takes its roll, and notes that in the
//! same save as the items. The share is deleted once that save is written. So a crash loses the fall whole, or leaves each
//! share to be taken once.

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        name::{NameKey, PlayerName},
        protocol::Notice,
        sheet::Sheet,
    },
    teleport::CopyId,
};

use crate::{
    game::play::{
        account::Account,
        dice::Dice,
        happenings::{Happened, Happening},
        loot,
        notices::Notify,
        parties::{self, Draft, OnFailure, Parties, PartyChanged, Post, Share},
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

/// A character has taken a share.
#[derive(EntityEvent)]
pub struct Rewarded(pub Entity);

/// A character's sheet has these shares. Save it, and then call [`discharge`].
#[derive(EntityEvent)]
pub struct SharesTaken {
    pub entity: Entity,
    pub shares: Vec<Share>,
}

pub fn record_fall(world: &mut World, copy: CopyId, post: Post, sharers: Vec<PlayerName>) {
    let edit = move |draft: &mut Draft| {
        let Some(record) = draft.copy_mut(copy) else { return Ok(()) };
        // It may have fallen to others, in a world that took the copy while this one was cut off. If this edit is only
        // being repeated, each character's sheet shows that it has had this share.
        let fall = record.fallen.iter().position(|it| *it == post).unwrap_or_else(|| {
            record.fallen.push(post.clone());
            record.fallen.len() - 1
        });
        for member in sharers.iter().cloned() {
            draft.owe(Share { member, copy, fall, kind: post.kind.clone() });
        }
        Ok(())
    };
    parties::change(world, OnFailure::Retry, edit, |_, _| ());
}

/// Deletes shares that a character's written save has.
pub fn discharge(world: &mut World, name: NameKey, shares: Vec<Share>) {
    let edit = move |draft: &mut Draft| {
        if let Some(party) = draft.id_of(&name).and_then(|id| draft.get_mut(id)) {
            party.owed.retain(|share| !shares.contains(share));
        }
        Ok(())
    };
    parties::change(world, OnFailure::Retry, edit, |_, _| ());
}

fn collect(
    In(entity): In<Entity>,
    mut commands: Commands,
    mut characters: Query<(&Account, &mut Sheet), With<Owner>>,
    (parties, catalogue): (Res<Parties>, Res<Catalogue>),
    mut dice: ResMut<Dice>,
) {
    let Ok((account, mut sheet)) = characters.get_mut(entity) else { return };
    let name = account.name.key();
    let owed = parties.document_of(&name).into_iter().flat_map(|party| &party.owed);
    let mut shares: Vec<_> = owed.filter(|share| share.member.key() == name).cloned().collect();
    shares.sort_by_key(|share| share.fall);
    let is_over = |copy| parties.copy(copy).is_none() && shares.iter().all(|it| it.copy != copy);
    for share in &shares {
        if sheet.rewarded.iter().any(|&(copy, had)| copy == share.copy && share.fall < had) {
            continue;
        }
        let notes = &mut sheet.rewarded;
        notes.retain(|&(copy, _)| copy != share.copy);
        let excess = notes.len().saturating_sub(REMEMBERED);
        notes.extract_if(..excess, |&mut (copy, _)| is_over(copy)).for_each(drop);
        notes.push((share.copy, share.fall + 1));
        sheet.count_fall(&share.kind, &catalogue);
        let kind = catalogue.monsters.get(&share.kind);
        for (item, count) in kind.map(|it| loot::roll(it, &mut dice)).unwrap_or_default() {
            sheet.give(&item, count);
            commands.trigger(Notify { entity, notice: Notice::Received(item, count) });
        }
        commands.trigger(Happened::to(entity, Happening::Loot));
        commands.trigger(Rewarded(entity));
    }
    if !shares.is_empty() {
        commands.trigger(SharesTaken { entity, shares });
    }
}
