//! Chooses what each client is shown: its nearest neighbours, and those at its destination.
//!
//! Walking changes who those are slowly, so clients take turns to have them chosen. Whatever is
//! sudden is not left to wait its turn.

mod grid;

use std::time::Duration;

use bevy::{ecs::entity::EntityHashSet, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::character::{Body, Identity},
    teleport::{Attempt, Journey, Phase, Teleported},
};

use super::snapshot_number;
use crate::teleport::Owner;
use grid::{Grid, SIGHT};

/// Counted apart, so that a crowd cannot hide the monster that is attacking.
const MOST_PLAYERS: usize = 32;
const MOST_OTHERS: usize = 24;
const SNAPSHOTS_PER_TURN: u32 = 5;
/// Longer than from one turn to the next.
const ATTENTION_SPAN: Duration = Duration::from_secs(1);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Sudden>()
        .register_required_components::<Body, Audience>()
        .register_required_components::<AuthorizedClient, Shown>()
        .add_observer(|add: On<Add, Body>, mut sudden: ResMut<Sudden>| sudden.0.push(add.entity))
        .add_observer(|gone: On<Remove, Body>, mut sudden: ResMut<Sudden>| {
            sudden.0.push(gone.entity)
        })
        .add_observer(|moved: On<Teleported>, mut sudden: ResMut<Sudden>| {
            sudden.0.push(moved.entity)
        });
}

/// Until when a monster counts as shown to some client.
#[derive(Component, Default)]
pub(super) struct Audience(Duration);

impl Audience {
    pub fn is_watched(&self, now: Duration) -> bool {
        now < self.0
    }
}

/// What has been spawned, despawned or teleported since the last snapshot.
#[derive(Resource, Default)]
pub(super) struct Sudden(Vec<Entity>);

#[derive(Component, Default)]
pub(super) struct Shown {
    /// What the client has yet to be told.
    pub news: News,
    entities: Vec<Entity>,
    /// A player who appears farther away than this is not among the nearest.
    reach: f32,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    origin: Option<Vec2>,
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
    mut sudden: ResMut<Sudden>,
    mut bodies: Query<(Entity, &Transform, &Identity, &mut Audience)>,
    players: Query<(Entity, &Owner, &Transform, Option<&Journey>)>,
    mut clients: Query<&mut Shown>,
) {
    let is_player = |identity: &Identity| matches!(identity, Identity::Player(_));
    let (mut crowd, mut others) = (Grid::default(), Grid::default());
    for (entity, at, identity, _) in &bodies {
        if is_player(identity) { &mut crowd } else { &mut others }
            .insert(entity, at.translation.xz());
    }
    let sudden = std::mem::take(&mut sudden.0);
    let appeared: Vec<_> = bodies
        .iter_many(&sudden)
        .map(|(_, at, identity, _)| (at.translation.xz(), is_player(identity)))
        .collect();

    let (mut incumbents, mut chosen, mut wanted) =
        (EntityHashSet::new(), EntityHashSet::new(), Vec::new());
    for (player, owner, at, journey) in players {
        let Some(Ok(mut shown)) = owner.0.entity().map(|client| clients.get_mut(client)) else {
            continue;
        };
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            shown.origin = Some(at.translation.xz());
        }
        let anchors =
            shown.origin.into_iter().chain(journey.map(|journey| journey.arrival().position.xz()));
        let stage = journey.map(|journey| (journey.attempt(), journey.phase()));
        let is_near = |&(point, is_player): &(Vec2, bool)| {
            anchors
                .clone()
                .any(|anchor| anchor.distance(point) <= if is_player { shown.reach } else { SIGHT })
        };
        let is_due = snapshot_number(&time)
            .0
            .wrapping_add(player.index_u32())
            .is_multiple_of(SNAPSHOTS_PER_TURN)
            || shown.is_added()
            || shown.journey != stage
            || appeared.iter().any(is_near)
            || sudden.iter().any(|entity| shown.entities.contains(entity));
        if !is_due {
            continue;
        }

        incumbents.clear();
        incumbents.extend(&shown.entities);
        wanted.clear();
        wanted.push(player);
        let mut reach = 0.0;
        for anchor in anchors {
            reach = crowd.nearest(anchor, MOST_PLAYERS, &incumbents, &mut wanted).max(reach);
            let first_other = wanted.len();
            others.nearest(anchor, MOST_OTHERS, &incumbents, &mut wanted);
            let mut watched = bodies.iter_many_mut(&wanted[first_other..]);
            while let Some((.., mut audience)) = watched.fetch_next() {
                audience.0 = time.elapsed() + ATTENTION_SPAN;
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
