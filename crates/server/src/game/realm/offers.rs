//! Offers between players in two worlds.
//!
//! Each world keeps an ordinary offer, with a [`StandIn`] for the other player, so every limit and every
//! ending is the plugin's own. Messages keep the two in step. If one is lost, both still expire.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        name::{NameKey, PlayerName},
        protocol::Notice,
    },
    teleport::{
        Journey, Location, Obstacle, OfferEnding, OfferId, OfferKind, Phase, RecentOffers, RouteId,
        Routes, Space, TeleportCancelled, TeleportRequest, WorldId,
    },
};

use super::{
    crossing::CrossingEnded,
    post::{self, Asked, OfferStep, Subject},
    reservations,
    worlds::Worlds,
};
use crate::{
    game::play::{
        abroad::{Abroad, SaidYes, StandIn},
        account::Account,
        location,
        notices::Notify,
        roster::Roster,
        step::GameSystems,
        travel::visit::{self, SummonsFrom},
    },
    teleport::{OfferEnded, Owner, Target, TeleportControl, TeleportOffers, Traveller},
};

/// Where stand-ins stand, far from anything that could be discovered.
const NOWHERE: Vec3 = Vec3::splat(1e6);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Bridges>()
        .init_resource::<Visits>()
        .add_observer(|asked: On<Asked>, mut commands: Commands| {
            let Asked { subject, from: there, .. } = asked.clone();
            commands.queue(move |world: &mut World| hear(world, subject, there));
        })
        .add_observer(|yes: On<SaidYes>, mut commands: Commands| {
            let offer = yes.0;
            commands.queue(move |world: &mut World| match offer.kind {
                _ if world.resource::<Worlds>().is_cut_off => {
                    world.trigger(Notify { entity: offer.to, notice: Notice::RealmOutOfReach })
                }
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
        })
        .add_observer(call_off)
        .add_observer(|ended: On<CrossingEnded>, mut visits: ResMut<Visits>| {
            if ended.turned_back.is_none() {
                visits.0.remove(&ended.name.key());
            }
        })
        .add_systems(FixedUpdate, end_with_their_worlds.in_set(GameSystems::Think));
}

/// By the id that each offer has in this world.
#[derive(Resource, Default)]
struct Bridges(BTreeMap<OfferId, Bridge>);

/// The accepted offers whose travellers have yet to cross, by traveller.
#[derive(Resource, Default)]
struct Visits(BTreeMap<NameKey, Bridge>);

/// An offer as messages name it.
#[derive(Clone, PartialEq)]
struct Heading {
    from: PlayerName,
    to: PlayerName,
    /// The id that it has in the asker's world.
    id: OfferId,
    /// The other player's world.
    there: WorldId,
}

#[derive(Clone)]
struct Bridge {
    heading: Heading,
    kind: OfferKind,
    /// The one of the two who is in this world, and the other's stand-in.
    local: Entity,
    stand_in: Entity,
    /// The other has been told where to come, and has not answered.
    awaits_guest: bool,
}

impl Heading {
    fn send(&self, world: &mut World, step: OfferStep, place: Option<String>) {
        let Self { from, to, id, there } = self.clone();
        post::tell(world, there, Subject::Offer { from, to, id, step, place });
    }

    fn traveller_and_host(&self, kind: OfferKind) -> [&PlayerName; 2] {
        if kind == OfferKind::Summon { [&self.to, &self.from] } else { [&self.from, &self.to] }
    }
}

pub(super) fn make(
    world: &mut World,
    asker: Entity,
    to: PlayerName,
    kind: OfferKind,
    there: WorldId,
) -> Result<(), Notice> {
    let (account, at) = world.entity(asker).components::<(&Account, &Transform)>();
    let (from, here) = (account.name.clone(), &world.resource::<Worlds>().here);
    let place = (kind == OfferKind::Summon).then(|| {
        format!(
            "{}, in the world {here}",
            world.resource::<Catalogue>().whereabouts(Space::of(world, asker), at.translation)
        )
    });
    let stand_in = stand_in(world, &to);
    let made = visit::offer_to(world, asker, stand_in, &to, kind).map(|id| {
        let heading = Heading { from, to, id, there };
        heading.send(world, OfferStep::Made(kind), place);
        let bridge = Bridge { heading, kind, local: asker, stand_in, awaits_guest: false };
        world.resource_mut::<Bridges>().0.insert(id, bridge);
    });
    dismiss_stand_ins(world);
    made
}

fn hear(world: &mut World, subject: Subject, there: WorldId) {
    let Subject::Offer { from, to, id, step, place } = subject else { return };
    let heading = Heading { from, to, id, there };
    let mut bridges = world.resource::<Bridges>().0.iter();
    let own = bridges.find(|(_, it)| it.heading == heading).map(|(&own, it)| (own, it.local));
    match (step, own) {
        (OfferStep::Made(kind), _) => mirror(world, heading, kind, place),
        (OfferStep::Where, Some((own, _))) => say_where(world, own),
        (OfferStep::Come(meeting), Some((own, _))) => set_out(world, own, meeting),
        (OfferStep::Held, Some((own, local))) => {
            await_guest(world, own, false);
            if let Some(offer) = world.offers_of(local).into_iter().find(|it| it.id == own) {
                visit::tell_of_hold(world, offer, local);
            }
        }
        (OfferStep::Ended(reason), Some((own, _))) => end_quietly(world, own, reason),
        (OfferStep::Ended(_), None) => stop_visit(world, &heading),
        (OfferStep::Refused(notice), Some((own, entity))) => {
            world.trigger(Notify { entity, notice });
            end_quietly(world, own, OfferEnding::Declined);
        }
        (OfferStep::CalledOff(kind), _) => {
            let [traveller, host] = heading.traveller_and_host(kind);
            if let Some(entity) = world.resource::<Roster>().get(host) {
                world.trigger(Notify { entity, notice: Notice::VisitCalledOff(traveller.clone()) });
            }
        }
        (_, None) => (),
    }
}

/// Without its bridge, an offer's ending is not sent to the other world.
fn end_quietly(world: &mut World, own: OfferId, reason: OfferEnding) {
    world.resource_mut::<Bridges>().0.remove(&own);
    world.end_offer(own, reason);
}

fn mirror(world: &mut World, heading: Heading, kind: OfferKind, place: Option<String>) {
    let Heading { from, to, .. } = &heading;
    let asked = world.resource::<Roster>().get(to).filter(|&it| world.get::<Owner>(it).is_some());
    let Some(local) = asked else {
        return heading.send(world, OfferStep::Ended(OfferEnding::Left), None);
    };
    // The message that ended the last one may have been lost.
    if let Some(stale) = visit::open_offer(world, from, local) {
        world.end_offer(stale.id, OfferEnding::Expired);
        world.flush();
    }
    let stand_in = stand_in(world, from);
    // The asker's own world has counted this offer against the limit.
    world.entity_mut(stand_in).insert((SummonsFrom(place), RecentOffers::default()));
    match visit::offer_to(world, stand_in, local, to, kind) {
        Ok(own) => {
            let bridge = Bridge { heading, kind, local, stand_in, awaits_guest: false };
            world.resource_mut::<Bridges>().0.insert(own, bridge);
        }
        Err(Notice::NoOffersWithTheDead) => {
            heading.send(world, OfferStep::Ended(OfferEnding::Dead), None)
        }
        Err(notice) => heading.send(world, OfferStep::Refused(notice), None),
    }
    dismiss_stand_ins(world);
}

/// Only after a Yes does a position leave this world.
fn say_where(world: &mut World, own: OfferId) {
    let Some(Bridge { local: host, kind, .. }) = bridge(world, own) else { return };
    match world
        .get::<Transform>(host)
        .map(|_| location::of(world, host))
        .filter(|_| !world.is_on_a_visit(host))
    {
        Some(meeting) => {
            await_guest(world, own, true);
            tell(world, own, OfferStep::Come(meeting));
        }
        None if kind == OfferKind::Summon => tell(world, own, OfferStep::Held),
        None => world.trigger(Notify { entity: host, notice: Notice::OnAVisit }),
    }
}

/// A refusal's reason is for the traveller alone to hear, and the offer stays open.
fn set_out(world: &mut World, own: OfferId, meeting: Location) {
    let Some(Bridge { local, heading, .. }) = bridge(world, own) else { return };
    let Some(route) = world.resource::<Routes>().get(&RouteId::VISIT).cloned() else { return };
    let target = Target::InWorld(heading.there.clone(), meeting);
    reservations::when_known(world, local, heading.there, route, move |world, _| {
        let Some(bridge) = bridge(world, own) else { return };
        if gives_way(world, &bridge)
            || world.request_teleport_to(local, TeleportRequest::Visit, target).is_err()
        {
            return tell(world, own, OfferStep::Held);
        }
        let traveller = bridge.heading.traveller_and_host(bridge.kind)[0].key();
        world.resource_mut::<Visits>().0.insert(traveller, bridge);
        world.end_offer(own, OfferEnding::Accepted);
    });
}

/// Two who say Yes at once would change places. Both worlds see that, and let the first by name travel.
fn gives_way(world: &World, bridge: &Bridge) -> bool {
    let [traveller, host] = bridge.heading.traveller_and_host(bridge.kind);
    let is_reverse = |it: &&Bridge| (it.local, it.stand_in) == (bridge.local, bridge.stand_in);
    traveller.key() > host.key()
        && world.resource::<Bridges>().0.values().filter(is_reverse).any(|it| it.awaits_guest)
}

/// The host ended the offer while the Yes was on its way, and has been told that it is over.
fn stop_visit(world: &mut World, heading: &Heading) {
    let visit = world.resource::<Visits>().0.values().find(|it| it.heading == *heading);
    let is_casting =
        |it: &Entity| world.get::<Journey>(*it).is_some_and(|it| it.phase() == Phase::Casting);
    if let Some(traveller) = visit.map(|it| it.local).filter(is_casting) {
        _ = world
            .interrupt_teleport(traveller, "The offer ended before your teleport could begin.");
    }
}

fn call_off(
    cancelled: On<TeleportCancelled>,
    mut commands: Commands,
    accounts: Query<&Account>,
    mut visits: ResMut<Visits>,
) {
    let traveller =
        accounts.get(cancelled.entity).ok().filter(|_| cancelled.route == RouteId::VISIT);
    if let Some(Bridge { heading, kind, .. }) =
        traveller.and_then(|it| visits.0.remove(&it.name.key()))
    {
        commands
            .queue(move |world: &mut World| heading.send(world, OfferStep::CalledOff(kind), None));
    }
}

/// A world that has died writes no message to say that its player has left.
fn end_with_their_worlds(mut commands: Commands, bridges: Res<Bridges>, worlds: Res<Worlds>) {
    for (&own, Bridge { heading, .. }) in &bridges.0 {
        let is_known = worlds.card(heading.there.as_str()).is_some();
        if is_known && worlds.obstacle(&heading.there) == Some(Obstacle::Down) {
            commands.queue(move |world: &mut World| world.end_offer(own, OfferEnding::Left));
        }
    }
}

fn bridge(world: &World, own: OfferId) -> Option<Bridge> {
    world.resource::<Bridges>().0.get(&own).cloned()
}

fn await_guest(world: &mut World, own: OfferId, is_awaited: bool) {
    if let Some(bridge) = world.resource_mut::<Bridges>().0.get_mut(&own) {
        bridge.awaits_guest = is_awaited;
    }
}

fn tell(world: &mut World, own: OfferId, step: OfferStep) {
    if let Some(bridge) = bridge(world, own) {
        bridge.heading.send(world, step, None);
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
