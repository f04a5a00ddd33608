//! Offers between players, and the route that a Yes starts. The plugin keeps the offers. This names them
//! for players.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        catalogue::Catalogue,
        gift::Gift,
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
        names,
        notices::{Notify, Unread},
        parties::{Draft, Parties},
        roster::Roster,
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

/// What players are told of an offer besides its kind.
#[derive(Component, Clone, Default)]
pub struct OfferDetails {
    pub place: Option<String>,
    pub gift: Option<Gift>,
    /// In place of the usual one.
    pub lifetime: Option<Duration>,
}

/// A player has said Yes to an invitation or a gift. Whoever acts on it ends the offer.
#[derive(Event, Clone)]
pub struct Agreed {
    pub offer: TeleportOffer,
    pub told: Offer,
}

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
    check_kind(world, kind)?;
    let other = names::other_player(world, asker, to)?;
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
    check_kind(world, kind)?;
    if world.get::<Sheet>(asker).is_some_and(|sheet| sheet.ignored.contains(&to.key())) {
        return Err(Notice::NoOffersToTheIgnored(to.clone()));
    }
    if world.get::<Sheet>(other).is_some_and(|sheet| sheet.refuses_offers)
        && !share_a_party(world, asker, other)
    {
        return Err(Notice::OffersRefused(to.clone()));
    }
    if let (OfferKind::Party, Some(host), Some(guest)) =
        (kind, name_of(world, asker), name_of(world, other))
    {
        Draft::new(world, 0).check_invitation(host, guest).map_err(Notice::PartyRefused)?;
    }
    world.make_offer(asker, other, kind).map_err(|why| match why {
        OfferError::AlreadyOpen => Notice::OfferOpenAlready(to.clone()),
        OfferError::TooMany(wait) => Notice::TooManyOffers(wait),
        OfferError::Dead => Notice::NoOffersWithTheDead,
        _ => Notice::NotOnline(to.clone()),
    })
}

/// A meeting needs content that has a rune to pay for it with.
fn check_kind(world: &World, kind: OfferKind) -> Result<(), Notice> {
    let is_offered = !kind.is_meeting() || point_price(world.resource()).is_some();
    is_offered.then_some(()).ok_or(Notice::NotOffered)
}

/// The offers that `make` opens from `asker` have these details.
pub fn with_details<T>(
    world: &mut World,
    asker: Entity,
    details: OfferDetails,
    make: impl FnOnce(&mut World) -> T,
) -> T {
    world.entity_mut(asker).insert(details);
    let made = make(world);
    world.entity_mut(asker).remove::<OfferDetails>();
    made
}

/// The name of a character or of a stand-in.
pub fn name_of(world: &World, player: Entity) -> Option<&PlayerName> {
    let stand_in = || world.get::<StandIn>(player).map(|it| &it.0);
    world.get::<Account>(player).map(|it| &it.name).or_else(stand_in)
}

fn share_a_party(world: &World, one: Entity, other: Entity) -> bool {
    let names = name_of(world, one).zip(name_of(world, other));
    names.is_some_and(|(one, other)| {
        world.resource::<Parties>().are_together(&one.key(), &other.key())
    })
}

/// Every offer that is open to a character from the player of this name. A led trip's stands beside any other.
fn offers_from(world: &World, from: &PlayerName, to: Entity) -> Vec<TeleportOffer> {
    let is_theirs =
        |it: &TeleportOffer| it.to == to && parties(world, from).any(|asker| asker == it.from);
    world.offers_of(to).into_iter().filter(is_theirs).collect()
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
    for offer in offers_from(world, other, character) {
        _ = world.decline_offer(character, offer.id);
    }
    _ = withdraw(world, character, other);
}

/// Turning offers off says No to those that wait, unless they are from the party.
pub fn take_offers(world: &mut World, character: Entity, are_taken: bool) -> Notice {
    if let Some(mut sheet) = world.get_mut::<Sheet>(character) {
        sheet.refuses_offers = !are_taken;
    }
    for offer in world.offers_of(character) {
        if !are_taken && offer.to == character && !share_a_party(world, offer.from, character) {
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
    let open = offers_from(world, &from, character);
    let Some(offer) = open.into_iter().find(|offer| Some(offer.id) == named) else {
        let mut past = world.get::<PastOffers>(character).into_iter().flat_map(|past| &past.0);
        let ending = past.find(|(id, _)| Some(*id) == named).map(|&(_, ending)| ending);
        return Err(Notice::NoOffer(from, ending));
    };
    match yes {
        true if matches!(offer.kind, OfferKind::Party | OfferKind::Gift) => {
            if let Some(telling) = world.resource::<Told>().0.get(&offer.id) {
                world.trigger(Agreed { offer, told: telling.offer.clone() });
            }
        }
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
    details: Query<&OfferDetails>,
    mut characters: Query<(&Sheet, &mut Unread)>,
) -> Result {
    let TeleportOffer { id, kind, .. } = made.offer;
    let parties = [made.offer.from, made.offer.to];
    let name = |(own, other): (Option<&Account>, Option<&StandIn>)| {
        own.map(|it| &it.name).or(other.map(|it| &it.0)).cloned().ok_or("a party has no name")
    };
    let [from, to] = names.get_many(parties)?.map(name);
    let OfferDetails { place, gift, lifetime } =
        details.get(made.offer.from).cloned().unwrap_or_default();
    let place = match places.get(made.offer.from)? {
        _ if kind != OfferKind::Summon => place,
        (_, Some(abroad)) => abroad.0.clone(),
        ((space, at), None) => Some(catalogue.whereabouts(space, at.translation)),
    };
    let offer = Offer { id, from: from?, to: to?, kind, place, gift };
    let asked = characters.get(made.offer.to);
    let is_ignored = asked.is_ok_and(|(sheet, _)| sheet.ignored.contains(&offer.from.key()));
    let hearers = parties[..if is_ignored { 1 } else { 2 }].to_vec();
    let mut players = characters.iter_many_mut(&hearers);
    while let Some((_, mut unread)) = players.fetch_next() {
        unread.0.push(ServerMessage::OfferMade(offer.clone(), lifetime.unwrap_or(rules.lifetime)));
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
    if ended.reason == OfferEnding::Accepted && offer.kind.is_meeting() {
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
