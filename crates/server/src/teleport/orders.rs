//! Decides which of a player's orders still count, and what each does to a teleport.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::teleport::{
    Cancellation, EncodedOrder, Journey, OrderId, OrderKind, OrderStamp, Phase, PlayerOrder,
};

use super::{advance, traveller::Traveller};

/// A player's order counts, so carry it out. Commands queued here run before the player's next order or
/// request is read.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct Ordered<O: PlayerOrder> {
    /// The character.
    pub entity: Entity,
    /// The order.
    pub order: O,
    /// Its place among the player's orders and requests.
    pub stamp: OrderStamp,
}

/// A teleport has overtaken a player's order. Observe this if the client predicts its orders, and waits
/// for an answer to each.
#[derive(EntityEvent, Debug)]
#[non_exhaustive]
pub struct OrderVoided<O: PlayerOrder> {
    /// The character.
    pub entity: Entity,
    /// The order.
    pub order: O,
    /// Its place among the player's orders and requests.
    pub stamp: OrderStamp,
}

/// A client has sent an order that is undeclared, malformed or not valid. It has been dropped.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct InvalidOrder {
    /// The character.
    pub entity: Entity,
    /// The type that it claimed to be. This is the client's own text.
    pub id: OrderId,
}

#[derive(Resource, Default)]
pub(super) struct OrderHandlers(pub BTreeMap<OrderId, Handler>);

/// Fails on an order that is malformed or not valid.
type Handler = fn(&mut World, Entity, OrderStamp, &EncodedOrder) -> Option<()>;

pub(super) fn hear(world: &mut World, entity: Entity, stamp: OrderStamp, order: &EncodedOrder) {
    let handler =
        world.get_resource::<OrderHandlers>().and_then(|it| it.0.get(order.id()).copied());
    if handler.and_then(|hear| hear(world, entity, stamp, order)).is_none() {
        debug!(%entity, id = ?order.id(), "an order is undeclared, malformed or not valid");
        world.trigger(InvalidOrder { entity, id: order.id().clone() });
    }
}

pub(super) fn hear_as<O: PlayerOrder>(
    world: &mut World,
    entity: Entity,
    stamp: OrderStamp,
    order: &EncodedOrder,
) -> Option<()> {
    let order = order.decode().filter(O::is_valid)?;
    let counts = match order.kind() {
        OrderKind::Free => true,
        OrderKind::Movement => accept_movement(world, entity, stamp),
        _ => accept(world, entity, stamp),
    };
    world.flush();
    if counts {
        world.trigger(Ordered { entity, order, stamp });
    } else {
        world.trigger(OrderVoided { entity, order, stamp });
    }
    Some(())
}

pub(super) fn accept(world: &mut World, character: Entity, stamp: OrderStamp) -> bool {
    let is_current = world.get::<Traveller>(character).is_some_and(|it| it.is_current(stamp));
    let phase = world.get::<Journey>(character).map(Journey::phase);
    if is_current && phase == Some(Phase::Arriving) {
        advance::end(world, character);
    }
    is_current && phase != Some(Phase::Departing)
}

pub(super) fn accept_movement(world: &mut World, character: Entity, stamp: OrderStamp) -> bool {
    let is_accepted = accept(world, character, stamp);
    if is_accepted && let Some(mut traveller) = world.get_mut::<Traveller>(character) {
        traveller.session.latest_movement = stamp.sequence;
        advance::cancel_cast(world, character, Cancellation::Moved);
    }
    is_accepted
}
