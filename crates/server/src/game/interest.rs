//! Shows each client only its nearest neighbours, and those at its destination.

use bevy::{platform::collections::HashMap, prelude::*};
use bevy_replicon::{
    prelude::*,
    server::visibility::{
        client_visibility::ClientVisibility, filters_mask::FilterBit, registry::FilterRegistry,
    },
    shared::replication::registry::ReplicationRegistry,
};
use farstep_shared::{
    game::{
        character::{Body, Identity},
        net::NeighboursSent,
    },
    teleport::{Attempt, Journey, Phase},
};

use super::GameSystems;
use crate::teleport::Owner;

const SIGHT: f32 = 90.0;
/// Counted apart, so that a crowd cannot hide the monster that is attacking.
const MOST_PLAYERS: usize = 32;
const MOST_OTHERS: usize = 24;
/// What is shown already counts as this much nearer, so that nothing flickers at the edge.
const INCUMBENCY: f32 = 0.85;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<InSight>()
        .register_required_components::<Body, Audience>()
        .register_required_components::<AuthorizedClient, Shown>()
        .add_systems(
            FixedUpdate,
            (hide_by_default, choose_neighbours).chain().in_set(GameSystems::Snapshot),
        );
}

/// Whether any client was shown this entity in the last snapshot.
#[derive(Component, Default)]
pub(super) struct Audience(bool);

impl Audience {
    pub fn is_watched(&self) -> bool {
        self.0
    }
}

#[derive(Component, Default)]
struct Shown {
    /// Sorted.
    entities: Vec<Entity>,
    /// Where its character last stood with no move behind it. The view stays there until the cut.
    origin: Option<Vec3>,
    announced: Option<Attempt>,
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
}

fn choose_neighbours(
    bit: Res<InSight>,
    mut bodies: Query<(Entity, &Transform, &Identity, &mut Audience)>,
    players: Query<(Entity, &Owner, &Transform, Option<&Journey>)>,
    mut clients: Query<(&mut Shown, &mut ClientVisibility)>,
    mut announcements: MessageWriter<ToClients<NeighboursSent>>,
) {
    let (mut crowd, mut others) = (Grid::default(), Grid::default());
    for (entity, transform, identity, mut audience) in &mut bodies {
        audience.0 = false;
        let grid = if matches!(identity, Identity::Player(_)) { &mut crowd } else { &mut others };
        grid.insert(entity, transform.translation.xz());
    }

    for (player, owner, transform, journey) in players {
        let Some(Ok((mut shown, mut visibility))) =
            owner.0.entity().map(|client| clients.get_mut(client))
        else {
            continue;
        };
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            shown.origin = Some(transform.translation);
        }
        let mut wanted = vec![player];
        for anchor in
            shown.origin.into_iter().chain(journey.map(|journey| journey.arrival().position))
        {
            crowd.nearest(anchor.xz(), MOST_PLAYERS, &shown.entities, &mut wanted);
            others.nearest(anchor.xz(), MOST_OTHERS, &shown.entities, &mut wanted);
        }
        wanted.sort_unstable();
        wanted.dedup();

        for &entity in shown.entities.iter().filter(|entity| wanted.binary_search(entity).is_err())
        {
            if bodies.contains(entity) {
                visibility.set(entity, **bit, false);
            }
        }
        for &entity in &wanted {
            if shown.entities.binary_search(&entity).is_err() {
                visibility.set(entity, **bit, true);
            }
            if let Ok((.., mut audience)) = bodies.get_mut(entity) {
                audience.0 = true;
            }
        }
        shown.entities = wanted;

        if let Some(attempt) = journey.map(Journey::attempt)
            && shown.announced.replace(attempt) != Some(attempt)
        {
            announcements.write(ToClients {
                targets: SendTargets::Single(owner.0),
                message: NeighboursSent(attempt),
            });
        }
    }
}

/// Entities in squares as wide as anyone can see.
#[derive(Default)]
struct Grid(HashMap<IVec2, Vec<(Entity, Vec2)>>);

impl Grid {
    fn square(point: Vec2) -> IVec2 {
        (point * INCUMBENCY / SIGHT).floor().as_ivec2()
    }

    fn insert(&mut self, entity: Entity, point: Vec2) {
        self.0.entry(Self::square(point)).or_default().push((entity, point));
    }

    fn nearest(&self, anchor: Vec2, most: usize, incumbents: &[Entity], into: &mut Vec<Entity>) {
        let squares = (0..9).map(|n| Self::square(anchor) + IVec2::new(n / 3 - 1, n % 3 - 1));
        let mut near: Vec<_> = squares
            .filter_map(|square| self.0.get(&square))
            .flatten()
            .map(|&(entity, point)| match incumbents.binary_search(&entity) {
                // The last metre of advantage settles a crowd that stands on one spot.
                Ok(_) => (point.distance(anchor) * INCUMBENCY - 1.0, entity),
                Err(_) => (point.distance(anchor), entity),
            })
            .filter(|&(distance, _)| distance <= SIGHT)
            .collect();
        if near.len() > most {
            near.select_nth_unstable_by(most, |a, b| a.0.total_cmp(&b.0).then(a.1.cmp(&b.1)));
        }
        into.extend(near.into_iter().take(most).map(|(_, entity)| entity));
    }
}
