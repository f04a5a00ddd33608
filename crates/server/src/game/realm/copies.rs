//! A private copy is played in one world. Whoever stands in it in any other is carried there, unless that world
//! can no longer have it, and then the copy comes here.

use std::{
    collections::{BTreeMap, BTreeSet},
    mem::take,
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, copies::CopyNews, name::NameKey},
    teleport::{CopyId, Crossing, Journey, Obstacle, Phase, Refusal, Registry, Space, WorldId},
};

use super::{crossing::CrossingEnded, drain, reservations, worlds::Worlds};
use crate::{
    game::play::{
        account::Account,
        copies::{
            eviction,
            rules::{CopyRules, is_here},
        },
        location,
        parties::{self, Draft, OnFailure, Parties},
        roster::Roster,
        step::{GameSystems, between_snapshots},
    },
    teleport::{Owner, TeleportControl, crossing},
};

/// Ten seconds.
const SNAPSHOTS_PER_SWEEP: u32 = 100;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Carried>()
        .add_observer(
            |ended: On<CrossingEnded>,
             mut commands: Commands,
             mut carried: ResMut<Carried>,
             roster: Res<Roster>| {
                let has_failed = carried.0.remove(&ended.name.key()) && ended.turned_back.is_some();
                if let Some(character) = roster.get(&ended.name).filter(|_| has_failed) {
                    commands.entity(character).try_insert(TurnedBack);
                }
            },
        )
        .add_systems(
            FixedUpdate,
            (
                find_strays.run_if(between_snapshots(1)).run_if(not(drain::is_under_way)),
                end_abandoned.run_if(between_snapshots(SNAPSHOTS_PER_SWEEP)),
            )
                .in_set(GameSystems::Think),
        );
}

/// Those who are on their way to their copy's world. A stray is one who stands in the copy in any other.
#[derive(Resource, Default)]
struct Carried(BTreeSet<NameKey>);

/// On a stray whose crossing has failed.
#[derive(Component)]
struct TurnedBack;

/// On a stray for whom an answer is awaited.
#[derive(Component)]
struct Waiting;

fn find_strays(
    mut commands: Commands,
    players: Query<(Entity, &Space, Option<&Journey>), (With<Owner>, Without<Waiting>)>,
    (parties, registry, worlds): (Res<Parties>, Res<Registry>, Res<Worlds>),
) {
    for (character, space, journey) in players.iter().filter(|_| !worlds.is_cut_off) {
        if let Some((_, copy)) = space.copy.and_then(|id| parties.copy(id))
            && !is_here(copy, &registry)
            && journey.is_none_or(|it| it.phase() != Phase::Departing)
        {
            let (id, here) = (copy.id, worlds.here.clone());
            let is_closing = |there: &WorldId| worlds.obstacle(there) == Some(Obstacle::Draining);
            let is_free = worlds.host_of(copy).is_none_or(is_closing);
            let seen = (copy.world.clone(), copy.empty_since);
            // Even a change of nothing brings the newest documents, which may say that the copy is here after all.
            let edit = move |draft: &mut Draft| {
                if let Some(copy) = draft
                    .copy_mut(id)
                    .filter(|it| is_free && (it.world.clone(), it.empty_since) == seen)
                {
                    (copy.world, copy.empty_since) = (Some(here.clone()), None);
                }
                Ok(())
            };
            commands.entity(character).insert(Waiting);
            commands.queue(move |world: &mut World| {
                parties::change(world, OnFailure::GiveUp, edit, move |world, outcome| {
                    if outcome.is_err() || carry(world, character, id).is_none() {
                        stop_waiting(world, character);
                    }
                })
            });
        }
    }
}

fn stop_waiting(world: &mut World, character: Entity) {
    if let Ok(mut character) = world.get_entity_mut(character) {
        character.remove::<Waiting>();
    }
}

fn is_still_inside(world: &World, character: Entity, copy: CopyId) -> bool {
    Space::of(world, character).copy == Some(copy)
        && world.get::<Owner>(character).is_some()
        && world.get::<Journey>(character).is_none_or(|it| it.phase() != Phase::Departing)
}

/// Returns `Some` if it has asked for a place in the copy's world.
fn carry(world: &mut World, character: Entity, id: CopyId) -> Option<()> {
    let (_, copy) =
        world.resource::<Parties>().copy(id).filter(|_| is_still_inside(world, character, id))?;
    let (worlds, route) = (world.resource::<Worlds>(), drain::route(world)?);
    let to = worlds.host_of(copy)?.clone();
    let (obstacle, name) = (worlds.obstacle(&to), world.get::<Account>(character)?.name.key());
    if matches!(obstacle, Some(Obstacle::Draining | Obstacle::NoDatabase)) {
        return None;
    }
    let news = CopyNews::OutOfReach(world.resource::<Catalogue>().space_name(&copy.space));
    if world.entity_mut(character).take::<TurnedBack>().is_some() || obstacle.is_some() {
        eviction::take_out(world, character, news);
        return None;
    }
    _ = world.cancel_teleport(character);
    reservations::when_known(world, character, to.clone(), route.clone(), move |world, place| {
        stop_waiting(world, character);
        if !is_still_inside(world, character, id) {
            return;
        }
        let (spot, crossing) = (location::of(world, character), Crossing::to(to).falling_back());
        match place.and_then(|()| crossing::force(world, character, route, spot, crossing)) {
            Ok(()) => _ = world.resource_mut::<Carried>().0.insert(name),
            // This world has yet to hear of the drain, which is bringing the copy here.
            Err(Refusal::WorldUnavailable(_, Obstacle::Draining)) => (),
            Err(_) => eviction::take_out(world, character, news),
        }
    });
    Some(())
}

/// A world that is gone for good cannot end its copies. The others do, once it has been down for as long as one lingers.
fn end_abandoned(
    mut commands: Commands,
    (parties, worlds): (Res<Parties>, Res<Worlds>),
    (time, rules): (Res<Time>, Res<CopyRules>),
    mut since: Local<BTreeMap<CopyId, Duration>>,
) {
    let is_gone =
        |there: &WorldId| *there != worlds.here && worlds.obstacle(there) == Some(Obstacle::Down);
    let known = take(&mut *since);
    for (_, copy) in parties.copies().filter(|(_, copy)| copy.world.as_ref().is_none_or(is_gone)) {
        let (id, there) = (copy.id, copy.world.clone());
        let first_seen = known.get(&id).copied().unwrap_or(time.elapsed());
        since.insert(id, first_seen);
        if time.elapsed() - first_seen >= rules.linger {
            let edit = move |draft: &mut Draft| {
                if let Some(party) = draft.holder_of(id) {
                    party.copies.retain(|copy| copy.id != id || copy.world != there);
                }
                Ok(())
            };
            commands.queue(|world: &mut World| {
                parties::change(world, OnFailure::GiveUp, edit, |_, _| ())
            });
        }
    }
}
