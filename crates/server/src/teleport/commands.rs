//! Control of a character's teleport from an ordinary system.

use bevy::prelude::*;
use farstep_shared::teleport::{Location, OfferId, OfferKind, RouteId, TeleportRequest};

use super::{
    admit,
    control::{TeleportControl, sealed::Sealed},
    groups::TeleportGroups,
    offers::{OfferError, TeleportOffers},
    plan::Target,
};

/// [`TeleportControl`] and [`TeleportOffers`] as commands on a character:
/// `commands.entity(hero).request_teleport(request)`.
///
/// A refusal comes as a `TeleportRefused`, and an offer's failure as an [`OfferFailed`]. Stopping a teleport
/// that cannot be stopped does nothing.
pub trait TeleportEntityCommands: Sealed {
    /// Queues [`TeleportControl::request_teleport`].
    fn request_teleport(&mut self, request: impl Into<TeleportRequest>) -> &mut Self;

    /// Queues [`TeleportControl::request_teleport_to`].
    fn request_teleport_to(
        &mut self,
        request: impl Into<TeleportRequest>,
        target: Target,
    ) -> &mut Self;

    /// Queues [`TeleportControl::start_teleport`].
    fn start_teleport(&mut self, route: RouteId, target: Target) -> &mut Self;

    /// Queues [`TeleportControl::force_teleport`].
    fn force_teleport(&mut self, route: RouteId, arrival: impl Into<Location>) -> &mut Self;

    /// Queues [`TeleportControl::cancel_teleport`].
    fn cancel_teleport(&mut self) -> &mut Self;

    /// Queues [`TeleportControl::interrupt_teleport`].
    fn interrupt_teleport(&mut self, reason: impl Into<String>) -> &mut Self;

    /// Queues [`TeleportControl::settle_teleport`].
    fn settle_teleport(&mut self) -> &mut Self;

    /// Queues [`TeleportOffers::make_offer`].
    fn make_offer(&mut self, to: Entity, kind: OfferKind) -> &mut Self;

    /// Queues [`TeleportGroups::ask_along`].
    fn ask_along(&mut self, member: Entity) -> &mut Self;

    /// Queues [`TeleportGroups::bring_along`].
    fn bring_along(&mut self, member: Entity) -> &mut Self;

    /// Queues [`TeleportOffers::accept_offer`].
    fn accept_offer(&mut self, offer: OfferId) -> &mut Self;

    /// Queues [`TeleportOffers::decline_offer`].
    fn decline_offer(&mut self, offer: OfferId) -> &mut Self;

    /// Queues [`TeleportOffers::withdraw_offer`].
    fn withdraw_offer(&mut self, offer: OfferId) -> &mut Self;
}

/// A command to make, answer or withdraw an offer has failed.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct OfferFailed {
    /// The character that the command was for.
    pub entity: Entity,
    /// The offer; `None` if it was to be made.
    pub offer: Option<OfferId>,
    /// Why.
    pub error: OfferError,
}

impl TeleportEntityCommands for EntityCommands<'_> {
    fn request_teleport(&mut self, request: impl Into<TeleportRequest>) -> &mut Self {
        let request = request.into();
        queue(self, |world, character| _ = world.request_teleport(character, request))
    }

    fn request_teleport_to(
        &mut self,
        request: impl Into<TeleportRequest>,
        target: Target,
    ) -> &mut Self {
        let request = request.into();
        queue(self, |world, character| _ = world.request_teleport_to(character, request, target))
    }

    fn start_teleport(&mut self, route: RouteId, target: Target) -> &mut Self {
        queue(self, move |world, character| _ = world.start_teleport(character, &route, target))
    }

    fn force_teleport(&mut self, route: RouteId, arrival: impl Into<Location>) -> &mut Self {
        let arrival = arrival.into();
        queue(self, move |world, character| {
            if let Err(refusal) = world.force_teleport(character, &route, arrival) {
                admit::refuse(world, character, route, refusal, false);
            }
        })
    }

    fn cancel_teleport(&mut self) -> &mut Self {
        queue(self, |world, character| _ = world.cancel_teleport(character))
    }

    fn interrupt_teleport(&mut self, reason: impl Into<String>) -> &mut Self {
        let reason: String = reason.into();
        queue(self, |world, character| _ = world.interrupt_teleport(character, reason))
    }

    fn settle_teleport(&mut self) -> &mut Self {
        queue(self, World::settle_teleport)
    }

    fn make_offer(&mut self, to: Entity, kind: OfferKind) -> &mut Self {
        queue(self, move |world, entity| {
            if let Err(error) = world.make_offer(entity, to, kind) {
                world.trigger(OfferFailed { entity, offer: None, error });
            }
        })
    }

    fn ask_along(&mut self, member: Entity) -> &mut Self {
        queue(self, move |world, entity| {
            if let Err(error) = world.ask_along(entity, member) {
                world.trigger(OfferFailed { entity, offer: None, error });
            }
        })
    }

    fn bring_along(&mut self, member: Entity) -> &mut Self {
        queue(self, move |world, entity| {
            if let Err(error) = world.bring_along(entity, member) {
                world.trigger(OfferFailed { entity, offer: None, error });
            }
        })
    }

    fn accept_offer(&mut self, offer: OfferId) -> &mut Self {
        queue_for_offer(self, offer, World::accept_offer)
    }

    fn decline_offer(&mut self, offer: OfferId) -> &mut Self {
        queue_for_offer(self, offer, World::decline_offer)
    }

    fn withdraw_offer(&mut self, offer: OfferId) -> &mut Self {
        queue_for_offer(self, offer, World::withdraw_offer)
    }
}

/// Queues on the world, since a character that has been despawned by then is no error.
fn queue<'a, 'w>(
    commands: &'a mut EntityCommands<'w>,
    act: impl FnOnce(&mut World, Entity) + Send + 'static,
) -> &'a mut EntityCommands<'w> {
    let character = commands.id();
    commands.commands_mut().queue(move |world: &mut World| act(world, character));
    commands
}

fn queue_for_offer<'a, 'w>(
    commands: &'a mut EntityCommands<'w>,
    offer: OfferId,
    act: fn(&mut World, Entity, OfferId) -> Result<(), OfferError>,
) -> &'a mut EntityCommands<'w> {
    queue(commands, move |world, entity| {
        if let Err(error) = act(world, entity, offer) {
            world.trigger(OfferFailed { entity, offer: Some(offer), error });
        }
    })
}
