//! Where the rules leave off, when a player names one who may be in another world.

use std::collections::BTreeMap;

use bevy::prelude::*;
use farstep_shared::game::{
    name::{NameKey, PlayerName},
    protocol::orders::Social,
};

use crate::teleport::TeleportOffer;

/// Present in a realm alone. It has each [`StandIn`], by name.
#[derive(Resource, Default)]
pub struct Abroad(pub BTreeMap<NameKey, Entity>);

/// Takes the place of a player in another world, as one party to an offer.
#[derive(Component)]
pub struct StandIn(pub PlayerName);

/// A character has addressed one that is not in this world.
#[derive(EntityEvent)]
pub struct Addressed {
    pub entity: Entity,
    pub name: PlayerName,
    pub social: Social,
}

/// A player has said Yes to an offer from a [`StandIn`].
#[derive(Event)]
pub struct SaidYes(pub TeleportOffer);
