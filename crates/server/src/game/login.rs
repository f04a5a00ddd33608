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
    console::{Answer, Printer},
    name::PlayerName,
    net::{Dispatch, Login},
    world::{Ground, Intent},
};
use serde_json::json;

use super::{
    GameSystems,
    account::{Account, Credential},
    combat::Attacking,
    net::{Dismiss, Dismissal, Peer},
    publish,
    roster::{self, Played},
    saving::{self, SaveNow},
    settings::Settings,
};
use crate::teleport::{Owner, Travellers};

const HOUR: Duration = Duration::from_secs(3600);

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Creations>()
        .add_observer(halt)
        .add_systems(FixedUpdate, read_logins.in_set(GameSystems::Connect));
}

fn read_logins(world: &mut World, mut cursor: Local<MessageCursor<FromClient<Login>>>) {
    let logins: Vec<_> = cursor
        .read(world.resource())
        .filter_map(|login| Some((login.client_id.entity()?, login.message.clone())))
        .collect();
    for (client, login) in logins {
        match check(world, &login) {
            Err(why) => world.trigger(Dismiss { entity: client, why }),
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
    if login.landscape != world.resource::<Ground>().island.fingerprint {
        return Err(Dismissal::Content);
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
    let room = previous.is_some() || online < world.resource::<Settings>().max_players as usize;

    let character = match found {
        Some(character) => character,
        None if !room => return Err(Dismissal::Full),
        None => {
            count_creation(world, peer)?;
            let account =
                Account { name, credential: Credential::Key(login.key.digest()), banned: false };
            saving::spawn(world, saving::newcomer(world, account))
        }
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
    world.trigger(SaveNow(character));
    publish::tell(world, character, Dispatch::Welcome(name.clone()));
    info!(%name, %peer, "joined");
    let answer = Answer::new(format!("{name} has joined."), json!({ "name": name }));
    world.resource::<Printer>().event("joined", answer);
    Ok(())
}

/// When each address made its characters of the last hour.
#[derive(Resource, Default)]
struct Creations(BTreeMap<IpAddr, VecDeque<Duration>>);

fn count_creation(world: &mut World, peer: Peer) -> Result<(), Dismissal> {
    let limits = world.resource::<Settings>().limits.clone();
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

/// A character does nothing more of its own once its player has gone.
fn halt(discard: On<Discard, Owner>, mut commands: Commands) {
    commands.entity(discard.entity).try_insert(Intent::Stand).try_remove::<Attacking>();
}
