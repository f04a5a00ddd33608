//! A party's own chat, which carries any distance.

use bevy::prelude::*;
use farstep_shared::game::{
    chat::{Speech, Voice},
    name::PlayerName,
    party::PartyError,
    protocol::Notice,
    sheet::Sheet,
};

use crate::game::play::{
    account::Account,
    chat,
    parties::{Parties, PartyId},
    roster::Roster,
};

/// A member has spoken to the party, and those in this world have heard.
#[derive(EntityEvent)]
pub struct ToldParty {
    pub entity: Entity,
    pub party: PartyId,
    pub from: PlayerName,
    pub speech: Speech,
}

pub fn say(world: &mut World, entity: Entity, text: &str) -> Result<(), Notice> {
    let from = Account::of(world, entity).name.clone();
    let (party, _) = world
        .resource::<Parties>()
        .of(&from.key())
        .ok_or(Notice::PartyRefused(PartyError::NoParty))?;
    let speech = chat::allow(world, entity, text)?;
    hear(world, party, &from, &speech);
    world.trigger(ToldParty { entity, party, from, speech });
    Ok(())
}

/// Gives a line to the members in this world who do not ignore its speaker.
pub fn hear(world: &mut World, party: PartyId, from: &PlayerName, speech: &Speech) {
    let members = world.resource::<Parties>().get(party).into_iter().flat_map(|it| &it.members);
    let listens =
        |it: &Entity| world.get::<Sheet>(*it).is_some_and(|it| !it.ignored.contains(&from.key()));
    let listeners = members.filter_map(|name| world.resource::<Roster>().get(name)).filter(listens);
    for listener in listeners.collect::<Vec<_>>() {
        chat::deliver(world, listener, Voice::Party(from.clone()), speech);
    }
}
