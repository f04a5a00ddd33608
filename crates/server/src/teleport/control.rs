//! What the host game can do to a teleport from outside a hook.

use bevy::prelude::*;
use farstep_shared::teleport::{
    Arrival, Cancellation, Interruption, Journey, Location, OrderStamp, Phase, Refusal, RouteId,
    TeleportRequest,
};

use super::{
    admit,
    advance::{self, CannotCancel, stoppable},
    judge, orders,
    plan::Target,
    relocate,
    save::{TeleportSave, TeleportSaves},
    traveller::TeleportCause,
};

/// What the host game can do to a character's teleport. Each takes effect at once. From a system, use
/// [`TeleportEntityCommands`](super::TeleportEntityCommands).
pub trait TeleportControl: sealed::Sealed {
    /// Answers as a request would: with where it leads, or why not. Nothing is started, paid or
    /// announced.
    fn dry_run_teleport(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
    ) -> Result<Arrival, Refusal>;

    /// Makes a request on a character's behalf. It is planned, checked and paid for like a player's.
    fn request_teleport(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
    ) -> Result<(), Refusal>;

    /// Makes a request on a character's behalf, to a target that the server names. Your plan adds what it
    /// demands and costs.
    fn request_teleport_to(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
        target: Target,
    ) -> Result<(), Refusal>;

    /// Starts a route as though the player had asked and no station or price were involved.
    /// Conditions, cooldown and requirements are checked.
    fn start_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        target: Target,
    ) -> Result<(), Refusal>;

    /// Starts a route with no checks, in place of any teleport under way. It fails only on an
    /// unstoppable journey, on the dead if this route is not unstoppable itself, or on an arrival that is
    /// not finite. It leads into the very copy that you name.
    fn force_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        arrival: impl Into<Location>,
    ) -> Result<(), Refusal>;

    /// Tells the owner and the listeners of a refusal that you have decided yourself, such as of an order
    /// to open a gate.
    fn refuse_teleport(&mut self, character: Entity, route: RouteId, refusal: Refusal);

    /// Cancels a teleport that has not yet moved. Nothing is refunded.
    fn cancel_teleport(&mut self, character: Entity) -> Result<(), CannotCancel>;

    /// Stops a cast or a flight for a reason of your own, which its owner is told. Nothing is refunded.
    fn interrupt_teleport(
        &mut self,
        character: Entity,
        reason: impl Into<String>,
    ) -> Result<(), CannotCancel>;

    /// Ends a teleport now, as before a shutdown: a flight arrives, and a cast is dropped.
    fn settle_teleport(&mut self, character: Entity);

    /// What to save of a character now; `None` if it is no traveller. From a system, use [`TeleportSaves`].
    fn teleport_save(&mut self, character: Entity) -> Option<TeleportSave>;

    /// Whether to carry out an order that came on a channel of your own. One from before a teleport, or
    /// during a flight, is void. One from after the move ends the arrival's protection.
    fn accept_order(&mut self, character: Entity, stamp: OrderStamp) -> bool;

    /// [`accept_order`](Self::accept_order) for an order to move, which also ends a cast.
    fn accept_movement(&mut self, character: Entity, stamp: OrderStamp) -> bool;
}

pub(super) mod sealed {
    pub trait Sealed {}
    impl Sealed for bevy::prelude::World {}
    impl Sealed for bevy::prelude::EntityCommands<'_> {}
}

impl TeleportControl for World {
    fn dry_run_teleport(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
    ) -> Result<Arrival, Refusal> {
        let cause = TeleportCause::Request(request.into(), None);
        judge::start(self, character, &cause).plan.map(|plan| plan.arrival.stance())
    }

    fn request_teleport(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, TeleportCause::Request(request.into(), None))
    }

    fn request_teleport_to(
        &mut self,
        character: Entity,
        request: impl Into<TeleportRequest>,
        target: Target,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, TeleportCause::Request(request.into(), Some(target)))
    }

    fn start_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        target: Target,
    ) -> Result<(), Refusal> {
        admit::admit(self, character, TeleportCause::Command(route.clone(), target))
    }

    fn force_teleport(
        &mut self,
        character: Entity,
        route: &RouteId,
        arrival: impl Into<Location>,
    ) -> Result<(), Refusal> {
        admit::force(self, character, route, arrival.into())?;
        relocate::move_if_due(self, character);
        Ok(())
    }

    fn refuse_teleport(&mut self, character: Entity, route: RouteId, refusal: Refusal) {
        admit::refuse(self, character, route, refusal, true);
    }

    fn cancel_teleport(&mut self, character: Entity) -> Result<(), CannotCancel> {
        stoppable(self, character)?;
        advance::cancel(self, character, Cancellation::Cancelled);
        Ok(())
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

    fn settle_teleport(&mut self, character: Entity) {
        advance::stop_cast(self, character);
        if self.get::<Journey>(character).is_some_and(|it| it.phase() == Phase::Departing) {
            relocate::make_move(self, character);
        }
    }

    fn teleport_save(&mut self, character: Entity) -> Option<TeleportSave> {
        fn read(In(character): In<Entity>, saves: TeleportSaves) -> Option<TeleportSave> {
            saves.of(character)
        }
        self.run_system_cached_with(read, character).ok()?
    }

    fn accept_order(&mut self, character: Entity, stamp: OrderStamp) -> bool {
        orders::accept(self, character, stamp)
    }

    fn accept_movement(&mut self, character: Entity, stamp: OrderStamp) -> bool {
        orders::accept_movement(self, character, stamp)
    }
}
