use bevy::prelude::*;
use serde::{Deserialize, Serialize};

/// Carries a pet, a mount or a passenger along on every teleport of another entity, in the same step.
///
/// On the server, it lands beside its leader, in the same space, and what travels with it comes too. A passenger that is a
/// `Traveller` itself is checked first, and left behind with a `TeleportRefused` if it could not have made
/// the trip. One that comes gets a covered cut of its own.
///
/// On a client, its `Presence` vanishes and arrives with its leader's. It is not replicated unless you ask.
#[derive(Component, Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize, Reflect)]
#[reflect(Component)]
#[relationship(relationship_target = Entourage)]
pub struct TravelsWith(pub Entity);

/// Everything that [`TravelsWith`] this entity. They stay in the world when it is despawned.
#[derive(Component, Debug, Reflect)]
#[reflect(Component)]
#[relationship_target(relationship = TravelsWith)]
pub struct Entourage(Vec<Entity>);
