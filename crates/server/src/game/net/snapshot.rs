//! Tells each client what has changed among its neighbours.

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    platform::collections::hash_map::Entry,
    prelude::*,
};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        character::{Attire, Body, Health, Identity, Progress, Swing},
        protocol::{
            LARGEST_UNRELIABLE,
            encoded::Encoded,
            snapshot::{Changes, EntitySnapshot, Glimpse, NetEntityId, Walkers},
        },
        sheet::Sheet,
        world::Grounds,
    },
    teleport::{Arrival, Space, Teleporting},
};

use super::{
    interest::{self, Shown},
    looks::Looker,
};
use crate::{
    game::play::step::{GameSystems, SnapshotPlan, snapshot_number},
    teleport::Traveller,
};

/// What one message has room for, after its snapshot number and its length.
const WALKERS_ROOM: usize = LARGEST_UNRELIABLE - 8;
/// One who looks in is told something this often, even if nothing has changed.
const SNAPSHOTS_PER_SIGN_OF_LIFE: u32 = 3;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EndedTeleports>().add_observer(end_teleporting).add_systems(
        FixedUpdate,
        (
            dress_again.run_if(resource_changed::<Catalogue>),
            update_spaces,
            update_bodies,
            interest::choose_neighbours,
            interest::prune_for_the_absent,
            send,
        )
            .chain()
            .in_set(GameSystems::Snapshot),
    );
}

/// Since the last snapshot. The end of a teleport leaves no component to show a change.
#[derive(Resource, Default)]
struct EndedTeleports(EntityHashSet);

fn end_teleporting(remove: On<Remove, Teleporting>, mut ended: ResMut<EndedTeleports>) {
    ended.0.insert(remove.entity);
}

/// New content can change what a worn item looks like.
fn dress_again(sheets: Query<&mut Sheet>) {
    sheets.into_iter().for_each(|mut sheet| sheet.set_changed());
}

/// New content can number the spaces anew.
fn update_spaces(grounds: Res<Grounds>, things: Query<(&mut Body, Ref<Space>)>) {
    for (body, space) in things.into_iter().filter(|it| it.1.is_changed() || grounds.is_changed()) {
        let index = grounds.index_of(&space).unwrap_or_default();
        body.map_unchanged(|body| &mut body.space).set_if_neq(index);
    }
}

fn update_bodies(
    catalogue: Res<Catalogue>,
    characters: Query<
        (&mut Body, &Transform, &Health, &Swing, &Progress, Option<&Traveller>, Option<Ref<Sheet>>),
        Or<(
            Changed<Transform>,
            Changed<Health>,
            Changed<Swing>,
            Changed<Progress>,
            Changed<Sheet>,
        )>,
    >,
) {
    for (mut body, transform, &health, &swing, &progress, traveller, sheet) in characters {
        let Arrival { position, facing } = transform.into();
        let jumps = traveller.map(Traveller::jumps).unwrap_or_default();
        let changed = sheet.filter(DetectChanges::is_changed);
        let attire = changed.map_or(body.attire, |sheet| Attire::of(&sheet, &catalogue));
        let now = Body { position, facing, jumps, health, swing, progress, attire, ..*body };
        body.set_if_neq(now);
    }
}

/// A thing that has changed since the last snapshot.
enum Fresh {
    /// It has only walked on, so the next snapshot makes up for losing this one.
    Walking,
    /// It has stopped, or its teleport has changed, and watchers must hear of that.
    Lasting,
}

fn send(
    (time, plan): (Res<Time<Fixed>>, Res<SnapshotPlan>),
    moved: Query<Entity, Changed<Body>>,
    teleporting: Query<Entity, Changed<Teleporting>>,
    mut ended: ResMut<EndedTeleports>,
    things: Query<(&Identity, &Body, Option<&Teleporting>)>,
    clients: Query<(Entity, &mut Shown, Option<&Looker>)>,
    mut reliable: MessageWriter<ToClients<Changes>>,
    mut unreliable: MessageWriter<ToClients<Walkers>>,
) -> Result {
    let snapshot = snapshot_number(&time);
    let sight = |entity| {
        let (identity, &body, teleporting) = things.get(entity).ok()?;
        Some((
            identity,
            EntitySnapshot { id: NetEntityId(entity), body, teleporting: teleporting.cloned() },
        ))
    };
    let (mut fresh, mut entity_snapshots) = (EntityHashMap::default(), Encoded::default());
    let lasting = teleporting.iter().chain(ended.0.drain()).map(|entity| (entity, true));
    for (entity, is_lasting) in lasting.chain(moved.iter().map(|entity| (entity, false))) {
        if let Entry::Vacant(place) = fresh.entry(entity)
            && let Some((_, entity_snapshot)) = sight(entity)
        {
            let is_walking = !is_lasting && entity_snapshot.body.progress.walking;
            let how = if is_walking { Fresh::Walking } else { Fresh::Lasting };
            place.insert((how, entity_snapshots.push(&entity_snapshot)?));
        }
    }

    let (mut introduced, mut introductions) = (EntityHashMap::default(), Encoded::default());
    let (mut entered, mut changed, mut walking) = <(Encoded<_>, Encoded<_>, Encoded<_>)>::default();
    for (client, mut shown, looker) in clients {
        for &entity in &shown.entered {
            let span = match introduced.entry(entity) {
                Entry::Occupied(span) => span.into_mut(),
                Entry::Vacant(place) => {
                    let Some((identity, entity_snapshot)) = sight(entity) else { continue };
                    place.insert(introductions.push(&(identity.clone(), entity_snapshot))?)
                }
            };
            entered.copy(&introductions, span);
        }

        let targets = SendTargets::Single(client.into());
        let mut send_walkers = |entity_snapshots| {
            unreliable
                .write(ToClients { targets, message: Walkers { snapshot, entity_snapshots } });
        };
        for (how, span) in shown.kept.iter().filter_map(|entity| fresh.get(entity)) {
            match how {
                Fresh::Walking => {
                    if walking.size() + span.size() > WALKERS_ROOM {
                        send_walkers(walking.take());
                    }
                    walking.copy(&entity_snapshots, span);
                }
                Fresh::Lasting => changed.copy(&entity_snapshots, span),
            }
        }
        if !walking.is_empty() {
            send_walkers(walking.take());
        }

        let changes = Changes {
            snapshot,
            left: shown.left.iter().copied().map(NetEntityId).collect(),
            entered: entered.take(),
            changed: changed.take(),
            populated: shown.populated,
            glimpse: shown
                .glimpse
                .or(looker.map(|it| if it.0.is_some() { Glimpse::Live } else { Glimpse::Refused })),
        };
        let is_due =
            looker.is_some() && plan.includes_multiple(snapshot.0, SNAPSHOTS_PER_SIGN_OF_LIFE);
        if !changes.is_empty() || shown.glimpse.is_some() || is_due {
            reliable.write(ToClients { targets, message: changes });
        }
        shown.count_as_told();
    }
    Ok(())
}
