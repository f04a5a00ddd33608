//! The leader's right to end the party's copy of a space, so that it starts afresh.

use std::collections::BTreeSet;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        copies::{CopyNews, ResetError},
        party::PartyError,
        protocol::{Notice, ServerMessage},
        spaces::ISLAND,
    },
    teleport::{CopyId, Registry, SpaceId},
};

use super::{
    occupancy::{self, Occupied},
    rules::{copy_of, is_here},
};
use crate::{
    game::play::{
        account::Account,
        notices::{Notify, Unread},
        parties::{self, Draft, OnFailure, Parties, PartyChanged},
        party::membership,
        roster::Roster,
    },
    teleport::Owner,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Resetting>()
        .add_observer(|changed: On<PartyChanged>, mut commands: Commands, roster: Res<Roster>| {
            let PartyChanged { before, after, .. } = &*changed;
            if (before.leader(), &before.copies) != (after.leader(), &after.copies) {
                for leader in [before, after].into_iter().filter_map(|it| roster.get(it.leader()?))
                {
                    commands.run_system_cached_with(offer, leader);
                }
            }
        })
        .add_observer(|played: On<Insert, Owner>, mut commands: Commands| {
            commands.run_system_cached_with(offer, played.entity);
        });
}

/// The copies whose reset is being written. Whoever asks to go in waits for the outcome.
#[derive(Resource, Default)]
pub(super) struct Resetting(pub BTreeSet<CopyId>);

/// Tells a player which spaces they could reset.
fn offer(
    In(character): In<Entity>,
    mut players: Query<(&Account, &mut Unread), With<Owner>>,
    (parties, catalogue): (Res<Parties>, Res<Catalogue>),
) {
    let Ok((account, mut unread)) = players.get_mut(character) else { return };
    let copies = parties
        .document_of(&account.name.key())
        .filter(|it| it.is_led_by(&account.name.key()))
        .into_iter();
    let spent = copies
        .flat_map(|it| &it.copies)
        .filter(|it| it.empty_since.is_some() && !it.fallen.is_empty());
    let spaces = spent.map(|copy| catalogue.former_spaces.today(copy.space.clone()));
    unread.0.push(ServerMessage::Resettable(spaces.collect()));
}

pub fn reset(world: &mut World, leader: Entity, space: SpaceId) -> Result<(), PartyError> {
    // Someone may have set out for it in this very step.
    _ = world.run_system_cached(occupancy::count);
    let catalogue = world.resource::<Catalogue>();
    let space = catalogue.former_spaces.today(space);
    let name = catalogue.space_name(&space);
    match catalogue.spaces.get(&space) {
        None if space.as_str() != ISLAND => {
            return Err(ResetError::NoSuchSpace(space.to_string()).into());
        }
        rules if !rules.is_some_and(|it| it.is_private) => {
            return Err(ResetError::Shared(name).into());
        }
        _ => (),
    }
    let account = Account::of(world, leader);
    let party = world.resource::<Parties>().document_of(&account.name.key());
    let copy = party.and_then(|party| copy_of(party, &space, &catalogue.former_spaces));
    let copy = copy.ok_or(ResetError::NoCopy(name.clone()))?;
    let (id, own, members) = (copy.id, account.name.key(), party.map(|it| it.members.clone()));
    // This world knows who is in its own copies before the document does.
    let is_empty_here = is_here(copy, world.resource::<Registry>())
        .then(|| !world.resource::<Occupied>().0.contains(&id));
    let (host, news) = (copy.world.clone(), CopyNews::Reset(name.clone()));
    let edit = move |draft: &mut Draft| {
        let Some(party) = draft.holder_of(id) else { return Ok(()) };
        if !party.is_led_by(&own) {
            return Err(PartyError::NotLeader);
        }
        let ended = party.copies.extract_if(.., |copy| copy.id == id).next();
        let is_empty = ended.is_some_and(|it| {
            is_empty_here.filter(|_| it.world == host).unwrap_or(it.empty_since.is_some())
        });
        is_empty.then_some(()).ok_or(ResetError::Occupied(name.clone()).into())
    };
    membership::submit_then(world, leader, edit, move |world| {
        for member in members.into_iter().flatten() {
            if let Some(entity) = world.resource::<Roster>().get(&member) {
                world.trigger(Notify { entity, notice: Notice::Copy(news.clone()) });
            }
        }
    })?;
    // This goes in the reset's batch, and so ends with it, whatever the outcome.
    let then = move |world: &mut World, _| _ = world.resource_mut::<Resetting>().0.remove(&id);
    parties::change(world, OnFailure::GiveUp, |_| Ok(()), then);
    world.resource_mut::<Resetting>().0.insert(id);
    Ok(())
}
