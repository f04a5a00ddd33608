//! What the host game can do to a teleport from outside a hook.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Interruption, Journey, OrderStamp, Phase, Refusal, RouteId,
    TeleportRequest,
};

use super::{
    admit,
    advance::{self, CannotCancel, stoppable},
    hooks::Target,
    judge, relocate,
    traveller::{Traveller, Wish},
};

/// What the host game can do to a character's teleport. Each takes effect at once.
pub trait TeleportControl {
    /// Starts a route as though the player had asked and no station or price were involved.
    /// Conditions, cooldown and requirements are checked.
    fn start_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        target: Target,
    ) -> Result<(), Refusal>;

    /// Starts a route with no checks, in place of any teleport under way. It fails only on an
    /// unstoppable journey, or on the dead if this route is not unstoppable itself.
    fn force_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        arrival: Arrival,
    ) -> Result<(), Refusal>;

    /// Cancels a teleport that has not yet moved. Nothing is refunded.
    fn cancel_teleport(&mut self, character: Entity) -> Result<(), CannotCancel>;

    /// Ends a teleport now, as before a shutdown: a flight arrives, and a cast is dropped.
    fn settle_teleport(&mut self, character: Entity);

    /// Whether to carry out a player's order. One from before a teleport, or during a flight, is
    /// void. One from after the move ends the arrival's protection.
    fn accept_order(&mut self, character: Entity, stamp: OrderStamp) -> bool;

    /// [`accept_order`](Self::accept_order) for an order to move, which also ends a cast.
    fn accept_movement(&mut self, character: Entity, stamp: OrderStamp) -> bool;
}

impl TeleportControl for World {
    fn start_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        target: Target,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, Wish::Command(route.clone(), target))
    }

    fn force_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        arrival: Arrival,
    ) -> Result<(), Refusal> {
        admit::force(self, character, route, arrival)?;
        relocate::move_if_due(self, character);
        Ok(())
    }

    fn cancel_teleport(&mut self, character: Entity) -> Result<(), CannotCancel> {
        stoppable(self, character)?;
        advance::cancel(self, character, Cancellation::Cancelled);
        Ok(())
    }

    fn settle_teleport(&mut self, character: Entity) {
        advance::stop_cast(self, character);
        if phase(self, character) == Some(Phase::Departing) {
            relocate::make_move(self, character);
        }
    }

    fn accept_order(&mut self, character: Entity, stamp: OrderStamp) -> bool {
        let current =
            self.get::<Traveller>(character).is_some_and(|traveller| traveller.is_current(stamp));
        let phase = phase(self, character);
        if current && phase == Some(Phase::Arriving) {
            advance::end(self, character);
        }
        current && phase != Some(Phase::Departing)
    }

    fn accept_movement(&mut self, character: Entity, stamp: OrderStamp) -> bool {
        let accepted = self.accept_order(character, stamp);
        if accepted && let Some(mut traveller) = self.get_mut::<Traveller>(character) {
            traveller.session.latest_movement = stamp.sequence;
            advance::cancel_cast(self, character, Cancellation::Moved);
        }
        accepted
    }
}

/// More of [`TeleportControl`], for `World` alone.
pub trait TeleportWorldExt: sealed::Sealed {
    /// Answers as a request would: with where it leads, or why not. Nothing is started, paid or
    /// announced.
    fn dry_run_teleport(
        &mut self,
        character: Entity,
        request: TeleportRequest,
    ) -> Result<Arrival, Refusal>;

    /// Makes a request on a character's behalf. It is planned, checked and paid for like a player's.
    fn request_teleport(
        &mut self,
        character: Entity,
        request: TeleportRequest,
    ) -> Result<(), Refusal>;

    /// The same, with the plan's target filled in. Your `PlanTeleport` adds what it demands and costs.
    fn request_teleport_to(
        &mut self,
        character: Entity,
        request: TeleportRequest,
        target: Target,
    ) -> Result<(), Refusal>;

    /// Tells the owner and the listeners of a refusal that you have decided yourself, such as of an order
    /// to open a gate.
    fn refuse_teleport(&mut self, character: Entity, route: RouteId, refusal: Refusal);

    /// Stops a cast or a flight for a reason of your own, which its owner is told. Nothing is refunded.
    fn interrupt_teleport(
        &mut self,
        character: Entity,
        reason: impl Into<String>,
    ) -> Result<(), CannotCancel>;
}

pub(super) mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::World {}
}

impl TeleportWorldExt for World {
    fn dry_run_teleport(
        &mut self,
        character: Entity,
        request: TeleportRequest,
    ) -> Result<Arrival, Refusal> {
        judge::start(self, character, &Wish::Request(request, None)).map(|way| way.arrival)
    }

    fn request_teleport(
        &mut self,
        character: Entity,
        request: TeleportRequest,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, Wish::Request(request, None))
    }

    fn request_teleport_to(
        &mut self,
        character: Entity,
        request: TeleportRequest,
        target: Target,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, Wish::Request(request, Some(target)))
    }

    fn refuse_teleport(&mut self, character: Entity, route: RouteId, refusal: Refusal) {
        admit::refuse(self, character, route, refusal, true);
    }

    fn interrupt_teleport(
        &mut self,
        character: Entity,
        reason: impl Into<String>,
    ) -> Result<(), CannotCancel> {
        stoppable(self, character)?;
        advance::interrupt(self, character, Interruption::Other(reason.into()));
        Ok(())
    }
}

fn phase(world: &World, character: Entity) -> Option<Phase> {
    world.get::<Journey>(character).map(Journey::phase)
}
