//! Tells each client what has changed among its neighbours.

use std::mem::take;

use bevy::{ecs::entity::EntityHashMap, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{
        catalogue::{Catalogue, Slot},
        character::{Body, Health, Identity, Progress, Swing},
        net::snapshot::{Changes, Mark, Sighting, Walkers},
        sheet::Sheet,
    },
    teleport::{Arrival, Teleporting},
};

use super::{
    GameSystems,
    interest::{self, Shown},
    snapshot_number,
};
use crate::teleport::Traveller;

pub(super) fn plugin(app: &mut App) {
    app.add_observer(end_teleporting).add_systems(
        FixedUpdate,
        (update_bodies, interest::choose_neighbours, send).chain().in_set(GameSystems::Snapshot),
    );
}

/// The end of a teleport is a change too, though it leaves no component to show one.
fn end_teleporting(remove: On<Remove, Teleporting>, mut bodies: Query<&mut Body>) {
    bodies.get_mut(remove.entity).into_iter().for_each(|mut body| body.set_changed());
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
        body.set_if_neq(Body { position, facing, jumps, health, swing, progress, cloaked });
    }
}

fn send(
    time: Res<Time<Fixed>>,
    changed: Query<Entity, Or<(Changed<Body>, Changed<Teleporting>)>>,
    things: Query<(&Identity, &Body, Option<&Teleporting>)>,
    clients: Query<(Entity, &mut Shown)>,
    mut reliable: MessageWriter<ToClients<Changes>>,
    mut unreliable: MessageWriter<ToClients<Walkers>>,
) {
    let snapshot = snapshot_number(&time);
    let sight = |entity| {
        let (identity, &body, teleporting) = things.get(entity).ok()?;
        Some((identity, Sighting { mark: Mark(entity), body, teleporting: teleporting.cloned() }))
    };
    let changed: EntityHashMap<_> =
        changed.iter().filter_map(|entity| Some((entity, sight(entity)?.1))).collect();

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
        let mut sightings = Vec::with_capacity(shown.entities().len());
        let known = shown.entities().iter().filter(|entity| !news.entered.contains(entity));
        for sighting in known.filter_map(|entity| changed.get(entity)) {
            if sighting.body.progress.walking { &mut sightings } else { &mut changes.changed }
                .push(sighting.clone());
        }
        let targets = SendTargets::Single(client.into());
        if !sightings.is_empty() {
            unreliable.write(ToClients { targets, message: Walkers { snapshot, sightings } });
        }
        if !changes.is_empty() {
            reliable.write(ToClients { targets, message: changes });
        }
    }
}
