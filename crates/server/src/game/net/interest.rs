//! Chooses what each client is shown: its nearest neighbours, those at its destination, and those beyond
//! the nearest gate. One who looks in from another world has only the last two.
//!
//! Walking changes who those are slowly, so clients take turns to have them chosen. A spawn, a
//! despawn or a teleport is not left to wait for a turn.

mod chooser;
mod far_side;
mod ranking;
mod shown;

use std::mem::take;

use bevy::prelude::*;
use bevy_replicon::prelude::*;
use farstep_shared::{
    game::{character::Body, content::SharedContent, protocol::snapshot::Glimpse},
    teleport::{Copies, Journey, Phase, Space, Teleported},
};

use super::looks::Looker;
use crate::{
    game::play::{
        monsters::Audience,
        nearby::Nearby,
        step::{SnapshotPlan, snapshot_number},
    },
    teleport::Owner,
};
use chooser::{Bodies, Chooser};
use far_side::Gates;
pub use far_side::{CopyHosts, GateAbroad};
use ranking::{INCUMBENCY, SIGHT};
use shown::Anchor;
pub(super) use shown::Shown;

const SNAPSHOTS_PER_TURN: u32 = 5;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Discontinuous>()
        .init_resource::<CopyHosts>()
        .register_required_components::<AuthorizedClient, Shown>()
        .register_required_components::<AuthorizedClient, GateAbroad>()
        .register_required_components::<Looker, Shown>()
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

pub(super) fn choose_neighbours(
    (time, plan, content): (Res<Time<Fixed>>, Res<SnapshotPlan>, Res<SharedContent>),
    mut discontinuous: ResMut<Discontinuous>,
    (nearby, bodies, gates): (Res<Nearby>, Bodies, Gates),
    mut audiences: Query<&mut Audience>,
    players: Query<(Entity, &Owner, (&Space, &Transform), &Copies, Option<&Journey>)>,
    mut clients: Query<(&mut Shown, &mut GateAbroad)>,
    callers: Query<(Entity, &mut Shown, Option<Ref<Looker>>), Without<GateAbroad>>,
) {
    let (now, snapshot) = (time.elapsed(), snapshot_number(&time));
    let mut chooser = Chooser::new(&nearby, bodies.as_readonly(), now, take(&mut discontinuous.0));
    let has_its_turn = |it: Entity| {
        plan.includes_multiple(snapshot.0.wrapping_add(it.index_u32()), SNAPSHOTS_PER_TURN)
    };

    for (player, owner, (space, at), copies, journey) in players {
        let Some(Ok((shown, mut abroad))) = owner.0.entity().map(|it| clients.get_mut(it)) else {
            continue;
        };
        let shown = shown.into_inner();
        if journey.is_none_or(|journey| journey.phase() != Phase::Arriving) {
            match &mut shown.origin {
                Some(origin) if origin.space == *space => origin.position = at.translation,
                origin => *origin = Some(Anchor { space: space.clone(), position: at.translation }),
            }
        }
        let stage = journey.map(|journey| (journey.attempt(), journey.phase()));
        let is_due = has_its_turn(player)
            || shown.viewer != Some(player)
            || shown.journey != stage
            || chooser.has_news_for(shown);
        if !is_due {
            continue;
        }

        // The end of a journey to another world is for that world to show.
        let journey = journey.filter(|it| it.world_ahead(gates.registry.world()).is_none());
        let end = journey.map(|it| Anchor::from(it.target()));
        shown.anchors.clear();
        shown.anchors.extend(own_anchors(shown.origin.as_ref(), end.as_ref(), space).cloned());
        let origin = shown.origin.as_ref();
        abroad.0 = match origin.and_then(|it| gates.far_side((&it.space, it.position), copies)) {
            Some((far_side, Some(world))) => Some((world.clone(), far_side)),
            here => {
                shown.anchors.extend(here.map(|(far_side, _)| Anchor::from(&far_side.arrival)));
                None
            }
        };
        (shown.viewer, shown.journey) = (Some(player), stage);
        chooser.choose(shown, &mut audiences);
        shown.announce(journey.map(Journey::attempt));
    }

    let edition = (!callers.is_empty()).then(|| content.content().edition.digest);
    for (client, shown, looker) in callers {
        let shown = shown.into_inner();
        let viewpoints = looker.as_ref().and_then(|it| it.0.as_ref());
        let edition = edition.filter(|_| viewpoints.is_some());
        let told = std::mem::replace(&mut shown.edition, edition);
        let Some(looker) = &looker else {
            if told.is_some() {
                *shown = Shown {
                    left: take(&mut shown.kept),
                    glimpse: Some(Glimpse::Over),
                    ..default()
                };
            }
            continue;
        };
        shown.glimpse = edition.filter(|_| told != edition).map(Glimpse::Edition);
        if has_its_turn(client) || looker.is_changed() || chooser.has_news_for(shown) {
            shown.anchors.clear();
            shown.anchors.extend(looker.points().map(Anchor::from));
            chooser.choose(shown, &mut audiences);
            shown.announce(viewpoints.and_then(|it| Some(it.journey.as_ref()?.0)));
        }
    }
}

/// Where a view is, and where its journey leads. A client cannot tell one copy of a space from another, so of
/// two such it gets the one that its character is in.
fn own_anchors<'a>(
    origin: Option<&'a Anchor>,
    end: Option<&'a Anchor>,
    here: &'a Space,
) -> impl Iterator<Item = &'a Anchor> {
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
                .any(|anchor| anchor.reaches(space, at.translation.xz(), SIGHT / INCUMBENCY))
        };
        left.extend(
            kept.extract_if(.., |it| *it != viewer && !bodies.get(*it).is_ok_and(is_in_sight)),
        );
    }
}
