//! Offers between players in two worlds.
//!
//! Each world keeps an ordinary offer, with a [`StandIn`] for the other player, so every limit and every
//! ending is the plugin's own. Letters keep the two in step. If one is lost, both still expire.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{name::PlayerName, protocol::Notice},
    teleport::{
        Arrival, OfferEnding, OfferId, OfferKind, RouteId, Routes, TeleportRequest, WorldId,
    },
};

use super::{
    post::{self, Asked, OfferStep, Subject},
    seats,
};
use crate::{
    game::play::{
        abroad::{Abroad, SaidYes, StandIn},
        account::Account,
        roster::Roster,
        travel::visit,
    },
    teleport::{OfferEnded, Owner, Target, TeleportWorldExt, Traveller, crossing::end_offer},
};

/// Where stand-ins stand, far from anything that could be discovered.
const NOWHERE: Vec3 = Vec3::splat(1e6);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bridges>()
        .add_observer(|asked: On<Asked>, mut commands: Commands| {
            let Asked { subject, from: there, .. } = asked.clone();
            commands.queue(move |world: &mut World| hear(world, subject, there));
        })
        .add_observer(|yes: On<SaidYes>, mut commands: Commands| {
            let offer = yes.0;
            commands.queue(move |world: &mut World| match offer.kind {
                OfferKind::Summon => tell(world, offer.id, OfferStep::Where),
                _ => say_where(world, offer.id),
            });
        })
        .add_observer(|ended: On<OfferEnded>, mut commands: Commands| {
            let (id, reason) = (ended.offer.id, ended.reason);
            commands.queue(move |world: &mut World| {
                tell(world, id, OfferStep::Ended(reason));
                world.resource_mut::<Bridges>().0.remove(&id);
                dismiss_stand_ins(world);
            });
        });
}

/// By the id that each offer has in this world.
#[derive(Resource, Default)]
struct Bridges(BTreeMap<OfferId, Bridge>);

#[derive(Clone)]
struct Bridge {
    from: PlayerName,
    to: PlayerName,
    /// The id that it has in the asker's world.
    id: OfferId,
    /// The one of the two who is in this world, and the other's stand-in.
    local: Entity,
    stand_in: Entity,
    there: WorldId,
}

pub(super) fn make(
    world: &mut World,
    asker: Entity,
    to: PlayerName,
    kind: OfferKind,
    there: WorldId,
) -> Result<(), Notice> {
    let from = world.entity(asker).components::<&Account>().name.clone();
    let stand_in = stand_in(world, &to);
    let made = visit::offer_to(world, asker, stand_in, &to, kind).map(|id| {
        let bridge = Bridge { from, to, id, local: asker, stand_in, there };
        world.resource_mut::<Bridges>().0.insert(id, bridge);
        tell(world, id, OfferStep::Made(kind));
    });
    dismiss_stand_ins(world);
    made
}

fn hear(world: &mut World, subject: Subject, there: WorldId) {
    let Subject::Offer { from, to, id, step } = subject else { return };
    let mut bridges = world.resource::<Bridges>().0.iter();
    let own =
        bridges.find(|(_, it)| (&it.from, &it.to, it.id) == (&from, &to, id)).map(|(&own, _)| own);
    match (step, own) {
        (OfferStep::Made(kind), _) => mirror(world, from, to, id, kind, there),
        (OfferStep::Where, Some(own)) => say_where(world, own),
        (OfferStep::Come(meeting), Some(own)) => set_out(world, own, meeting),
        (OfferStep::Ended(reason), Some(own)) => {
            // Without its bridge, its ending is not sent back.
            world.resource_mut::<Bridges>().0.remove(&own);
            end_offer(world, own, reason);
        }
        (_, None) => (),
    }
}

fn mirror(
    world: &mut World,
    from: PlayerName,
    to: PlayerName,
    id: OfferId,
    kind: OfferKind,
    there: WorldId,
) {
    let asked = world.resource::<Roster>().get(&to).filter(|&it| world.get::<Owner>(it).is_some());
    // The letter that ended the last one may have been lost.
    if let Some(stale) = asked.and_then(|asked| visit::open_offer(world, &from, asked)) {
        end_offer(world, stale.id, OfferEnding::Expired);
        world.flush();
    }
    let stand_in = stand_in(world, &from);
    match asked.map(|local| (local, visit::offer_to(world, stand_in, local, &to, kind))) {
        Some((local, Ok(own))) => {
            world
                .resource_mut::<Bridges>()
                .0
                .insert(own, Bridge { from, to, id, local, stand_in, there });
        }
        refused => {
            let is_dead = matches!(refused, Some((_, Err(Notice::NoOffersWithTheDead))));
            let step =
                OfferStep::Ended(if is_dead { OfferEnding::Dead } else { OfferEnding::Left });
            post::tell(world, there, Subject::Offer { from, to, id, step });
        }
    }
    dismiss_stand_ins(world);
}

/// Only after a Yes does a position leave this world.
fn say_where(world: &mut World, own: OfferId) {
    let host = world.resource::<Bridges>().0.get(&own).map(|bridge| bridge.local);
    if let Some(meeting) = host.and_then(|host| world.get::<Transform>(host)).map(Arrival::from) {
        tell(world, own, OfferStep::Come(meeting));
    }
}

/// A refusal is for the traveller alone to hear, and leaves the offer open.
fn set_out(world: &mut World, own: OfferId, meeting: Arrival) {
    let Some(Bridge { local, there, .. }) = world.resource::<Bridges>().0.get(&own).cloned() else {
        return;
    };
    let Some(route) = world.resource::<Routes>().get(&RouteId::VISIT).cloned() else { return };
    let request =
        TeleportRequest::Custom { route: RouteId::VISIT, destination: Some(there.as_str().into()) };
    seats::when_known(world, local, there, route, move |world, _| {
        if world.resource::<Bridges>().0.contains_key(&own)
            && world.request_teleport_to(local, request, Target::Point(meeting)).is_ok()
        {
            end_offer(world, own, OfferEnding::Accepted);
        }
    });
}

fn tell(world: &mut World, own: OfferId, step: OfferStep) {
    if let Some(Bridge { from, to, id, there, .. }) =
        world.resource::<Bridges>().0.get(&own).cloned()
    {
        post::tell(world, there, Subject::Offer { from, to, id, step });
    }
}

fn stand_in(world: &mut World, name: &PlayerName) -> Entity {
    let known = world.resource::<Abroad>().0.get(&name.key()).copied();
    known.unwrap_or_else(|| {
        let body = (Traveller::default(), Transform::from_translation(NOWHERE));
        let stand_in = world.spawn((StandIn(name.clone()), body)).id();
        world.resource_mut::<Abroad>().0.insert(name.key(), stand_in);
        stand_in
    })
}

/// Those that are party to no offer.
fn dismiss_stand_ins(world: &mut World) {
    let idle: Vec<_> = world.resource_scope(|world, mut abroad: Mut<Abroad>| {
        let bridges = &world.resource::<Bridges>().0;
        abroad
            .0
            .extract_if(.., |_, it| bridges.values().all(|bridge| bridge.stand_in != *it))
            .collect()
    });
    idle.into_iter().for_each(|(_, stand_in)| _ = world.despawn(stand_in));
}
