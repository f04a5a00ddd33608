//! Offers between players, and the route that a Yes starts. The plugin keeps the offers. This names them
//! for players.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        name::PlayerName,
        protocol::{Notice, Offer, ServerMessage},
        routes::point_price,
        sheet::Sheet,
    },
    teleport::{
        OfferEnding, OfferId, OfferKind, RouteId, Space, TeleportCancelled, TeleportRequest,
    },
};

use super::{points::Points, routes};
use crate::{
    game::play::{
        abroad::{Abroad, SaidYes, StandIn},
        account::Account,
        notices::{Notify, Unread},
        roster::{self, Roster},
    },
    teleport::{
        OfferEnded, OfferError, OfferMade, OfferRules, Owner, PlanTeleport, Target, TeleportOffer,
        TeleportOffers,
    },
};

/// How many endings a character remembers, to say why a late Yes does nothing.
const MEMORY: usize = 16;

pub(super) fn plugin(app: &mut App) {
    routes::add_built_in(app, RouteId::VISIT, |route, timings| route.with_cast(timings.visit_cast));
    app.init_resource::<Told>()
        .add_observer(plan)
        .add_observer(tell_of_offer)
        .add_observer(tell_of_ending)
        .add_observer(tell_of_cancellation);
}

#[derive(Resource, Default)]
struct Told(BTreeMap<OfferId, Telling>);

/// An open offer as players know it.
struct Telling {
    offer: Offer,
    /// The characters that were told of it.
    hearers: Vec<Entity>,
    /// The asker has been told of a Yes that started nothing. Once is enough, or each Yes could pester them.
    has_been_held: bool,
}

/// On a stand-in that summons: where its player stands, in a few words.
#[derive(Component)]
pub struct SummonsFrom(pub Option<String>);

/// On a traveller: the host of its latest visit.
#[derive(Component)]
struct GuestOf(Entity);

/// How the latest offers to a character ended.
#[derive(Component, Default)]
pub struct PastOffers(VecDeque<(OfferId, OfferEnding)>);

fn plan(mut plan: On<PlanTeleport>, points: Points) {
    if plan.request == TeleportRequest::Visit
        && let Some(meeting) = plan.target.as_ref().and_then(Target::point)
    {
        points.lead_to(&mut plan, Ok(meeting));
    }
}

pub fn offer(
    world: &mut World,
    asker: Entity,
    to: &PlayerName,
    kind: OfferKind,
) -> Result<(), Notice> {
    point_price(world.resource()).ok_or(Notice::NotOffered)?;
    let other = roster::other_player(world, asker, to)?;
    offer_to(world, asker, other, to, kind).map(drop)
}

/// `other` is the character called `to`, or its stand-in.
pub fn offer_to(
    world: &mut World,
    asker: Entity,
    other: Entity,
    to: &PlayerName,
    kind: OfferKind,
) -> Result<OfferId, Notice> {
    point_price(world.resource()).ok_or(Notice::NotOffered)?;
    if world.get::<Sheet>(asker).is_some_and(|sheet| sheet.ignored.contains(&to.key())) {
        return Err(Notice::NoOffersToTheIgnored(to.clone()));
    }
    if world.get::<Sheet>(other).is_some_and(|sheet| sheet.refuses_offers) {
        return Err(Notice::OffersRefused(to.clone()));
    }
    world.make_offer(asker, other, kind).map_err(|why| match why {
        OfferError::AlreadyOpen => Notice::OfferOpenAlready(to.clone()),
        OfferError::TooMany(wait) => Notice::TooManyOffers(wait),
        OfferError::Dead => Notice::NoOffersWithTheDead,
        _ => Notice::NotOnline(to.clone()),
    })
}

/// The character of this name and its stand-in, as far as this world has them.
fn parties(world: &World, name: &PlayerName) -> impl Iterator<Item = Entity> + use<> {
    let stand_in = world.get_resource::<Abroad>().and_then(|abroad| abroad.0.get(&name.key()));
    world.resource::<Roster>().get(name).into_iter().chain(stand_in.copied())
}

/// The offer that is open to a character from the player of this name, in whichever world.
pub fn open_offer(world: &World, from: &PlayerName, to: Entity) -> Option<TeleportOffer> {
    parties(world, from).find_map(|asker| world.offer_between(asker, to))
}

pub fn withdraw(world: &mut World, asker: Entity, to: &PlayerName) -> Result<(), Notice> {
    let offer = parties(world, to).find_map(|other| world.offer_between(asker, other));
    let withdrawn = offer.and_then(|offer| world.withdraw_offer(asker, offer.id).ok());
    withdrawn.ok_or_else(|| Notice::NoOfferTo(to.clone()))
}

/// Ends the offers between a character and the player of this name, both ways.
pub fn break_off(world: &mut World, character: Entity, other: &PlayerName) {
    if let Some(offer) = open_offer(world, other, character) {
        _ = world.decline_offer(character, offer.id);
    }
    _ = withdraw(world, character, other);
}

/// Turning offers off says No to those that wait.
pub fn take_offers(world: &mut World, character: Entity, are_taken: bool) -> Notice {
    if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
        sheet.refuses_offers = !are_taken;
    }
    for offer in world.offers_of(character) {
        if !are_taken && offer.to == character {
            _ = world.decline_offer(character, offer.id);
        }
    }
    Notice::TakingOffers(are_taken)
}

pub fn answer(
    world: &mut World,
    character: Entity,
    from: PlayerName,
    named: Option<OfferId>,
    yes: bool,
) -> Result<(), Notice> {
    let open = open_offer(world, &from, character);
    let Some(offer) = open.filter(|offer| Some(offer.id) == named) else {
        let mut past = world.get::<PastOffers>(character).into_iter().flat_map(|past| &past.0);
        let ending = past.find(|(id, _)| Some(*id) == named).map(|&(_, ending)| ending);
        return Err(Notice::NoOffer(from, ending));
    };
    match yes {
        true if world.get::<StandIn>(offer.from).is_some() => world.trigger(SaidYes(offer)),
        true => match world.accept_offer(character, offer.id) {
            // The plugin has told the traveller why.
            Err(OfferError::Refused(_)) => tell_of_hold(world, offer, offer.host()),
            Err(OfferError::HostIsOnAVisit) if offer.host() == character => {
                return Err(Notice::OnAVisit);
            }
            Err(OfferError::HostIsOnAVisit) => tell_of_hold(world, offer, character),
            _ => (),
        },
        false => _ = world.decline_offer(character, offer.id),
    }
    Ok(())
}

/// Tells one party that a Yes has started nothing, and not the reason, which is the other's own.
pub fn tell_of_hold(world: &mut World, offer: TeleportOffer, hearer: Entity) {
    let mut told = world.resource_mut::<Told>();
    let Some(telling) = told.0.get_mut(&offer.id) else { return };
    let other = if hearer == offer.to {
        telling.offer.from.clone()
    } else if std::mem::replace(&mut telling.has_been_held, true) {
        return;
    } else {
        telling.offer.to.clone()
    };
    world.trigger(Notify { entity: hearer, notice: Notice::OfferHeld(other) });
}

/// To one who is ignored, an offer looks as though it goes unanswered.
fn tell_of_offer(
    made: On<OfferMade>,
    mut told: ResMut<Told>,
    (rules, catalogue): (Res<OfferRules>, Res<Catalogue>),
    names: Query<AnyOf<(&Account, &StandIn)>>,
    places: Query<((&Space, &Transform), Option<&SummonsFrom>)>,
    mut characters: Query<(&Sheet, &mut Unread)>,
) -> Result {
    let TeleportOffer { id, kind, .. } = made.offer;
    let parties = [made.offer.from, made.offer.to];
    let name = |(own, other): (Option<&Account>, Option<&StandIn>)| {
        own.map(|it| &it.name).or(other.map(|it| &it.0)).cloned().ok_or("a party has no name")
    };
    let [from, to] = names.get_many(parties)?.map(name);
    let place = match places.get(made.offer.from)? {
        _ if kind != OfferKind::Summon => None,
        (_, Some(abroad)) => abroad.0.clone(),
        ((space, at), None) => Some(catalogue.whereabouts(space, at.translation)),
    };
    let offer = Offer { id, from: from?, to: to?, kind, place };
    let asked = characters.get(made.offer.to);
    let is_ignored = asked.is_ok_and(|(sheet, _)| sheet.ignored.contains(&offer.from.key()));
    let hearers = parties[..if is_ignored { 1 } else { 2 }].to_vec();
    let mut players = characters.iter_many_mut(&hearers);
    while let Some((_, mut unread)) = players.fetch_next() {
        unread.0.push(ServerMessage::OfferMade(offer.clone(), rules.lifetime));
    }
    told.0.insert(id, Telling { offer, hearers, has_been_held: false });
    Ok(())
}

fn tell_of_ending(
    ended: On<OfferEnded>,
    mut commands: Commands,
    mut told: ResMut<Told>,
    mut players: Query<(&mut Unread, &mut PastOffers), With<Owner>>,
) {
    let Some(Telling { offer, hearers, .. }) = told.0.remove(&ended.offer.id) else { return };
    if ended.reason == OfferEnding::Accepted {
        commands.entity(ended.offer.traveller()).try_insert(GuestOf(ended.offer.host()));
    }
    for hearer in hearers {
        let Ok((mut unread, mut past)) = players.get_mut(hearer) else { continue };
        unread.0.push(ServerMessage::OfferEnded(offer.clone(), ended.reason));
        if hearer == ended.offer.to {
            past.0.push_front((offer.id, ended.reason));
            past.0.truncate(MEMORY);
        }
    }
}

fn tell_of_cancellation(
    cancelled: On<TeleportCancelled>,
    mut commands: Commands,
    guests: Query<(&Account, &GuestOf)>,
) {
    if cancelled.route == RouteId::VISIT
        && let Ok((account, &GuestOf(entity))) = guests.get(cancelled.entity)
    {
        commands.trigger(Notify { entity, notice: Notice::VisitCalledOff(account.name.clone()) });
    }
}
