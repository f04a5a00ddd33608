//! For a game whose servers share their characters: a journey that starts on one and moves on another.
//!
//! 1. Name each server with `Registry::set_world`.
//! 2. Plan a [`Target::InWorld`](super::Target::InWorld), or a destination that has a `world`.
//!    [`ChooseWorld`] may change or refuse the crossing, and [`ReservePlace`] may wait for room there.
//! 3. When the move is due, the character is marked [`Leaving`], and stays where it is. Call [`depart`],
//!    send the [`Passport`] to the other server with your own state of the character, and despawn it.
//! 4. The client triggers `ChangingServer`, and connects to the other server.
//! 5. That server spawns the character with its `Owner` and whatever travels with it, and calls [`arrive`].
//!    If it restores a `TeleportSave` too, it does that first, in the same step. If any time passes between the client's
//!    connecting and this, call [`expect`] as it connects.
//!
//! If the other server does not take the character, spawn it on the first again, and call [`arrive`] there.
//! The plugin then refunds it, or lands it there if its crossing falls back. It does the same for one that
//! has had no passport after `CROSSING_TIME`.
//!
//! Your game must see to it that only one server calls [`arrive`] with each passport.

use bevy::prelude::*;
use bevy_replicon::prelude::ClientId;
use farstep_shared::teleport::{
    Cooldowns, Crossing, Journey, JumpCount, Location, Price, Refusal, Requirement, Route,
    protocol::CharacterId,
};
use serde::{Deserialize, Serialize};

use super::{
    admit, relocate,
    traveller::{Handoff, Owner, Traveller, Travellers},
};
pub use super::{hooks::ReservePlace, plan::ChooseWorld, traveller::Leaving};

/// What one server hands to another, with a character whose move is to be made there.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Passport {
    /// The character's cooldowns as it left, which [`arrive`] gives back to it.
    pub cooldowns: Cooldowns,
    character: CharacterId,
    jumps: JumpCount,
    journey: Journey,
    origin: Location,
    paid: Price,
    requirements: Vec<Requirement>,
    momentum: Vec3,
}

impl Passport {
    /// The journey, as it stood when the character left.
    pub fn journey(&self) -> &Journey {
        &self.journey
    }

    /// Changes where the journey leads, for a server whose ground is not that of the first.
    pub fn redirect(&mut self, arrival: Location) {
        self.journey.redirect(arrival);
    }
}

/// Issues the passport of a character that is [`Leaving`]. The plugin will not move this entity again, so
/// despawn it. What its client sends from now on waits, in case the character comes back.
pub fn depart(world: &mut World, character: Entity) -> Option<Passport> {
    let (traveller, journey, cooldowns, &Owner(client), _) = (world.get_entity(character).ok()?)
        .get_components::<(&Traveller, &Journey, &Cooldowns, &Owner, &Leaving)>()
        .ok()?;
    let passport = Passport {
        character: traveller.id(character),
        jumps: traveller.jumps,
        journey: journey.clone(),
        origin: admit::location(world, character),
        cooldowns: cooldowns.clone(),
        paid: traveller.paid.clone(),
        requirements: traveller.requirements.clone(),
        momentum: traveller.momentum,
    };
    world.get_mut::<Traveller>(character)?.handoff = Handoff::Sent;
    expect(world, client);
    Some(passport)
}

/// Keeps what a connected client sends until it owns a character. Call it on the second server, if the client may come
/// before its passport does.
pub fn expect(world: &mut World, client: ClientId) {
    world.resource_mut::<Travellers>().await_character(client);
}

/// Makes the move, for a [`Traveller`] that has just been spawned, once no `HoldMove` holds it. To the owner's client, this is the
/// character that it has had all along.
pub fn arrive(world: &mut World, character: Entity, passport: Passport) {
    let Passport { character: id, jumps, journey, origin, cooldowns, paid, requirements, momentum } =
        passport;
    let Some(mut traveller) = world.get_mut::<Traveller>(character) else { return };
    (traveller.id, traveller.attempt, traveller.jumps) = (Some(id), journey.attempt(), jumps);
    (traveller.paid, traveller.requirements, traveller.momentum) = (paid, requirements, momentum);
    // A save from before the crossing owes a refund only if the passport never comes.
    (traveller.owed, traveller.handoff) = (default(), Handoff::Received);
    world.entity_mut(character).insert((journey, cooldowns));
    relocate::place(world, character, origin);
    relocate::move_if_due(world, character);
}

/// Starts a journey to another world with no checks, as `force_teleport` does within this one.
pub fn force(
    world: &mut World,
    character: Entity,
    route: Route,
    arrival: impl Into<Location>,
    crossing: Crossing,
) -> Result<(), Refusal> {
    admit::force_route(world, character, route, arrival.into(), Some(crossing))
}
