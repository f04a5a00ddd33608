//! Tells each client what has changed among its neighbours.

use std::{mem::take, ops::Range};

use bevy::{
    ecs::entity::{EntityHashMap, EntityHashSet},
    prelude::*,
};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Slot},
        character::{Body, Health, Identity, Progress, Swing},
        protocol::{
            LARGEST_UNRELIABLE,
            snapshot::{Changes, Mark, Sighting, Walkers},
        },
        sheet::Sheet,
    },
    teleport::{Arrival, Teleporting},
};

use super::interest::{self, Shown};
use crate::{
    game::play::step::{GameSystems, snapshot_number},
    teleport::Traveller,
};

/// What one message has room for, after its snapshot number and its length.
const WALKERS_ROOM: usize = LARGEST_UNRELIABLE - 8;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<EndedTeleports>().add_observer(end_teleporting).add_systems(
        FixedUpdate,
        (
            dress_again.run_if(resource_changed::<Catalogue>),
            update_bodies,
            interest::choose_neighbours,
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

fn update_bodies(
    catalogue: Res<Catalogue>,
    characters: Query<
        (&mut Body, &Transform, &Health, &Swing, &Progress, Option<&Traveller>, Option<&Sheet>),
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
        let mut worn =
            sheet.iter().flat_map(|sheet| &sheet.equipped).filter_map(|id| catalogue.items.get(id));
        let cloaked = worn.any(|item| item.slot == Some(Slot::Back));
        let jumps = traveller.map(Traveller::jumps).unwrap_or_default();
        let companion = sheet.and_then(|sheet| sheet.companion(&catalogue));
        body.set_if_neq(Body {
            position,
            facing,
            jumps,
            health,
            swing,
            progress,
            cloaked,
            companion,
        });
    }
}

/// A thing that has changed since the last snapshot.
enum Fresh {
    /// It has only walked on, so the next snapshot makes up for losing this one. The range is where
    /// its sighting lies among the encoded ones.
    Walking(Range<usize>),
    /// It has stopped, or its teleport has changed, and watchers must hear of that.
    Lasting,
}

fn send(
    time: Res<Time<Fixed>>,
    moved: Query<Entity, Changed<Body>>,
    teleporting: Query<Entity, Changed<Teleporting>>,
    mut ended: ResMut<EndedTeleports>,
    things: Query<(&Identity, &Body, Option<&Teleporting>)>,
    clients: Query<(Entity, &mut Shown)>,
    mut reliable: MessageWriter<ToClients<Changes>>,
    mut unreliable: MessageWriter<ToClients<Walkers>>,
) -> Result {
    let snapshot = snapshot_number(&time);
    let sight = |entity| {
        let (identity, &body, teleporting) = things.get(entity).ok()?;
        Some((identity, Sighting { mark: Mark(entity), body, teleporting: teleporting.cloned() }))
    };
    let (mut fresh, mut walkers) = (EntityHashMap::default(), Vec::new());
    for (entity, (_, sighting)) in moved.iter().filter_map(|entity| Some((entity, sight(entity)?)))
    {
        let start = walkers.len();
        if sighting.body.progress.walking {
            sighting.encode(&mut walkers)?;
            fresh.insert(entity, Fresh::Walking(start..walkers.len()));
        } else {
            fresh.insert(entity, Fresh::Lasting);
        }
    }

    fresh.extend(teleporting.iter().chain(ended.0.drain()).map(|entity| (entity, Fresh::Lasting)));

    let mut encoded = Vec::new();
    for (client, mut shown) in clients {
        let news = take(&mut shown.news);
        let entered = news.entered.iter().filter_map(|&entity| sight(entity));
        let mut changes = Changes {
            snapshot,
            left: news.left.into_iter().map(Mark).collect(),
            entered: entered.map(|(identity, sighting)| (identity.clone(), sighting)).collect(),
            changed: Vec::new(),
            populated: news.populated,
        };
        let targets = SendTargets::Single(client.into());
        let mut send_walkers = |encoded: &mut Vec<u8>| {
            let message = Walkers { snapshot, encoded: encoded.clone() };
            unreliable.write(ToClients { targets, message });
            encoded.clear();
        };
        for (entity, fresh) in
            shown.entities().iter().filter_map(|entity| Some((*entity, fresh.get(entity)?)))
        {
            match fresh {
                Fresh::Walking(range) => {
                    if encoded.len() + range.len() > WALKERS_ROOM {
                        send_walkers(&mut encoded);
                    }
                    encoded.extend_from_slice(&walkers[range.clone()]);
                }
                Fresh::Lasting if news.entered.contains(&entity) => (),
                Fresh::Lasting => {
                    changes.changed.extend(sight(entity).map(|(_, sighting)| sighting))
                }
            }
        }
        if !encoded.is_empty() {
            send_walkers(&mut encoded);
        }
        if !changes.is_empty() {
            reliable.write(ToClients { targets, message: changes });
        }
    }
    Ok(())
}
