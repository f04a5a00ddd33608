//! Offers between players, and the route that a Yes starts. The plugin keeps the offers. This names them
//! for players.

use std::collections::{BTreeMap, VecDeque};

use bevy::prelude::*;
use farstep_shared::{
    game::{
        name::PlayerName,
        protocol::{Dispatch, Notice, Offer},
        routes::point_price,
        sheet::Sheet,
    },
    teleport::{OfferEnding, OfferId, OfferKind, RouteId},
};

use super::points::Points;
use crate::{
    game::play::{
        abroad::{Abroad, SaidYes, StandIn},
        account::Account,
        notices::Unread,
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
    app.init_resource::<Told>()
        .add_observer(plan)
        .add_observer(tell_of_offer)
        .add_observer(tell_of_ending);
}

/// Each open offer as players know it, with the characters that were told of it.
#[derive(Resource, Default)]
struct Told(BTreeMap<OfferId, (Offer, Vec<Entity>)>);

/// How the latest offers to a character ended.
#[derive(Component, Default)]
pub struct PastOffers(VecDeque<(OfferId, OfferEnding)>);

/// Only an accepted offer comes with a target, so a client cannot ask for this route itself.
fn plan(mut plan: On<PlanTeleport>, points: Points) -> Result {
    match plan.target {
        Some(Target::Point(meeting)) if plan.request.route() == RouteId::VISIT => {
            points.lead_to(&mut plan, |_| Some(meeting))
        }
        _ => Ok(()),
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
    world.make_offer(asker, other, kind).map_err(|why| match why {
        OfferError::AlreadyOpen => Notice::OfferOpenAlready(to.clone()),
        OfferError::TooMany(wait) => Notice::TooManyOffers(wait),
        OfferError::Dead => Notice::NoOffersWithTheDead,
        _ => Notice::NotOnline(to.clone()),
    })
}

/// The offer that is open to a character from the player of this name, in whichever world.
pub fn open_offer(world: &World, from: &PlayerName, to: Entity) -> Option<TeleportOffer> {
    let stand_in = world.get_resource::<Abroad>().and_then(|abroad| abroad.0.get(&from.key()));
    let mut askers = world.resource::<Roster>().get(from).into_iter().chain(stand_in.copied());
    askers.find_map(|asker| world.offer_between(asker, to))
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
    // A refusal is for the traveller alone to hear, and the plugin sees to that.
    match yes {
        true if world.get::<StandIn>(offer.from).is_some() => world.trigger(SaidYes(offer)),
        true => _ = world.accept_offer(character, offer.id),
        false => _ = world.decline_offer(character, offer.id),
    }
    Ok(())
}

/// To one who is ignored, an offer looks as though it goes unanswered.
fn tell_of_offer(
    made: On<OfferMade>,
    mut told: ResMut<Told>,
    rules: Res<OfferRules>,
    names: Query<AnyOf<(&Account, &StandIn)>>,
    mut characters: Query<(&Sheet, &mut Unread)>,
) -> Result {
    let parties = [made.offer.from, made.offer.to];
    let name = |(own, other): (Option<&Account>, Option<&StandIn>)| {
        own.map(|it| &it.name).or(other.map(|it| &it.0)).cloned().ok_or("a party has no name")
    };
    let [from, to] = names.get_many(parties)?.map(name);
    let offer = Offer { id: made.offer.id, from: from?, to: to?, kind: made.offer.kind };
    let asked = characters.get(made.offer.to);
    let is_ignored = asked.is_ok_and(|(sheet, _)| sheet.ignored.contains(&offer.from.key()));
    let hearers = parties[..if is_ignored { 1 } else { 2 }].to_vec();
    let mut players = characters.iter_many_mut(&hearers);
    while let Some((_, mut unread)) = players.fetch_next() {
        unread.0.push(Dispatch::OfferMade(offer.clone(), rules.lifetime));
    }
    told.0.insert(offer.id, (offer, hearers));
    Ok(())
}

fn tell_of_ending(
    ended: On<OfferEnded>,
    mut told: ResMut<Told>,
    mut players: Query<(&mut Unread, &mut PastOffers), With<Owner>>,
) {
    let Some((offer, hearers)) = told.0.remove(&ended.offer.id) else { return };
    for hearer in hearers {
        let Ok((mut unread, mut past)) = players.get_mut(hearer) else { continue };
        unread.0.push(Dispatch::OfferEnded(offer.clone(), ended.reason));
        if hearer == ended.offer.to {
            past.0.push_front((offer.id, ended.reason));
            past.0.truncate(MEMORY);
        }
    }
}
