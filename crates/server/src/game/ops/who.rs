//! Who is online in this world, and where.

use bevy::prelude::*;
use farstep_shared::{
    game::{catalogue::Catalogue, console, name::PlayerName, spaces},
    teleport::{Registry, Space, WorldId},
};
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::{
    game::play::{account::Account, roster::Roster},
    teleport::Owner,
};

#[derive(Serialize, Deserialize)]
pub(super) struct Whereabouts {
    pub name: PlayerName,
    pub world: Option<WorldId>,
    pub space: String,
    pub place: String,
    pub position: Value,
}

/// In order of name.
fn online(world: &World) -> impl Iterator<Item = EntityRef<'_>> {
    let characters = world.resource::<Roster>().characters().map(|entity| world.entity(entity));
    characters.filter(EntityRef::contains::<Owner>)
}

pub(super) fn names(world: &World) -> Vec<PlayerName> {
    online(world).map(|it| it.components::<&Account>().name.clone()).collect()
}

pub(super) fn everyone(world: &World) -> Vec<Whereabouts> {
    let (catalogue, here) = (world.resource::<Catalogue>(), world.resource::<Registry>().world());
    let locate = |character: EntityRef| {
        let (account, space, at) = character.components::<(&Account, &Space, &Transform)>();
        Whereabouts {
            name: account.name.clone(),
            world: here.cloned(),
            space: spaces::word(space).to_string(),
            place: catalogue.whereabouts(space, at.translation),
            position: console::position(at.translation),
        }
    };
    online(world).map(locate).collect()
}
