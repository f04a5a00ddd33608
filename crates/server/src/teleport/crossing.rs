//! For a game whose servers share their characters: a journey that starts on one and moves on another.
//!
//! The game says which world a teleport leads to ([`ChooseWorld`]) and holds a place there
//! ([`HoldSeat`]). When the move is due, the character is marked [`Leaving`] and stays where it is. The
//! game takes its [`Passport`] and despawns it, and whichever server spawns it again lets it [`arrive`].

use bevy::prelude::*;
use farstep_shared::teleport::{Arrival, Journey, Refusal, Route, WorldId, protocol::Passport};

use super::{
    admit, relocate,
    traveller::{Owner, Traveller, Travellers},
};
pub use super::{
    hooks::{ChooseWorld, HoldSeat, VisitFailed},
    offers::{end as end_offer, is_on_a_visit},
    traveller::Leaving,
};

/// Takes the journey of a character that is [`Leaving`]. What its client sends from now on waits, in
/// case the character comes back.
pub fn depart(world: &mut World, character: Entity) -> Option<Passport> {
    let (traveller, journey, &Owner(client)) =
        world.entity(character).get_components::<(&Traveller, &Journey, &Owner)>().ok()?;
    let passport = Passport {
        character: traveller.id(character),
        jumps: traveller.jumps,
        journey: journey.clone(),
    };
    world.resource_mut::<Travellers>().await_return(client);
    Some(passport)
}

/// Makes the move. To the owner's client, this is the character that it has had all along.
pub fn arrive(world: &mut World, character: Entity, passport: Passport) {
    let Passport { character: id, jumps, journey } = passport;
    let Some(mut traveller) = world.get_mut::<Traveller>(character) else { return };
    (traveller.id, traveller.attempt, traveller.jumps) = (Some(id), journey.attempt(), jumps);
    world.entity_mut(character).insert(journey);
    relocate::make_move(world, character);
}

/// Starts a journey to another world with no checks, as `force_teleport` does within this one.
pub fn force(
    world: &mut World,
    character: Entity,
    route: Route,
    arrival: Arrival,
    to: WorldId,
) -> Result<(), Refusal> {
    admit::force_route(world, character, route, arrival, Some(to))
}
