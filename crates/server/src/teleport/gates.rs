//! Plans the way through gates, and closes those whose time is up.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Gate, GateId, GateLifetime, Refusal, Registry, Space, TeleportRequest,
};

use super::{
    plan::{PlanTeleport, Target},
    sets::TeleportSystems,
};

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Gates>()
        .add_observer(index)
        .add_observer(forget)
        .add_systems(FixedUpdate, run_down.in_set(TeleportSystems::Tick));
}

#[derive(Resource, Default)]
struct Gates(BTreeMap<GateId, Entity>);

fn index(
    insert: On<Insert, Gate>,
    mut commands: Commands,
    gates: Query<&Gate>,
    registry: Res<Registry>,
    mut index: ResMut<Gates>,
) -> Result {
    let gate = gates.get(insert.entity)?;
    index.0.insert(gate.id.clone(), insert.entity);
    if gate.plane != registry.ground_plane() {
        let mut gate = gate.clone();
        gate.plane = registry.ground_plane();
        commands.entity(insert.entity).try_insert(gate);
    }
    Ok(())
}

fn forget(discard: On<Discard, Gate>, gates: Query<&Gate>, mut index: ResMut<Gates>) -> Result {
    let id = &gates.get(discard.entity)?.id;
    // Its successor may have been spawned first.
    if index.0.get(id) == Some(&discard.entity) {
        index.0.remove(id);
    }
    Ok(())
}

fn run_down(mut commands: Commands, time: Res<Time>, gates: Query<(Entity, &mut GateLifetime)>) {
    for (entity, mut lifetime) in gates {
        // Clients count for themselves, so this is nothing to replicate.
        *lifetime.bypass_change_detection() = lifetime.after(time.delta());
        if lifetime.remaining.is_zero() {
            commands.entity(entity).despawn();
        }
    }
}

/// The gate that a request is for, if it stands.
pub(super) fn of<'a>(world: &'a World, request: &TeleportRequest) -> Option<&'a Gate> {
    let TeleportRequest::Gate(id) = request else { return None };
    world.get(*world.resource::<Gates>().0.get(id)?)
}

pub(super) fn plan(world: &World, plan: &mut PlanTeleport) {
    let Some(gate) = of(world, &plan.request) else { return };
    plan.target = Some(Target::Destination(gate.destination.clone()));
    let here = world.get::<Transform>(plan.entity);
    let here = here.filter(|_| gate.space.covers(Space::of(world, plan.entity)));
    if !here.is_some_and(|here| gate.reaches(here.translation)) {
        plan.refusals.push(Refusal::OutOfRange(gate.name.clone()));
    }
}
