//! From a connection to a character.

use std::{
    collections::{BTreeMap, VecDeque},
    net::IpAddr,
    time::Duration,
};

use bevy::{ecs::message::MessageCursor, prelude::*};
use bevy_replicon::prelude::*;
use farstep_shared::game::{
    character::Progress,
    content::Shelf,
    name::PlayerName,
    protocol::{Dispatch, Login},
};

use super::{
    dismissal::{AskedName, Dismiss, Dismissal},
    limits::{Limits, Meter},
    peer::Peer,
    publish,
};
use crate::{
    game::play::{
        account::{Account, Credential},
        character::{self, Belongings},
        roster::{self, Played, Roster},
        step::GameSystems,
    },
    teleport::{Owner, Travellers},
};

const HOUR: Duration = Duration::from_secs(3600);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Creations>()
        .add_systems(FixedUpdate, read_logins.in_set(GameSystems::Connect));
}

/// A player has taken control of this character.
#[derive(EntityEvent)]
pub struct Joined {
    pub entity: Entity,
    pub peer: Peer,
}

fn read_logins(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Login>>>) {
    let logins: Vec<_> = cursor
        .read(world.resource())
        .filter_map(|login| Some((login.client_id.entity()?, login.message.clone())))
        .collect();
    for (client, login) in logins {
        if let (Ok(name), Ok(mut client)) = (login.name.parse(), world.get_entity_mut(client)) {
            client.insert(AskedName(name));
        }
        let edition = world.resource::<Shelf>().content().edition.clone();
        match check(world, &login) {
            Err(why) => world.trigger(Dismiss { entity: client, why }),
            // No character enters the world before its player can see it.
            Ok(_) if login.content != edition.digest => {
                if let Some(mut meter) = world.get_mut::<Meter>(client) {
                    meter.allow_fetch(edition.size);
                    world.write_message(publish::to(
                        client.into(),
                        Dispatch::FetchFirst(edition.digest),
                    ));
                }
            }
            Ok(name) => roster::claim(world, &name.clone(), move |world, found| {
                let found = found.map_err(|cause| {
                    error!(%name, %cause, "cannot read a character's save");
                    Dismissal::UnreadableSave
                });
                if let Err(why) = found.and_then(|found| enter(world, client, name, &login, found))
                {
                    world.trigger(Dismiss { entity: client, why });
                    world.flush();
                }
            }),
        }
    }
}

fn check(world: &World, login: &Login) -> Result<PlayerName, Dismissal> {
    if login.protocol != *world.resource::<ProtocolHash>() {
        let fit = |c: &char| c.is_ascii_alphanumeric() || ".-".contains(*c);
        return Err(Dismissal::Version(login.version.chars().filter(fit).take(20).collect()));
    }
    Ok(login.name.parse()?)
}

fn enter(
    world: &mut World,
    client: Entity,
    name: PlayerName,
    login: &Login,
    found: Option<Entity>,
) -> Result<(), Dismissal> {
    // The client may have gone while the store was read.
    let Some(&peer) = world.get::<Peer>(client) else { return Ok(()) };
    let previous = found.and_then(|character| world.get::<Owner>(character)?.0.entity());
    let online = world.resource::<Travellers>().count();
    let room = previous.is_some() || online < world.resource::<Limits>().players as usize;

    let character = match found {
        Some(character) => character,
        None if !room => return Err(Dismissal::Full),
        None => create(world, name, login, peer)?,
    };
    let Some(mut account) = world.get_mut::<Account>(character) else { return Ok(()) };
    let name = account.name.clone();
    if account.banned {
        return Err(Dismissal::Banned);
    }
    if !room {
        return Err(Dismissal::Full);
    }
    // Whoever runs the server in their own process holds its save anyway.
    if !(account.admit(&login.key, login.claim.as_ref()) || peer == Peer::Host) {
        return Err(if login.claim.is_some() {
            Dismissal::WrongCode
        } else {
            Dismissal::WrongKey(name)
        });
    }

    if let Some(previous) = previous {
        world.trigger(Dismiss { entity: previous, why: Dismissal::TakenOver });
        world.flush();
    }
    world.entity_mut(client).insert(AuthorizedClient);
    world.entity_mut(character).insert((
        Owner(client.into()),
        Played::default(),
        Progress::default(),
    ));
    world.write_message(publish::to(client.into(), Dispatch::Welcome(name)));
    world.trigger(Joined { entity: character, peer });
    Ok(())
}

/// These rules are for new names alone, so a character from before them still logs in.
fn create(
    world: &mut World,
    name: PlayerName,
    login: &Login,
    peer: Peer,
) -> Result<Entity, Dismissal> {
    if name.looks_like_a_flag() {
        return Err(Dismissal::NameLikeAFlag);
    }
    if world.resource::<Roster>().has_look_alike(&name) {
        return Err(Dismissal::NameLikeAnother(name));
    }
    count_creation(world, peer)?;
    let account = Account { name, credential: Credential::Key(login.key.digest()), banned: false };
    Ok(character::spawn(world, account, Belongings::of_newcomer(world.resource())))
}

/// When each address made its characters of the last hour.
#[derive(Resource, Default)]
struct Creations(BTreeMap<IpAddr, VecDeque<Duration>>);

fn count_creation(world: &mut World, peer: Peer) -> Result<(), Dismissal> {
    let limits = world.resource::<Limits>().clone();
    let counted = |address: &IpAddr| !(limits.exempt_loopback && address.is_loopback());
    let Some(address) = peer.address().filter(counted) else { return Ok(()) };

    let now = world.resource::<Time>().elapsed();
    let creations = &mut world.resource_mut::<Creations>().0;
    creations.retain(|_, times| {
        times.retain(|&time| now - time < HOUR);
        !times.is_empty()
    });
    let times = creations.entry(address).or_default();
    if times.len() >= limits.new_characters_per_hour as usize {
        return Err(Dismissal::TooManyCharacters);
    }
    times.push_back(now);
    Ok(())
}
