//! Travel to another character, which takes a Yes from both.

use std::{
    collections::{BTreeMap, VecDeque},
    time::Duration,
};

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, OfferEnding, OfferId, OfferKind, Refusal, RouteId, TeleportRequest,
};
use thiserror::Error;

use super::{
    control::{TeleportWorldExt, sealed::Sealed},
    hooks::{CheckConditions, Target},
    sets::TeleportSystems,
    traveller::{Leaving, Owner, Traveller},
};

const MINUTE: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Offers>()
        .init_resource::<OfferRules>()
        .register_type::<OfferRules>()
        .add_observer(withdraw::<Discard, Owner>)
        .add_observer(withdraw::<Add, Leaving>)
        .add_observer(withdraw::<Remove, Traveller>)
        .add_systems(FixedUpdate, lapse.in_set(TeleportSystems::Interrupt));
}

/// The limits on offers.
#[derive(Resource, Clone, Debug, PartialEq, Reflect)]
#[reflect(Resource, Default)]
#[non_exhaustive]
pub struct OfferRules {
    /// How long one stays open: 60 s by default.
    pub lifetime: Duration,
    /// How many one character may make in any minute: 5 by default.
    pub per_minute: usize,
}

impl Default for OfferRules {
    fn default() -> Self {
        Self { lifetime: MINUTE, per_minute: 5 }
    }
}

/// One character's question to another. It holds no position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct TeleportOffer {
    /// What an answer must name.
    pub id: OfferId,
    /// Who asks.
    pub from: Entity,
    /// Who may answer.
    pub to: Entity,
    /// Which of them would travel.
    pub kind: OfferKind,
}

/// An offer is open. Show it to its player, with your own names for the two.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OfferMade {
    /// The offer.
    pub offer: TeleportOffer,
}

/// An offer is over. Each gets exactly one of these. Either character may have been despawned by then.
#[derive(Event, Clone, Copy, Debug)]
#[non_exhaustive]
pub struct OfferEnded {
    /// The offer.
    pub offer: TeleportOffer,
    /// Why.
    pub reason: OfferEnding,
}

/// Why an offer was not made, or not answered.
#[derive(Clone, Debug, Error, PartialEq, Eq)]
#[non_exhaustive]
pub enum OfferError {
    /// The two are the same, or one of them is no `Traveller`.
    #[error("an offer takes two characters")]
    NotTwoTravellers,
    /// One of the two is dead.
    #[error("one of the two is dead")]
    Dead,
    /// The asker has one open to that character.
    #[error("an offer to that character is open already")]
    AlreadyOpen,
    /// The asker has made too many, and must wait this long.
    #[error("too many offers have been made in the last minute")]
    TooMany(Duration),
    /// It has ended, or it is not this character's to answer.
    #[error("no such offer is open")]
    NotOpen,
    /// The traveller's journey was refused, and the traveller told. The offer stays open.
    #[error(transparent)]
    Refused(Refusal),
}

/// Makes and answers offers. How they reach players is up to your game.
pub trait TeleportOffers: Sealed {
    /// Opens an offer. It ends with an answer, with its time, or when either character dies or loses
    /// its [`Owner`].
    fn make_offer(
        &mut self,
        from: Entity,
        to: Entity,
        kind: OfferKind,
    ) -> Result<OfferId, OfferError>;

    /// Says Yes for the character who was asked. The traveller starts [`RouteId::VISIT`], to where the
    /// other stands now. It is planned and paid for like a request.
    fn accept_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError>;

    /// Says No for the character who was asked.
    fn decline_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError>;

    /// The offer that is open from one character to another.
    fn offer_between(&self, from: Entity, to: Entity) -> Option<TeleportOffer>;
}

impl TeleportOffers for World {
    fn make_offer(
        &mut self,
        from: Entity,
        to: Entity,
        kind: OfferKind,
    ) -> Result<OfferId, OfferError> {
        if from == to || [from, to].iter().any(|&it| self.get::<Traveller>(it).is_none()) {
            return Err(OfferError::NotTwoTravellers);
        }
        if is_dead(self, from) || is_dead(self, to) {
            return Err(OfferError::Dead);
        }
        if self.offer_between(from, to).is_some() {
            return Err(OfferError::AlreadyOpen);
        }
        let (now, rules) = (now(self), self.resource::<OfferRules>().clone());
        let mut asker = self.entity_mut(from);
        let mut made = asker.entry::<RecentOffers>().or_default().into_mut();
        made.0.retain(|&then| now < then + MINUTE);
        if made.0.len() >= rules.per_minute {
            return Err(OfferError::TooMany(
                made.0.front().map_or(MINUTE, |&it| it + MINUTE - now),
            ));
        }
        made.0.push_back(now);

        let mut offers = self.resource_mut::<Offers>();
        offers.latest = offers.latest.next();
        let offer = TeleportOffer { id: offers.latest, from, to, kind };
        offers.open.insert(offer.id, (offer, now + rules.lifetime));
        self.trigger(OfferMade { offer });
        Ok(offer.id)
    }

    fn accept_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError> {
        let offer = asked_of(self, character, offer)?;
        let (traveller, host) = match offer.kind {
            OfferKind::Summon => (offer.to, offer.from),
            _ => (offer.from, offer.to),
        };
        let meeting = self.get::<Transform>(host).map(Arrival::from).ok_or(OfferError::NotOpen)?;
        let request = TeleportRequest::Custom { route: RouteId::VISIT, destination: None };
        self.request_teleport_to(traveller, request, Target::Point(meeting))
            .map_err(OfferError::Refused)?;
        end(self, offer.id, OfferEnding::Accepted);
        Ok(())
    }

    fn decline_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError> {
        asked_of(self, character, offer).map(|offer| end(self, offer.id, OfferEnding::Declined))
    }

    fn offer_between(&self, from: Entity, to: Entity) -> Option<TeleportOffer> {
        let mut open = self.resource::<Offers>().open.values().map(|&(offer, _)| offer);
        open.find(|offer| (offer.from, offer.to) == (from, to))
    }
}

#[derive(Resource, Default)]
struct Offers {
    /// Each with the time at which it expires.
    open: BTreeMap<OfferId, (TeleportOffer, Duration)>,
    latest: OfferId,
}

/// When a character made its offers of the last minute.
#[derive(Component, Default)]
struct RecentOffers(VecDeque<Duration>);

fn now(world: &World) -> Duration {
    world.resource::<Time<Fixed>>().elapsed()
}

fn is_dead(world: &mut World, character: Entity) -> bool {
    CheckConditions::ask(world, character).contains(&Refusal::Dead)
}

fn asked_of(world: &World, character: Entity, id: OfferId) -> Result<TeleportOffer, OfferError> {
    let offer = world.resource::<Offers>().open.get(&id).map(|&(offer, _)| offer);
    offer.filter(|offer| offer.to == character).ok_or(OfferError::NotOpen)
}

/// Ends an offer, if it is open.
pub fn end(world: &mut World, id: OfferId, reason: OfferEnding) {
    if let Some((offer, _)) = world.resource_mut::<Offers>().open.remove(&id) {
        world.trigger(OfferEnded { offer, reason });
    }
}

fn lapse(world: &mut World) {
    let open: Vec<_> = world.resource::<Offers>().open.values().copied().collect();
    for (offer, expires) in open {
        if is_dead(world, offer.from) || is_dead(world, offer.to) {
            end(world, offer.id, OfferEnding::Dead);
        } else if expires <= now(world) {
            end(world, offer.id, OfferEnding::Expired);
        }
    }
}

fn withdraw<E: EntityEvent, B: Bundle>(
    gone: On<E, B>,
    mut commands: Commands,
    mut offers: ResMut<Offers>,
) {
    let gone = gone.event_target();
    let theirs = offers.open.extract_if(.., |_, (offer, _)| [offer.from, offer.to].contains(&gone));
    for (_, (offer, _)) in theirs {
        commands.trigger(OfferEnded { offer, reason: OfferEnding::Left });
    }
}
