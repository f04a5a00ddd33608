//! Notes since when each copy has been empty, and ends one that has been so for too long.

use std::collections::BTreeSet;

use bevy::prelude::*;
use farstep_shared::teleport::{CopyId, Journey, Registry, Space};

use super::rules::{CopyRules, is_here};
use crate::game::play::{
    parties::{self, Draft, OnFailure, Parties},
    roster::Played,
    step::{GameSystems, every},
    time_of_day::TimeOfDay,
};

/// A second.
const STEPS_PER_LOOK: u32 = 20;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Occupied>()
        .init_resource::<Unwritten>()
        .add_systems(FixedUpdate, (count, tend).chain().in_set(GameSystems::Think));
}

/// The copies that someone in this world is in, or is bound for.
#[derive(Resource, Default, PartialEq)]
pub(super) struct Occupied(pub BTreeSet<CopyId>);

/// The copies that the store has yet to answer about.
#[derive(Resource, Default)]
struct Unwritten(BTreeSet<CopyId>);

pub(super) fn count(
    players: Query<(&Space, Option<&Journey>), With<Played>>,
    mut occupied: ResMut<Occupied>,
) {
    let spaces =
        players.iter().flat_map(|(space, journey)| [Some(space), journey.map(Journey::space)]);
    occupied.set_if_neq(Occupied(spaces.filter_map(|space| space?.copy).collect()));
}

fn tend(
    mut commands: Commands,
    (time, clock, rules): (Res<Time<Fixed>>, Res<TimeOfDay>, Res<CopyRules>),
    (parties, registry, occupied): (Res<Parties>, Res<Registry>, Res<Occupied>),
    mut unwritten: ResMut<Unwritten>,
) {
    if !(occupied.is_changed() || parties.is_changed() || every(&time, STEPS_PER_LOOK)) {
        return;
    }
    let (now, rules) = (clock.0, *rules);
    for (_, copy) in parties.copies().filter(|(_, copy)| is_here(copy, &registry)) {
        let (id, is_occupied) = (copy.id, occupied.0.contains(&copy.id));
        // A time to come is from a run whose clock was ahead.
        let empty_since = (!is_occupied).then(|| copy.empty_since.unwrap_or(now).min(now));
        let is_due = empty_since != copy.empty_since || rules.has_run_out(copy, now);
        if !(is_due && unwritten.0.insert(id)) {
            continue;
        }
        let own = copy.world.clone();
        let edit = move |draft: &mut Draft| {
            let Some(copy) = draft.copy_mut(id).filter(|it| it.world == own) else { return Ok(()) };
            copy.empty_since = empty_since;
            if let Some(party) = draft.holder_of(id) {
                party.copies.retain(|copy| copy.id != id || !rules.has_run_out(copy, now));
            }
            Ok(())
        };
        let then = move |world: &mut World, _| _ = world.resource_mut::<Unwritten>().0.remove(&id);
        commands
            .queue(move |world: &mut World| parties::change(world, OnFailure::GiveUp, edit, then));
    }
}
