//! Chooses what each client is shown: its nearest neighbours, those at its destination, and those beyond
//! the nearest gate.
//!
//! Walking changes who those are slowly, so clients take turns to have them chosen. A spawn, a
//! despawn or a teleport is not left to wait for a turn.

use std::{ops::Range, time::Duration};

use bevy::{ecs::entity::EntityHashSet, platform::collections::HashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        character::{Body, Identity},
        reach::nearest_in_reach,
    },
    teleport::{Attempt, Gate, Journey, Phase, Registry, Teleported},
};

use crate::{
    game::play::{
        monsters::Audience,
        nearby::{Kind, Nearby},
        step::snapshot_number,
    },
    teleport::Owner,
};

/// How far anyone can see, in metres.
const SIGHT: f32 = 90.0;
/// What is shown already counts as this much nearer, so that nothing flickers at the edge.
const INCUMBENCY: f32 = 0.85;
/// Counted apart, so that neither a crowd nor a field of loot can hide the monster that is attacking.
const MOST: [(Kind, usize); 4] =
    [(Kind::Player, 32), (Kind::Monster, 24), (Kind::Loot, 24), (Kind::Gate, 16)];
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
    /// What the client has yet to be told.
    pub news: News,
    entities: Vec<Entity>,
    /// A player who appears farther away than this is not among the nearest.
    reach: f32,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    origin: Option<Vec3>,
    /// The far side of the gate that it stood before when they were chosen.
    beyond: Option<Vec2>,
    /// The journey that they were chosen for.
    journey: Option<(Attempt, Phase)>,
}

impl Shown {
    pub fn entities(&self) -> &[Entity] {
        &self.entities
    }
}

#[derive(Default)]
pub(super) struct News {
    pub entered: Vec<Entity>,
    pub left: Vec<Entity>,
    /// The journey whose destination is among them for the first time.
    pub populated: Option<Attempt>,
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
    let (mut shortlists, mut ranking, mut held) =
        (Shortlists::default(), Ranking::default(), Vec::new());
    let (mut incumbents, mut chosen, mut wanted) =
        (EntityHashSet::new(), EntityHashSet::new(), Vec::new());
    for (player, owner, at, journey) in players {
        let Some(Ok(mut shown)) = owner.0.entity().map(|client| clients.get_mut(client)) else {
            continue;
        };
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
            || shown.is_added()
            || shown.journey != stage
            || appeared.iter().any(is_near)
            || (!discontinuous.is_empty()
                && shown.entities.iter().any(|it| discontinuous.contains(it)));
        if !is_due {
            continue;
        }

        shown.beyond = shown.origin.and_then(|here| far_side(here, &nearby, &gates, &registry));
        let anchors = own.chain(shown.beyond);
        incumbents.clear();
        incumbents.extend(&shown.entities);
        held.clear();
        held.extend(shown.entities.iter().filter_map(|&entity| {
            let (at, identity) = bodies.get(entity).ok()?;
            Some((entity, Kind::from(identity), at.translation.xz()))
        }));
        wanted.clear();
        wanted.push(player);
        let mut reach = 0.0;
        for (anchor, (kind, most)) in anchors.flat_map(|anchor| MOST.map(|quota| (anchor, quota))) {
            let staying = held.iter().filter(|(_, other, _)| *other == kind);
            let staying =
                staying.map(|&(entity, _, at)| (at.distance(anchor) * INCUMBENCY, entity));
            // One more than there is room for, to learn how near a newcomer would have to be.
            let others = shortlists.get(&nearby, kind, anchor, most + 1);
            // The last metre of advantage settles a crowd that stands on one spot.
            let others =
                others.filter(|(_, it)| !incumbents.contains(it)).map(|(far, it)| (far + 1.0, it));
            let cut_off = ranking.keep_nearest(staying.chain(others), most);
            let first = wanted.len();
            wanted.extend(ranking.0.iter().map(|&(_, entity)| entity));
            match kind {
                Kind::Player => reach = cut_off.max(reach),
                Kind::Monster => {
                    let mut watched = audiences.iter_many_mut(&wanted[first..]);
                    while let Some(mut audience) = watched.fetch_next() {
                        audience.0 = time.elapsed() + ATTENTION_SPAN;
                    }
                }
                Kind::Loot | Kind::Gate => (),
            }
        }
        chosen.clear();
        wanted.retain(|&entity| chosen.insert(entity));
        let without = |all: &[Entity], some: &EntityHashSet| {
            all.iter().copied().filter(|entity| !some.contains(entity)).collect()
        };
        let [attempt, announced] =
            [stage, shown.journey].map(|stage| stage.map(|(attempt, _)| attempt));
        shown.news = News {
            entered: without(&wanted, &incumbents),
            left: without(&shown.entities, &chosen),
            populated: attempt.filter(|_| attempt != announced),
        };
        shown.entities.clone_from(&wanted);
        (shown.reach, shown.journey) = (reach, stage);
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

/// The nearest of a kind to each point that has been asked about in this snapshot. A crowd that goes to
/// one place asks about one point.
#[derive(Default)]
struct Shortlists {
    places: HashMap<(Kind, [u32; 2]), Range<usize>>,
    entries: Vec<(u32, Entity)>,
    ranking: Ranking,
}

impl Shortlists {
    fn get(
        &mut self,
        nearby: &Nearby,
        kind: Kind,
        point: Vec2,
        length: usize,
    ) -> impl Iterator<Item = (f32, Entity)> {
        let place =
            self.places.entry((kind, point.to_array().map(f32::to_bits))).or_insert_with(|| {
                let near =
                    nearby.within(kind, point, SIGHT).map(|(it, at)| (at.xz().distance(point), it));
                self.ranking.keep_nearest(near, length);
                let start = self.entries.len();
                self.entries.extend(&self.ranking.0);
                start..self.entries.len()
            });
        self.entries[place.clone()].iter().map(|&(bits, entity)| (f32::from_bits(bits), entity))
    }
}

/// Candidates by distance. A distance is kept as its bits, which sort as it does and faster.
#[derive(Default)]
struct Ranking(Vec<(u32, Entity)>);

impl Ranking {
    /// Returns how near a newcomer would have to be to join them.
    fn keep_nearest(
        &mut self,
        candidates: impl Iterator<Item = (f32, Entity)>,
        most: usize,
    ) -> f32 {
        self.0.clear();
        candidates
            .filter(|&(distance, _)| distance <= SIGHT)
            .for_each(|(distance, entity)| self.0.push((distance.to_bits(), entity)));
        if self.0.len() <= most {
            return SIGHT;
        }
        let (_, &mut (first_left_out, _), _) = self.0.select_nth_unstable_by_key(most, |it| it.0);
        self.0.truncate(most);
        f32::from_bits(first_left_out)
    }
}
