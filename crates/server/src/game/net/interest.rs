//! Chooses what each client is shown: its nearest neighbours, those at its destination, and those beyond
//! the nearest gate.
//!
//! Walking changes who those are slowly, so clients take turns to have them chosen. A spawn, a
//! despawn or a teleport is not left to wait for a turn.

mod ranking;

use std::time::Duration;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::{Body, Identity},
        reach::nearest_in_reach,
    },
    teleport::{Attempt, Gate, Journey, Phase, Registry, Teleported},
};
use fixedbitset::FixedBitSet;

use crate::{
    game::play::{
        monsters::Audience,
        nearby::{Kind, Nearby},
        step::snapshot_number,
    },
    teleport::Owner,
};
use ranking::{INCUMBENCY, Quota, Ranker, SIGHT};

/// Counted apart, so that neither a crowd nor a field of loot can hide the monster that is attacking.
const QUOTAS: [Quota; Kind::COUNT] = [
    Quota(Kind::Player, 32),
    Quota(Kind::Monster, 24),
    Quota(Kind::Loot, 24),
    Quota(Kind::Gate, 16),
];
/// The nearest so many standing gates are shown besides, however many opened ones are nearer.
const STANDING_GATES: usize = 16;
const SNAPSHOTS_PER_TURN: u32 = 5;
/// Longer than from one turn to the next.
const ATTENTION_SPAN: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Discontinuous>()
        .register_required_components::<AuthorizedClient, Shown>()
        .add_observer(|add: On<Add, Body>, mut discontinuous: ResMut<Discontinuous>| {
            discontinuous.0.push(add.entity)
        })
        .add_observer(|gone: On<Remove, Body>, mut discontinuous: ResMut<Discontinuous>| {
            discontinuous.0.push(gone.entity)
        })
        .add_observer(|moved: On<Teleported>, mut discontinuous: ResMut<Discontinuous>| {
            discontinuous.0.push(moved.entity)
        });
}

/// What has been spawned, despawned or teleported since the last snapshot.
#[derive(Resource, Default)]
pub(super) struct Discontinuous(Vec<Entity>);

#[derive(Component, Default)]
pub(super) struct Shown {
    /// What the client knows of, and goes on seeing.
    pub kept: Vec<Entity>,
    /// This and the next two are what it has yet to be told.
    pub entered: Vec<Entity>,
    pub left: Vec<Entity>,
    /// The journey whose destination is among them for the first time.
    pub populated: Option<Attempt>,
    /// A player who appears farther away than this is not among the nearest.
    reach: f32,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    origin: Option<Vec3>,
    /// The far side of the gate that it stood before when they were chosen.
    beyond: Option<Vec2>,
    /// The journey that they were chosen for.
    journey: Option<(Attempt, Phase)>,
    /// The character that they were chosen for, and the points that they were chosen around.
    viewer: Option<Entity>,
    anchors: Vec<Vec2>,
}

impl Shown {
    pub fn count_as_told(&mut self) {
        self.kept.append(&mut self.entered);
        self.left.clear();
        self.populated = None;
    }
}

/// A set that is quicker than hashing. It is only for entities that exist, since those alone differ in index.
#[derive(Default)]
struct Roll(FixedBitSet);

impl Roll {
    /// Whether it is new.
    fn insert(&mut self, entity: Entity) -> bool {
        let index = entity.index_u32() as usize;
        self.0.grow(index + 1);
        !self.0.put(index)
    }

    fn contains(&self, entity: Entity) -> bool {
        self.0.contains(entity.index_u32() as usize)
    }

    fn clear(&mut self) {
        self.0.clear();
    }
}

pub(super) fn choose_neighbours(
    time: Res<Time<Fixed>>,
    mut discontinuous: ResMut<Discontinuous>,
    nearby: Res<Nearby>,
    bodies: Query<(&Transform, &Identity)>,
    (gates, registry): (Query<&Gate>, Res<Registry>),
    mut audiences: Query<&mut Audience>,
    players: Query<(Entity, &Owner, &Transform, Option<&Journey>)>,
    mut clients: Query<&mut Shown>,
) {
    let discontinuous = std::mem::take(&mut discontinuous.0);
    let appeared: Vec<_> = bodies
        .iter_many(&discontinuous)
        .map(|(at, identity)| (at.translation.xz(), Kind::from(identity) == Kind::Player))
        .collect();
    let discontinuous = EntityHashSet::from_iter(discontinuous);
    let (mut ranker, mut held) = (Ranker::new(&nearby), <[Vec<_>; Kind::COUNT]>::default());
    let (mut incumbents, mut chosen) = (Roll::default(), Roll::default());
    let is_standing =
        |&(gate, _): &(Entity, Vec3)| matches!(bodies.get(gate), Ok((_, Identity::Gate(_, None))));
    let mut standing = Vec::<(Entity, Vec3)>::new();
    for (player, owner, at, journey) in players {
        let Some(Ok(shown)) = owner.0.entity().map(|client| clients.get_mut(client)) else {
            continue;
        };
        let (is_new, shown) = (shown.is_added(), shown.into_inner());
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            shown.origin = Some(at.translation);
        }
        let own = shown.origin.into_iter().chain(journey.map(|journey| journey.arrival().position));
        let own = own.map(|point| point.xz());
        let stage = journey.map(|journey| (journey.attempt(), journey.phase()));
        let is_near = |&(point, is_player): &(Vec2, bool)| {
            own.clone()
                .chain(shown.beyond)
                .any(|anchor| anchor.distance(point) <= if is_player { shown.reach } else { SIGHT })
        };
        let is_due = snapshot_number(&time)
            .0
            .wrapping_add(player.index_u32())
            .is_multiple_of(SNAPSHOTS_PER_TURN)
            || is_new
            || shown.journey != stage
            || appeared.iter().any(is_near)
            || (!discontinuous.is_empty()
                && shown.kept.iter().any(|it| discontinuous.contains(it)));
        if !is_due {
            continue;
        }

        shown.beyond = shown.origin.and_then(|here| far_side(here, &nearby, &gates, &registry));
        incumbents.clear();
        held.iter_mut().for_each(Vec::clear);
        shown.left.extend(shown.kept.extract_if(.., |&mut entity| {
            let Ok((at, identity)) = bodies.get(entity) else { return true };
            incumbents.insert(entity);
            held[Kind::from(identity) as usize].push((entity, at.translation.xz()));
            false
        }));

        chosen.clear();
        let mut choose = |entity| {
            if chosen.insert(entity) && !incumbents.contains(entity) {
                shown.entered.push(entity);
            }
        };
        choose(player);
        shown.reach = 0.0;
        shown.viewer = Some(player);
        shown.anchors.clear();
        for anchor in own.chain(shown.beyond) {
            shown.anchors.push(anchor);
            for quota @ Quota(kind, _) in QUOTAS {
                let ranking =
                    ranker.rank(quota, anchor, &held[kind as usize], |it| incumbents.contains(it));
                ranking.entities().for_each(&mut choose);
                match kind {
                    Kind::Player => shown.reach = ranking.bar.max(shown.reach),
                    Kind::Monster => {
                        let mut watched = audiences.iter_many_mut(ranking.entities());
                        while let Some(mut audience) = watched.fetch_next() {
                            audience.0 = time.elapsed() + ATTENTION_SPAN;
                        }
                    }
                    Kind::Loot | Kind::Gate => (),
                }
            }
            standing.extend(nearby.within(Kind::Gate, anchor, SIGHT).filter(is_standing));
            standing.sort_unstable_by_key(|(_, at)| at.xz().distance_squared(anchor).to_bits());
            standing.drain(..).take(STANDING_GATES).for_each(|(gate, _)| choose(gate));
        }
        shown.left.extend(shown.kept.extract_if(.., |&mut entity| !chosen.contains(entity)));
        let [attempt, announced] =
            [stage, shown.journey].map(|stage| stage.map(|(attempt, _)| attempt));
        shown.populated = attempt.filter(|_| attempt != announced);
        shown.journey = stage;
    }
}

/// Nothing is chosen for a client whose character is between worlds, but it must still lose sight of
/// whatever goes away. Otherwise it would learn where its neighbours teleport to.
pub(super) fn prune_for_the_absent(bodies: Query<&Transform>, clients: Query<&mut Shown>) {
    for mut shown in clients {
        let Some(viewer) = shown.viewer.filter(|&it| !bodies.contains(it)) else { continue };
        let Shown { kept, left, anchors, .. } = &mut *shown;
        let is_in_sight = |at: &Transform| {
            anchors.iter().any(|anchor| anchor.distance(at.translation.xz()) * INCUMBENCY <= SIGHT)
        };
        left.extend(
            kept.extract_if(.., |it| *it != viewer && !bodies.get(*it).is_ok_and(is_in_sight)),
        );
    }
}

/// Where the nearest gate leads, of those that a player is in front of.
fn far_side(
    here: Vec3,
    nearby: &Nearby,
    gates: &Query<&Gate>,
    registry: &Registry,
) -> Option<Vec2> {
    let near = nearby.within(Kind::Gate, here.xz(), Gate::SIGHT).map(|(gate, _)| gate);
    let facing = gates.iter_many(near).filter(|gate| gate.shows_to(here));
    let nearest = nearest_in_reach(here, Gate::SIGHT, facing, |gate| gate.at.position)?;
    let beyond = registry.destination(&nearest.destination)?.arrival.position.xz();
    registry.crossing_to(&nearest.destination).is_none().then_some(beyond)
}
