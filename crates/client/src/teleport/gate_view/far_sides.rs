//! Chooses whose far sides are kept warm, and which gate is live.

use bevy::prelude::*;
use farstep_shared::teleport::{Gate, WarmPoint};

use super::cameras::{LiveGate, PlayersEye};
use crate::teleport::{
    far_world::Targets, passage::ClearGate, presence::LocalTraveller, style::TeleportStyle,
    transition::Transition,
};

/// A far side stays warm this many metres beyond [`Gate::SIGHT`], so that pacing at that edge reloads nothing.
const SLACK: f32 = 6.0;

/// Marks the warm point at a gate's destination.
#[derive(Component)]
pub(super) struct FarSide {
    way: ClearGate,
    /// Whether the point has ever been warm. A later hold does not bring the veil back.
    is_clear: bool,
}

/// Warms two far sides at most: that of the nearest gate, which the player may back into, and that of the
/// gate most recently in view.
pub(super) fn choose(
    mut commands: Commands,
    (eye, targets, style): (Res<PlayersEye>, Targets, Res<TeleportStyle>),
    player: Query<Entity, With<LocalTraveller>>,
    transforms: TransformHelper,
    gates: Query<&Gate>,
    far_sides: Query<(Entity, &mut FarSide, &WarmPoint)>,
    mut watched: Local<Option<Gate>>,
    mut live: ResMut<LiveGate>,
    mut transition: ResMut<Transition>,
) {
    let here = player.single().ok().and_then(|it| transforms.compute_global_transform(it).ok());
    let here = here.filter(|_| eye.0.is_some()).map_or(Vec3::INFINITY, |at| at.translation());
    let distance = |gate: &Gate| gate.distance(here);
    let is_near = |gate: &&Gate| {
        gate.space.covers(transition.space()) && distance(gate) <= Gate::SIGHT + SLACK
    };
    let mut near: Vec<_> = gates.iter().filter(is_near).collect();
    near.sort_by(|a, b| distance(a).total_cmp(&distance(b)).then(a.id.cmp(&b.id)));

    let entering = transition.passage.as_ref().filter(|it| !it.is_through).map(|it| it.way.clone());
    let entering = entering.filter(|way| targets.can_show(&way.space));
    let is_seen = |gate: &&Gate| {
        distance(gate) <= Gate::SIGHT && eye.0.as_ref().is_some_and(|eye| eye.frame(gate).is_some())
    };
    let seen = near.iter().copied().find(is_seen);
    *watched = seen.cloned().or(watched.take().filter(|gate| near.contains(&gate)));
    let way = |gate: &Gate| {
        let Targets { far, registry } = &targets;
        let destination = registry.destination(&gate.destination)?;
        let end = destination.arrival.in_space(transition.own_copy(&destination.space)?);
        // Only another world can say who is beyond a gate that leads there.
        let end = match far.as_ref().filter(|it| it.beyond_gate.as_ref() == Some(&gate.destination))
        {
            Some(far) => far.is_showing.then(|| far.locate(end))?,
            None => registry.crossing_to(&gate.destination).is_none().then_some(end)?,
        };
        Some(ClearGate { gate: gate.clone(), arrival: end.stance(), space: end.space })
    };
    let mut wanted: Vec<_> =
        near.first().copied().into_iter().chain(&*watched).filter_map(way).collect();
    wanted.dedup();

    let mut clear = Vec::new();
    for (entity, mut far_side, point) in far_sides {
        let Some(index) = wanted.iter().position(|way| *way == far_side.way) else {
            commands.entity(entity).despawn();
            continue;
        };
        far_side.is_clear |= point.is_warm();
        clear.extend(Some(wanted.swap_remove(index)).filter(|_| far_side.is_clear));
    }
    for way in wanted {
        let point = WarmPoint::new(way.arrival.in_space(way.space.clone()));
        commands.spawn((point, FarSide { way, is_clear: false }));
    }

    let shown =
        watched.as_ref().or(near.first().copied()).filter(|gate| distance(gate) <= Gate::SIGHT);
    live.0 = entering.or(clear.iter().find(|way| Some(&way.gate) == shown).cloned());
    if let Some(way) = &live.0 {
        transition.far_space = Some(way.space.clone());
    }
    transition.clear_gates = if style.reduced_motion { Vec::new() } else { clear };
}
