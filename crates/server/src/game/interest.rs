//! Shows each client only its nearest neighbours, and those at its destination.
//!
//! Walking changes who those are slowly, so clients take turns to have them chosen. Whatever is
//! sudden is not left to wait its turn.

mod grid;

use std::time::Duration;

use bevy::prelude::*;
use bevy_replicon::{
    prelude::*,
    server::{
        server_tick::ServerTick,
        visibility::{
            client_visibility::ClientVisibility, filters_mask::FilterBit, registry::FilterRegistry,
        },
    },
    shared::replication::registry::ReplicationRegistry,
};
use farstep_shared::{
    game::{
        character::{Body, Identity},
        net::NeighboursSent,
    },
    teleport::{Attempt, Journey, Phase, Teleported},
};

use super::GameSystems;
use crate::teleport::Owner;
use grid::{Grid, SIGHT};

/// Counted apart, so that a crowd cannot hide the monster that is attacking.
const MOST_PLAYERS: usize = 32;
const MOST_OTHERS: usize = 24;
const SNAPSHOTS_PER_TURN: u32 = 5;
/// Longer than from one turn to the next.
const ATTENTION_SPAN: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InSight>()
        .init_resource::<Appeared>()
        .register_required_components::<Body, Audience>()
        .register_required_components::<AuthorizedClient, Shown>()
        .add_observer(|moved: On<Teleported>, mut appeared: ResMut<Appeared>| {
            appeared.push(moved.entity)
        })
        .add_systems(
            FixedUpdate,
            (hide_by_default, choose_neighbours).chain().in_set(GameSystems::Snapshot),
        );
}

/// Until when a monster counts as shown to some client.
#[derive(Component, Default)]
pub(super) struct Audience(Duration);

impl Audience {
    pub fn is_watched(&self, now: Duration) -> bool {
        now < self.0
    }
}

/// What has been spawned or teleported since the last snapshot.
#[derive(Resource, Default, Deref, DerefMut)]
struct Appeared(Vec<Entity>);

#[derive(Component, Default)]
struct Shown {
    /// Sorted.
    entities: Vec<Entity>,
    /// A player who appears farther away than this is not among the nearest.
    reach: f32,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    origin: Option<Vec2>,
    /// The journey that they were chosen for.
    journey: Option<(Attempt, Phase)>,
}

#[derive(Resource, Deref)]
struct InSight(FilterBit);

impl FromWorld for InSight {
    fn from_world(world: &mut World) -> Self {
        world.resource_scope(|world, mut filters: Mut<FilterRegistry>| {
            world.resource_scope(|world, mut registry: Mut<ReplicationRegistry>| {
                Self(filters.register_scope::<Entity>(
                    world,
                    &mut registry,
                    ScopeLifetime::WhileVisible,
                ))
            })
        })
    }
}

/// Replicon shows everything to everyone until it is told otherwise.
fn hide_by_default(
    bit: Res<InSight>,
    clients: Query<(Ref<Shown>, &mut ClientVisibility)>,
    everything: Query<Entity, With<Body>>,
    new: Query<Entity, Added<Body>>,
    mut appeared: ResMut<Appeared>,
) {
    let new: Vec<_> = new.iter().collect();
    for (shown, mut visibility) in clients {
        let hide = |entity| visibility.set(entity, **bit, false);
        if shown.is_added() {
            everything.iter().for_each(hide)
        } else {
            new.iter().copied().for_each(hide)
        }
    }
    appeared.extend(new);
}

fn choose_neighbours(
    time: Res<Time>,
    tick: Res<ServerTick>,
    bit: Res<InSight>,
    mut appeared: ResMut<Appeared>,
    mut bodies: Query<(Entity, &Transform, &Identity, &mut Audience)>,
    players: Query<(Entity, &Owner, &Transform, Option<&Journey>)>,
    mut clients: Query<(&mut Shown, &mut ClientVisibility)>,
    mut announcements: MessageWriter<ToClients<NeighboursSent>>,
) {
    let is_player = |identity: &Identity| matches!(identity, Identity::Player(_));
    let (mut crowd, mut others) = (Grid::default(), Grid::default());
    for (entity, at, identity, _) in &bodies {
        if is_player(identity) { &mut crowd } else { &mut others }
            .insert(entity, at.translation.xz());
    }
    let appeared: Vec<_> = bodies
        .iter_many(appeared.drain(..))
        .map(|(entity, at, identity, _)| (entity, at.translation.xz(), is_player(identity)))
        .collect();

    for (player, owner, at, journey) in players {
        let Some(Ok((mut shown, mut visibility))) =
            owner.0.entity().map(|client| clients.get_mut(client))
        else {
            continue;
        };
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            shown.origin = Some(at.translation.xz());
        }
        let anchors =
            shown.origin.into_iter().chain(journey.map(|journey| journey.arrival().position.xz()));
        let stage = journey.map(|journey| (journey.attempt(), journey.phase()));
        let concerns_it = |&(entity, point, is_player): &(Entity, Vec2, bool)| {
            let reach = if is_player { shown.reach } else { SIGHT };
            anchors.clone().any(|anchor| anchor.distance(point) <= reach)
                || shown.entities.binary_search(&entity).is_ok()
        };
        let its_turn =
            tick.get().wrapping_add(player.index_u32()).is_multiple_of(SNAPSHOTS_PER_TURN);
        if !(its_turn
            || shown.is_added()
            || shown.journey != stage
            || appeared.iter().any(concerns_it))
        {
            continue;
        }

        let (mut wanted, mut reach) = (vec![player], 0.0);
        for anchor in anchors {
            reach = crowd.nearest(anchor, MOST_PLAYERS, &shown.entities, &mut wanted).max(reach);
            let first_other = wanted.len();
            others.nearest(anchor, MOST_OTHERS, &shown.entities, &mut wanted);
            let mut watched = bodies.iter_many_mut(&wanted[first_other..]);
            while let Some((.., mut audience)) = watched.fetch_next() {
                audience.0 = time.elapsed() + ATTENTION_SPAN;
            }
        }
        wanted.sort_unstable();
        wanted.dedup();
        for (from, to, visible) in
            [(&shown.entities, &wanted, false), (&wanted, &shown.entities, true)]
        {
            let changed = from
                .iter()
                .filter(|&&entity| to.binary_search(&entity).is_err() && bodies.contains(entity));
            changed.for_each(|&entity| visibility.set(entity, **bit, visible));
        }

        if let Some((attempt, _)) = stage
            && shown.journey.is_none_or(|(announced, _)| announced != attempt)
        {
            announcements.write(ToClients {
                targets: SendTargets::Single(owner.0),
                message: NeighboursSent(attempt),
            });
        }
        (shown.entities, shown.reach, shown.journey) = (wanted, reach, stage);
    }
}
