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
    teleport::{Attempt, Copies, Gate, Journey, Phase, Registry, Space, Teleported},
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
    origin: Option<Anchor>,
    /// The far side of the gate that it stood before when they were chosen.
    beyond: Option<Anchor>,
    /// The journey that they were chosen for.
    journey: Option<(Attempt, Phase)>,
    /// The character that they were chosen for, and the points that they were chosen around.
    viewer: Option<Entity>,
    anchors: Vec<Anchor>,
}

/// A point that a client is shown the surroundings of.
#[derive(Clone)]
struct Anchor {
    space: Space,
    position: Vec3,
}

impl Anchor {
    /// Infinite for something in another space.
    fn distance(&self, space: &Space, point: Vec2) -> f32 {
        if space.covers(&self.space) { self.position.xz().distance(point) } else { f32::INFINITY }
    }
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
    bodies: Query<(&Transform, &Identity, &Space)>,
    (gates, registry): (Query<&Gate>, Res<Registry>),
    mut audiences: Query<&mut Audience>,
    players: Query<(Entity, &Owner, (&Space, &Transform), &Copies, Option<&Journey>)>,
    mut clients: Query<&mut Shown>,
) {
    let discontinuous = std::mem::take(&mut discontinuous.0);
    let appeared: Vec<_> = bodies
        .iter_many(&discontinuous)
        .map(|(at, identity, space)| {
            (space, at.translation.xz(), Kind::from(identity) == Kind::Player)
        })
        .collect();
    let discontinuous = EntityHashSet::from_iter(discontinuous);
    let (mut ranker, mut held) = (Ranker::new(&nearby), <[Vec<_>; Kind::COUNT]>::default());
    let (mut incumbents, mut chosen) = (Roll::default(), Roll::default());
    let is_standing = |&(gate, _): &(Entity, Vec3)| {
        matches!(bodies.get(gate), Ok((_, Identity::Gate(_, None), _)))
    };
    let mut standing = Vec::<(Entity, Vec3)>::new();
    for (player, owner, (space, at), copies, journey) in players {
        let Some(Ok(shown)) = owner.0.entity().map(|client| clients.get_mut(client)) else {
            continue;
        };
        let (is_new, shown) = (shown.is_added(), shown.into_inner());
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            match &mut shown.origin {
                Some(origin) if origin.space == *space => origin.position = at.translation,
                origin => *origin = Some(Anchor { space: space.clone(), position: at.translation }),
            }
        }
        let end =
            journey.map(|it| Anchor { space: it.space().clone(), position: it.arrival().position });
        let stage = journey.map(|journey| (journey.attempt(), journey.phase()));
        let is_near = |&(space, point, is_player): &(&Space, Vec2, bool)| {
            let reach = if is_player { shown.reach } else { SIGHT };
            own_anchors(shown.origin.as_ref(), end.as_ref(), space)
                .chain(&shown.beyond)
                .any(|anchor| anchor.distance(space, point) <= reach)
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

        shown.beyond = shown
            .origin
            .as_ref()
            .and_then(|here| far_side(here, copies, &nearby, &gates, &registry));
        let own = own_anchors(shown.origin.as_ref(), end.as_ref(), space);
        incumbents.clear();
        held.iter_mut().for_each(Vec::clear);
        shown.left.extend(shown.kept.extract_if(.., |&mut entity| {
            let Ok((at, identity, space)) = bodies.get(entity) else { return true };
            incumbents.insert(entity);
            held[Kind::from(identity) as usize].push((entity, space, at.translation.xz()));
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
        for anchor in own.chain(&shown.beyond) {
            shown.anchors.push(anchor.clone());
            let (space, anchor) = (&anchor.space, anchor.position.xz());
            let scope = nearby.scope(space);
            for quota @ Quota(kind, _) in QUOTAS {
                let held = held[kind as usize]
                    .iter()
                    .filter(|it| it.1.covers(space))
                    .map(|it| (it.0, it.2));
                let ranking =
                    ranker.rank(quota, (scope, anchor), held, |it| incumbents.contains(it));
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
            standing
                .extend(nearby.within_scope(Kind::Gate, scope, anchor, SIGHT).filter(is_standing));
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

/// Where a view is, and where its journey leads. A client cannot tell one copy of a space from another, so of
/// two such it gets the one that its character is in.
fn own_anchors<'a>(
    origin: Option<&'a Anchor>,
    end: Option<&'a Anchor>,
    here: &'a Space,
) -> impl Iterator<Item = &'a Anchor> + Clone {
    let clash =
        origin.zip(end).is_some_and(|(a, b)| a.space.id == b.space.id && a.space != b.space);
    origin.into_iter().chain(end).filter(move |anchor| !clash || anchor.space == *here)
}

/// Nothing is chosen for a client whose character is between worlds, but it must still lose sight of
/// whatever goes away. Otherwise it would learn where its neighbours teleport to.
pub(super) fn prune_for_the_absent(
    bodies: Query<(&Space, &Transform)>,
    clients: Query<&mut Shown>,
) {
    for mut shown in clients {
        let Some(viewer) = shown.viewer.filter(|&it| !bodies.contains(it)) else { continue };
        let Shown { kept, left, anchors, .. } = &mut *shown;
        let is_in_sight = |(space, at): (&Space, &Transform)| {
            anchors
                .iter()
                .any(|anchor| anchor.distance(space, at.translation.xz()) * INCUMBENCY <= SIGHT)
        };
        left.extend(
            kept.extract_if(.., |it| *it != viewer && !bodies.get(*it).is_ok_and(is_in_sight)),
        );
    }
}

/// Where the nearest gate leads, of those that a player is in front of.
fn far_side(
    &Anchor { ref space, position: here }: &Anchor,
    copies: &Copies,
    nearby: &Nearby,
    gates: &Query<&Gate>,
    registry: &Registry,
) -> Option<Anchor> {
    let near = nearby.within(Kind::Gate, space, here.xz(), Gate::SIGHT).map(|(gate, _)| gate);
    let facing = gates.iter_many(near).filter(|gate| gate.shows_to(here));
    let nearest = nearest_in_reach(here, Gate::SIGHT, facing, |gate| gate.at.position)?;
    let end = registry.destination(&nearest.destination)?;
    let beyond =
        Anchor { space: copies.resolve(space, &end.space)?, position: end.arrival.position };
    registry.crossing_to(&nearest.destination).is_none().then_some(beyond)
}
