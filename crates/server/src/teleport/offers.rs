//! What one character asks of another, such as a visit. Nothing happens without a Yes from both.

use std::{collections::BTreeMap, time::Duration};

use bevy::prelude::*;
use farstep_shared::teleport::{
    Journey, Location, OfferEnding, OfferId, OfferKind, Phase, RecentOffers, Refusal, RouteId,
    TeleportRequest,
};
use thiserror::Error;

use super::{
    admit,
    control::{TeleportControl, sealed::Sealed},
    hooks::CheckConditions,
    plan::Target,
    sets::TeleportSystems,
    traveller::{Leaving, Owner, Traveller},
};

const MINUTE: Duration = Duration::from_secs(60);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Offers>()
        .init_resource::<OfferRules>()
        .register_type::<OfferRules>()
        .add_observer(end_on_leaving::<Discard, Owner>)
        .add_observer(end_on_leaving::<Add, Leaving>)
        .add_observer(end_on_leaving::<Remove, Traveller>)
        .add_systems(
            FixedUpdate,
            (
                forget_old_offers.in_set(TeleportSystems::Tick),
                lapse.in_set(TeleportSystems::Interrupt),
            ),
        );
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
    /// How far the one who summons may go before the summons lapses. By default, any distance.
    pub summons_range: Option<f32>,
}

impl Default for OfferRules {
    fn default() -> Self {
        Self { lifetime: MINUTE, per_minute: 5, summons_range: None }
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
    /// What is asked.
    pub kind: OfferKind,
}

impl TeleportOffer {
    /// In a visit or a summons, the one who would travel.
    pub fn traveller(&self) -> Entity {
        if self.kind == OfferKind::Summon { self.to } else { self.from }
    }

    /// In a visit or a summons, the one who would be travelled to.
    pub fn host(&self) -> Entity {
        if self.kind == OfferKind::Summon { self.from } else { self.to }
    }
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
    /// It has ended, or it is not this character's to answer or withdraw.
    #[error("no such offer is open")]
    NotOpen,
    /// The one who would be travelled to has set out on a visit, so the two would miss each other. The
    /// offer stays open.
    #[error("the other is on the way to someone")]
    HostIsOnAVisit,
    /// Others can be asked along only with `ask_along`, during a planned cast whose route moves by the clock.
    #[error("no cast is under way that others can join")]
    NoCastToJoin,
    /// The traveller's journey was refused, and the traveller told. The offer stays open.
    #[error(transparent)]
    Refused(Refusal),
}

/// Makes and answers offers. How they reach players is up to your game.
pub trait TeleportOffers: Sealed {
    /// Opens an offer. It ends with an answer, a withdrawal or its time, when either character dies or
    /// loses its [`Owner`], or when the offer the other way is accepted.
    fn make_offer(
        &mut self,
        from: Entity,
        to: Entity,
        kind: OfferKind,
    ) -> Result<OfferId, OfferError>;

    /// Says Yes for the character who was asked. In a visit or a summons, the traveller starts [`RouteId::VISIT`], to
    /// where the other stands now. It is planned and paid for like a request.
    fn accept_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError>;

    /// Says No for the character who was asked.
    fn decline_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError>;

    /// Takes an offer back, for the character who made it.
    fn withdraw_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError>;

    /// The open offers that a character has made or been made, oldest first.
    fn offers_of(&self, character: Entity) -> Vec<TeleportOffer>;

    /// The offer that is open from one character to another, apart from any of [`OfferKind::Lead`].
    fn offer_between(&self, from: Entity, to: Entity) -> Option<TeleportOffer>;

    /// Ends an offer for a reason of your own, if it is open. No journey starts.
    fn end_offer(&mut self, offer: OfferId, reason: OfferEnding);

    /// Whether a character has set out for another, and has yet to be moved.
    fn is_on_a_visit(&self, character: Entity) -> bool;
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
        if kind == OfferKind::Lead {
            return Err(OfferError::NoCastToJoin);
        }
        if is_dead(self, from) || is_dead(self, to) {
            return Err(OfferError::Dead);
        }
        if self.offer_between(from, to).is_some() {
            return Err(OfferError::AlreadyOpen);
        }
        let rules = self.resource::<OfferRules>().clone();
        let mut asker = self.entity_mut(from);
        let mut made = asker.entry::<RecentOffers>().or_default().into_mut();
        made.0.count(rules.per_minute, MINUTE).map_err(OfferError::TooMany)?;

        Ok(open(self, from, to, kind, rules.lifetime))
    }

    fn accept_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError> {
        let offer = asked_of(self, character, offer)?;
        if !offer.kind.is_meeting() {
            end(self, offer.id, OfferEnding::Accepted);
            return Ok(());
        }
        let (traveller, host) = (offer.traveller(), offer.host());
        if self.is_on_a_visit(host) {
            return Err(OfferError::HostIsOnAVisit);
        }
        let meeting = Target::from(admit::location(self, host));
        self.request_teleport_to(traveller, TeleportRequest::Visit, meeting)
            .map_err(OfferError::Refused)?;
        end(self, offer.id, OfferEnding::Accepted);
        Ok(())
    }

    fn decline_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError> {
        asked_of(self, character, offer).map(|offer| end(self, offer.id, OfferEnding::Declined))
    }

    fn withdraw_offer(&mut self, character: Entity, offer: OfferId) -> Result<(), OfferError> {
        let own = find(self, offer).filter(|it| it.from == character).ok_or(OfferError::NotOpen);
        own.map(|offer| end(self, offer.id, OfferEnding::Withdrawn))
    }

    fn offers_of(&self, character: Entity) -> Vec<TeleportOffer> {
        let open = self.resource::<Offers>().open.values().map(|it| it.offer);
        open.filter(|offer| [offer.from, offer.to].contains(&character)).collect()
    }

    fn offer_between(&self, from: Entity, to: Entity) -> Option<TeleportOffer> {
        let mut open = self.resource::<Offers>().open.values().map(|it| it.offer);
        open.find(|offer| (offer.from, offer.to) == (from, to) && offer.kind != OfferKind::Lead)
    }

    fn end_offer(&mut self, offer: OfferId, reason: OfferEnding) {
        end(self, offer, reason);
    }

    fn is_on_a_visit(&self, character: Entity) -> bool {
        let journey = self.get::<Journey>(character);
        journey.is_some_and(|it| it.route().id == RouteId::VISIT && it.phase() != Phase::Arriving)
    }
}

#[derive(Resource, Default)]
struct Offers {
    open: BTreeMap<OfferId, OpenOffer>,
    latest: OfferId,
}

#[derive(Clone)]
struct OpenOffer {
    offer: TeleportOffer,
    expires: Duration,
    /// Where the one who asks stood.
    made_at: Location,
}

/// The id that the next offer gets.
pub(super) fn next_id(world: &World) -> OfferId {
    world.resource::<Offers>().latest.next()
}

/// Opens an offer, with no checks.
pub(super) fn open(
    world: &mut World,
    from: Entity,
    to: Entity,
    kind: OfferKind,
    lifetime: Duration,
) -> OfferId {
    let offer = TeleportOffer { id: next_id(world), from, to, kind };
    let (expires, made_at) = (now(world).saturating_add(lifetime), admit::location(world, from));
    let mut offers = world.resource_mut::<Offers>();
    offers.latest = offer.id;
    offers.open.insert(offer.id, OpenOffer { offer, expires, made_at });
    world.trigger(OfferMade { offer });
    offer.id
}

fn now(world: &World) -> Duration {
    world.resource::<Time<Fixed>>().elapsed()
}

fn is_dead(world: &mut World, character: Entity) -> bool {
    CheckConditions::ask(world, character).contains(&Refusal::Dead)
}

fn find(world: &World, id: OfferId) -> Option<TeleportOffer> {
    world.resource::<Offers>().open.get(&id).map(|it| it.offer)
}

fn asked_of(world: &World, character: Entity, id: OfferId) -> Result<TeleportOffer, OfferError> {
    find(world, id).filter(|offer| offer.to == character).ok_or(OfferError::NotOpen)
}

/// Ends an offer, if it is open. A meeting that is accepted ends the one the other way too, which would part
/// the two again.
fn end(world: &mut World, id: OfferId, reason: OfferEnding) {
    let Some(OpenOffer { offer, .. }) = world.resource_mut::<Offers>().open.remove(&id) else {
        return;
    };
    world.trigger(OfferEnded { offer, reason });
    if reason == OfferEnding::Accepted
        && offer.kind.is_meeting()
        && let Some(reverse) = world.offer_between(offer.to, offer.from)
        && reverse.kind.is_meeting()
    {
        end(world, reverse.id, OfferEnding::Superseded);
    }
}

fn forget_old_offers(time: Res<Time>, characters: Query<&mut RecentOffers>) {
    for mut recent in characters {
        recent.bypass_change_detection().0.tick(time.delta());
    }
}

fn lapse(world: &mut World) {
    let range = world.resource::<OfferRules>().summons_range;
    let open: Vec<_> = world.resource::<Offers>().open.values().cloned().collect();
    for OpenOffer { offer, expires, made_at } in open {
        let at = admit::location(world, offer.from);
        let has_strayed = range.is_some_and(|it| {
            at.space != made_at.space || at.position.distance(made_at.position) >= it
        });
        if is_dead(world, offer.from) || is_dead(world, offer.to) {
            end(world, offer.id, OfferEnding::Dead);
        } else if expires <= now(world) {
            end(world, offer.id, OfferEnding::Expired);
        } else if offer.kind == OfferKind::Summon && has_strayed {
            end(world, offer.id, OfferEnding::Lapsed);
        }
    }
}

fn end_on_leaving<E: EntityEvent, B: Bundle>(
    gone: On<E, B>,
    mut commands: Commands,
    mut offers: ResMut<Offers>,
) {
    let gone = gone.event_target();
    let theirs = offers.open.extract_if(.., |_, it| [it.offer.from, it.offer.to].contains(&gone));
    for (_, OpenOffer { offer, .. }) in theirs {
        commands.trigger(OfferEnded { offer, reason: OfferEnding::Left });
    }
}
