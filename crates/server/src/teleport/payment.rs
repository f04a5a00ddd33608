//! Takes a plan's price, whole or not at all.

use std::{fmt, mem::take};

use bevy::{ecs::component::Mutable, prelude::*};
use farstep_shared::teleport::{
    Journey, Price, Refusal, Requirement, RequirementKind, TeleportRequest, hook,
};

use super::traveller::{Traveller, report_change};

/// Says how each part of a plan's price is taken, as a journey begins to depart. The character can afford
/// it all.
///
/// Take nothing in the observer itself: call [`charge`](Self::charge). The charges are made only if they
/// cover the whole price and no observer fails. Otherwise the teleport is refused, and nothing is taken.
#[derive(EntityEvent)]
pub struct PayForTeleport {
    /// The character.
    pub entity: Entity,
    /// The request, which has passed every check.
    pub request: TeleportRequest,
    uncovered: Vec<Requirement>,
    charges: Vec<Charge>,
}

struct Charge {
    is_possible: fn(EntityRef) -> bool,
    make: Box<dyn FnOnce(&mut World) + Send + Sync>,
}

impl PayForTeleport {
    /// Takes each part of this kind from the character's component `C`.
    pub fn charge<C: Component<Mutability = Mutable>>(
        &mut self,
        kind: impl Into<RequirementKind>,
        take: impl Fn(&mut C, &Requirement) + Send + Sync + 'static,
    ) {
        let entity = self.entity;
        self.cover(
            kind.into(),
            |character| character.contains::<C>(),
            move |world, part| {
                if let Some(mut wallet) = world.get_mut::<C>(entity) {
                    take(&mut wallet, part);
                }
            },
        );
    }

    /// Takes each part of this kind from anywhere in the world, such as an inventory's own entity.
    pub fn charge_with(
        &mut self,
        kind: impl Into<RequirementKind>,
        take: impl Fn(&mut World, &Requirement) + Send + Sync + 'static,
    ) {
        self.cover(kind.into(), |_| true, take);
    }

    fn cover(
        &mut self,
        kind: RequirementKind,
        is_possible: fn(EntityRef) -> bool,
        take: impl Fn(&mut World, &Requirement) + Send + Sync + 'static,
    ) {
        let parts: Vec<_> = self.uncovered.extract_if(.., |part| part.kind == kind).collect();
        if !parts.is_empty() {
            let make = move |world: &mut World| parts.iter().for_each(|part| take(world, part));
            self.charges.push(Charge { is_possible, make: Box::new(make) });
        }
    }
}

impl fmt::Debug for PayForTeleport {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let Self { entity, request, uncovered, .. } = self;
        let mut fields = f.debug_struct("PayForTeleport");
        fields.field("entity", entity).field("request", request).field("uncovered", uncovered);
        fields.finish_non_exhaustive()
    }
}

/// A request's price has been taken, even if it was nothing, and its journey is departing. Save the
/// character now.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct TeleportPaid {
    /// The character.
    pub entity: Entity,
    /// What was paid for.
    pub request: TeleportRequest,
    /// What was taken.
    pub price: Price,
}

/// The server cannot deliver a journey that was paid for, so give its price back. This comes only to a game
/// that holds moves or crosses between servers.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct RefundTeleport {
    /// The character.
    pub entity: Entity,
    /// What was taken.
    pub price: Price,
}

pub(super) fn pay_and_depart(
    world: &mut World,
    entity: Entity,
    price: Price,
) -> Result<(), Refusal> {
    let Some(journey) = world.get::<Journey>(entity) else { return Ok(()) };
    let (attempt, request) = (journey.attempt(), journey.request().cloned());
    let charges = match request.clone() {
        Some(request) => collect_charges(world, entity, request, &price)?,
        None => Vec::new(),
    };
    // An observer can have ended the journey, for instance by killing the character.
    let Some(mut journey) = world.get_mut::<Journey>(entity).filter(|it| it.attempt() == attempt)
    else {
        return Ok(());
    };
    journey.depart();
    for charge in charges {
        (charge.make)(world);
    }
    if let Some(mut traveller) = world.get_mut::<Traveller>(entity) {
        traveller.paid = price.clone();
    }
    report_change(world, entity);
    if let Some(request) = request {
        world.trigger(TeleportPaid { entity, request, price });
        world.flush();
    }
    Ok(())
}

fn collect_charges(
    world: &mut World,
    entity: Entity,
    request: TeleportRequest,
    price: &Price,
) -> Result<Vec<Charge>, Refusal> {
    let uncovered = price.parts().collect();
    let mut payment = PayForTeleport { entity, request, uncovered, charges: Vec::new() };
    let outcome = hook::ask(world, &mut payment);
    world.flush();
    outcome.map_err(|_| Refusal::HookFailed)?;
    let character = world.get_entity(entity).map_err(|_| Refusal::NotATraveller)?;
    if !(payment.uncovered.is_empty()
        && payment.charges.iter().all(|it| (it.is_possible)(character)))
    {
        warn!(?price, "no observer of `PayForTeleport` can charge all of this price");
        return Err(Refusal::Declined);
    }
    // This is the last moment before the charges, and an observer may have spent what the plan counted on.
    match price.shortfall(world, entity) {
        missing if missing.is_empty() => Ok(payment.charges),
        missing => Err(Refusal::Cost(missing)),
    }
}

pub(super) fn refund(world: &mut World, entity: Entity) {
    let Some(mut traveller) = world.get_mut::<Traveller>(entity) else { return };
    let price = take(&mut traveller.paid);
    if !price.is_free() {
        world.trigger(RefundTeleport { entity, price });
        world.flush();
    }
}
