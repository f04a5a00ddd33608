//! Keeps a level for each space that a traveller is in, bound for, or looking into.

use std::{collections::BTreeSet, time::Duration};

use bevy::{ecs::system::SystemState, prelude::*, time::common_conditions::on_timer};
use farstep_shared::teleport::{Copies, Gate, Journey, LevelUser, Levels, Registry, Space, TICK};

use super::{
    sets::TeleportSystems,
    traveller::{Owner, Traveller},
};

/// How long a move waits for its level to load.
pub(super) const LONGEST_LOAD: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.add_observer(load_on_entry)
        .add_systems(FixedUpdate, survey.run_if(on_timer(TICK)).in_set(TeleportSystems::Tick));
}

fn load_on_entry(
    insert: On<Insert, Space>,
    mut commands: Commands,
    mut travellers: Query<(&Space, &mut Traveller)>,
) {
    if let Ok((space, mut traveller)) = travellers.get_mut(insert.entity) {
        traveller.session.report_due = true;
        let space = space.clone();
        commands
            .queue(move |world: &mut World| _ = Levels::require(world, LevelUser::Server, &space));
    }
}

fn survey(
    world: &mut World,
    state: &mut SystemState<(
        Query<(&Space, &Copies, &Transform, Option<&Journey>, Has<Owner>), With<Traveller>>,
        Query<&Gate>,
        Res<Registry>,
    )>,
) -> Result {
    let (travellers, gates, registry) = state.get(world)?;
    let ways_out = gates.iter().filter_map(|gate| {
        let beyond = &registry.destination(&gate.destination)?.space;
        let is_here = registry.crossing_to(&gate.destination).is_none();
        (is_here && beyond.id != gate.space.id).then_some((gate, beyond))
    });
    let ways_out: Vec<_> = ways_out.collect();
    let mut needed = BTreeSet::new();
    let mut need = |space: &Space| _ = needed.contains(space) || needed.insert(space.clone());
    for (space, copies, at, journey, is_played) in travellers {
        need(space);
        if let Some(journey) =
            journey.filter(|it| it.world().is_none_or(|to| Some(to) == registry.world()))
        {
            need(journey.space());
        }
        for (gate, beyond) in &ways_out {
            if is_played
                && gate.space.covers(space)
                && gate.shows_to(at.translation)
                && let Some(beyond) = copies.resolve(space, beyond)
            {
                need(&beyond);
            }
        }
    }
    Levels::require_only(world, LevelUser::Server, &needed);
    Ok(())
}
